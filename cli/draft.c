#include "cli/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/lock.h"
#include "base/str.h"

/* Global, because a signal handler has to find them. */
static struct draft *_Atomic named_drafts;
/* Between the handles of the library. The handler only reads. */
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;

void draft_remove_all(void)
{
	for (struct draft *draft = named_drafts; draft; draft = draft->next_named)
		unlink(draft->name);
}

static void remember_name(struct draft *draft)
{
	LOCK_UNTIL_RETURN(&list_lock);

	draft->next_named = named_drafts;
	named_drafts = draft;
}

static void forget_name(struct draft *draft)
{
	LOCK_UNTIL_RETURN(&list_lock);
	struct draft *_Atomic *link = &named_drafts;

	while (*link && *link != draft)
		link = &(*link)->next_named;
	if (*link)
		*link = draft->next_named;
	free(draft->name);
	draft->name = NULL;
}

static char *path_beside_target(const struct draft *draft, const char *name)
{
	return mem_printf("%.*s%s", (int)(path_basename(draft->target) - draft->target),
			  draft->target, name);
}

static bool link_to(const struct draft *draft, const char *path)
{
	AUTO_FREE char *nameless = mem_printf("/proc/self/fd/%d", draft->fd);

	return linkat(AT_FDCWD, nameless, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* Gives a nameless draft a name, or creates the draft under one. */
static bool take_name(struct draft *draft)
{
	static atomic_uint serial;
	bool ok;

	do {
		AUTO_FREE char *name = mem_printf(".perfsift-%d-%u", getpid(), serial++);

		draft->name = path_beside_target(draft, name);
		remember_name(draft);
		if (draft->fd >= 0) {
			ok = link_to(draft, draft->name);
		} else {
			draft->fd = open(draft->name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
			ok = draft->fd >= 0;
		}
		if (!ok)
			forget_name(draft);
	} while (!ok && errno == EEXIST);
	return ok;
}

bool draft_open(struct draft *draft, const char *target)
{
	struct stat old;
	struct error ignored;
	bool exists = stat(target, &old) == 0;

	*draft = (struct draft){ .target = target, .fd = -1 };
	if (exists ? access(target, W_OK) != 0 : errno != ENOENT)
		return false;

	/* Not every file system has nameless files, and naming one needs /proc. */
	AUTO_FREE char *folder = path_beside_target(draft, ".");
	if (file_is_directory("/proc/self/fd"))
		draft->fd = open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
	if (draft->fd < 0 && !take_name(draft) && exists && (errno == EACCES || errno == EROFS)) {
		draft->is_elsewhere = true;
		draft->fd = file_open_scratch(&ignored);
	} else if (draft->fd >= 0 && exists) {
		fchmod(draft->fd, old.st_mode & 0777);
	}
	return draft->fd >= 0;
}

/* Reserves the room first, so that a full disk leaves the target as it was. */
static bool copy_into_target(const struct draft *draft)
{
	AUTO_CLOSE int target = open(draft->target, O_WRONLY | O_CLOEXEC);
	off_t size = lseek(draft->fd, 0, SEEK_END);

	if (target < 0 || size < 0 ||
	    (size && fallocate(target, FALLOC_FL_KEEP_SIZE, 0, size) != 0 && errno != EOPNOTSUPP))
		return false;
	for (off_t copied = 0; copied < size;)
		if (sendfile(target, draft->fd, &copied, (size_t)(size - copied)) <= 0)
			return false;
	return ftruncate(target, size) == 0;
}

bool draft_publish(struct draft *draft)
{
	/* A network file system reports a failed write only when a descriptor is closed. */
	int twin = fcntl(draft->fd, F_DUPFD_CLOEXEC, 0);
	if (twin < 0 || close(twin) != 0)
		return false;
	if (draft->is_elsewhere)
		return copy_into_target(draft);
	if (!draft->name && link_to(draft, draft->target))
		return true;
	if (!draft->name && !take_name(draft))
		return false;
	if (rename(draft->name, draft->target) == 0) {
		forget_name(draft);
		return true;
	}
	/* The target is a mount point, or another user's file in a sticky folder. */
	return (errno == EBUSY || errno == EXDEV || errno == EPERM) && copy_into_target(draft);
}

void draft_close(struct draft *draft)
{
	if (!draft->target)
		return;
	if (draft->name)
		unlink(draft->name);
	forget_name(draft);
	file_close_at(&draft->fd);
	*draft = (struct draft){ 0 };
}
