#include "record/process_tree.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "base/file.h"
#include "base/str.h"

enum { MAX_STAT = 4096 };

struct parent_link {
	pid_t pid, parent;
};

typedef ARRAY(struct parent_link) parent_links;

/* 0 for a process that has ended. The line is "PID (NAME) STATE PARENT", with any NAME. */
static pid_t parent_of(pid_t pid)
{
	AUTO_FREE char *path = mem_printf("/proc/%d/stat", pid);
	AUTO_BUFFER struct buffer line = { 0 };
	struct error ignored;
	AUTO_CLOSE int fd = file_open_regular(path, &ignored);

	if (fd < 0 || !file_read_rest(fd, MAX_STAT, &line, &ignored))
		return 0;

	const char *name_end = strrchr(buffer_text(&line), ')');
	if (!name_end || strlen(name_end) < strlen(") S 1") || name_end[2] == 'Z')
		return 0;
	return (pid_t)strtol(name_end + strlen(") S "), NULL, 10);
}

static parent_links read_links(void)
{
	parent_links links = { 0 };
	DIR *proc = opendir("/proc");

	if (!proc)
		return links;
	for (const struct dirent *entry; (entry = readdir(proc));) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
		if (pid > 0 && pid != getpid() && kill(pid, 0) == 0)
			array_push(&links,
				   (struct parent_link){ .pid = pid, .parent = parent_of(pid) });
	}
	closedir(proc);
	return links;
}

static void add_children(pid_list *pids, pid_t parent, const parent_links *links)
{
	array_for_each (link, links)
		if (link->parent == parent && !pid_list_has(pids, link->pid))
			array_push(pids, link->pid);
}

void process_tree_add_descendants(pid_list *pids)
{
	parent_links links = read_links();

	for (size_t i = 0; i < pids->count; i++)
		add_children(pids, pids->items[i], &links);
	array_free(&links);
}

pid_list process_tree_children(pid_t parent)
{
	parent_links links = read_links();
	pid_list children = { 0 };

	add_children(&children, parent, &links);
	array_free(&links);
	return children;
}

bool process_exists(pid_t pid)
{
	return kill(pid, 0) == 0 || errno != ESRCH;
}

bool pid_list_has(const pid_list *pids, pid_t pid)
{
	array_for_each (listed, pids)
		if (*listed == pid)
			return true;
	return false;
}
