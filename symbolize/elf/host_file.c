#include "symbolize/elf/host_file.h"

#include <limits.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/file.h"
#include "base/str.h"
#include "symbolize/elf/elf_file.h"
#include "symbolize/elf/paths.h"

/*
 * The file systems where stat gives the number that the kernel recorded, for as long as the file
 * exists. overlayfs and btrfs may give another, and FUSE and FAT make them up anew.
 */
static bool has_stable_inodes(int fd)
{
	struct statfs system;

	return fstatfs(fd, &system) == 0 &&
	       (system.f_type == EXT4_SUPER_MAGIC || system.f_type == XFS_SUPER_MAGIC ||
		system.f_type == F2FS_SUPER_MAGIC || system.f_type == TMPFS_MAGIC);
}

static bool has_other_inode(const struct wanted_binary *wanted, const char *path)
{
	struct error ignored;
	AUTO_CLOSE int fd = wanted->inode ? file_open_regular(path, &ignored) : -1;
	struct stat status;
	uint32_t generation[2] = { 0 }; /* declared as a long, but written as an int */

	if (fd < 0 || !has_stable_inodes(fd) || fstat(fd, &status) != 0)
		return false;
	if (status.st_ino != wanted->inode)
		return true;
	return wanted->inode_generation && ioctl(fd, FS_IOC_GETVERSION, generation) == 0 &&
	       generation[0] != wanted->inode_generation;
}

static bool is_newer_than_recording(const struct wanted_binary *wanted, const char *path)
{
	struct stat status;

	return wanted->recording_mtime && stat(path, &status) == 0 &&
	       status.st_mtime > wanted->recording_mtime;
}

enum warning_kind host_file_replacement(const struct wanted_binary *wanted, const char *path)
{
	if (!str_equal(wanted->path, path))
		return WARN_FILE_DELETED;
	if (has_other_inode(wanted, path))
		return WARN_FILE_OF_OTHER_INODE;
	return WARN_NONE;
}

enum warning_kind host_file_refusal(const struct wanted_binary *wanted, const char *path,
				    bool symfs_was_given)
{
	if (symfs_was_given)
		return WARN_FILE_OUTSIDE_SYMFS;
	if (!wanted->recorded_here)
		return WARN_FILE_OF_OTHER_MACHINE;

	enum warning_kind replacement = host_file_replacement(wanted, path);
	if (!replacement && wanted->inode && is_newer_than_recording(wanted, path))
		return WARN_FILE_NEWER;
	return replacement;
}

uint64_t host_file_code_layout(const struct wanted_binary *wanted)
{
	struct error ignored;

	if (!wanted->recorded_here || !wanted->build_id.size || wanted->path[0] != '/' ||
	    has_other_inode(wanted, wanted->path) || is_newer_than_recording(wanted, wanted->path))
		return 0;

	struct elf_file *file = elf_file_open(wanted->path, &ignored);
	uint64_t layout = file && build_id_equal(elf_file_build_id(file), &wanted->build_id) ?
				  elf_file_code_layout(file) :
				  0;
	elf_file_close(file);
	return layout;
}

bool host_file_is_still_mapped(const struct wanted_binary *wanted)
{
	char target[PATH_MAX] = "";
	struct stat status;

	if (!wanted->live_path || readlink(wanted->live_path, target, sizeof(target) - 1) < 0 ||
	    stat(wanted->live_path, &status) != 0)
		return false;

	AUTO_FREE char *now = path_undeleted(target);
	AUTO_FREE char *then = path_undeleted(wanted->path);
	return !str_equal(now, target) && str_equal(now, then) &&
	       (wanted->build_id.size || status.st_ino == wanted->inode);
}
