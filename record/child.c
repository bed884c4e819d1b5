#include "record/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/numbers.h"
#include "base/str.h"
#include "record/process_tree.h"

enum {
	MAX_CAPTURED = 1 << 20,
	SECOND = 1000000000,
	POLL_INTERVAL = SECOND / 100,
	GRACE = 2 * SECOND,
};

static bool is_program(const char *path)
{
	return file_is_regular(path) && access(path, X_OK) == 0;
}

bool child_is_installed(const char *program)
{
	const char *variable = getenv("PATH");
	AUTO_FREE char *folders = mem_strdup(variable ? variable : "/bin:/usr/bin");

	if (strchr(program, '/'))
		return is_program(program);
	for (char *rest = folders; rest;) {
		const char *folder = strsep(&rest, ":");
		AUTO_FREE char *path = mem_printf("%s/%s", *folder ? folder : ".", program);
		if (is_program(path))
			return true;
	}
	return false;
}

/*
 * A traced process stops as soon as its new program is loaded. Where tracing is forbidden, nothing
 * is learned.
 */
bool child_can_start(const char *program, struct error *err)
{
	int status = 0;

	if (!child_is_installed(program))
		return error_set(err, ERROR_USAGE, "%s: no such program", program);
	signal(SIGCHLD, SIG_DFL);
	pid_t pid = fork();
	if (pid == 0) {
		if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
			_exit(0);
		execlp(program, program, NULL);
		_exit(errno);
	}
	if (pid < 0 || waitpid(pid, &status, 0) != pid)
		return true;
	if (WIFSTOPPED(status)) {
		kill(pid, SIGKILL);
		waitpid(pid, &status, 0);
	}
	if (!WIFEXITED(status) || !WEXITSTATUS(status))
		return true;
	errno = WEXITSTATUS(status);
	return error_errno(err, "%s: cannot start%s", program,
			   errno == ENOENT ? " without its interpreter or loader" : "");
}

/* The child gets none of the signal settings that this program has made. -1 on failure. */
static pid_t spawn(const char *const *argv, const posix_spawn_file_actions_t *actions)
{
	posix_spawnattr_t attributes;
	sigset_t signals;
	pid_t pid;

	signal(SIGCHLD, SIG_DFL); /* were it ignored, there would be no status to wait for */
	posix_spawnattr_init(&attributes);
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(&attributes, &signals);
	sigaddset(&signals, SIGXFSZ);
	posix_spawnattr_setsigdefault(&attributes, &signals);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
	int failure =
		posix_spawnp(&pid, argv[0], actions, &attributes, (char *const *)argv, environ);
	posix_spawnattr_destroy(&attributes);
	errno = failure;
	return failure ? -1 : pid;
}

static pid_t spawn_into(const char *const *argv, int fd)
{
	posix_spawn_file_actions_t actions;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	posix_spawn_file_actions_adddup2(&actions, fd, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, fd, STDERR_FILENO);
	pid_t pid = spawn(argv, &actions);
	posix_spawn_file_actions_destroy(&actions);
	return pid;
}

bool child_capture(const char *const *argv, struct buffer *said)
{
	struct error ignored;
	int ends[2];
	int status;

	if (pipe2(ends, O_CLOEXEC) != 0)
		return false;
	pid_t pid = spawn_into(argv, ends[1]);
	close(ends[1]);
	file_read_rest(ends[0], MAX_CAPTURED, said, &ignored);
	close(ends[0]);
	return pid > 0 && waitpid(pid, &status, 0) == pid && status == 0;
}

uint64_t child_clock(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec;
}

struct timer {
	const char *start_mark;
	uint64_t limit;
	uint64_t deadline; /* 0 until the mark is there */
	struct time_range watched;
};

/* Nanoseconds until it needs another look; 0 when the time is up. */
static uint64_t timer_left(struct timer *timer)
{
	if (!timer->limit)
		return UINT64_MAX;
	if (!timer->deadline && file_is_regular(timer->start_mark)) {
		time_range_include(&timer->watched, child_clock());
		timer->deadline = saturating_add(timer->watched.to, timer->limit);
	}
	return timer->deadline ? saturating_sub(timer->deadline, child_clock()) : POLL_INTERVAL;
}

/* A signal's number, or -1 when the wait, of at most a second, is over. */
static int next_signal(const sigset_t *signals, uint64_t patience)
{
	struct timespec wait = { .tv_nsec = (long)MIN(patience, SECOND - 1) };
	return sigtimedwait(signals, NULL, &wait);
}

static void kill_descendants(pid_t pid)
{
	pid_list tree = { 0 };

	array_push(&tree, pid);
	process_tree_add_descendants(&tree);
	for (size_t i = 1; i < tree.count; i++)
		kill(tree.items[i], SIGKILL);
	array_free(&tree);
}

/* perf sends SIGTERM to its own child only, and a shell would leave its children running. */
static void end_at_limit(pid_t pid)
{
	pid_list tree = process_tree_children(pid);
	size_t children = tree.count;

	process_tree_add_descendants(&tree);
	kill(pid, SIGINT);
	for (size_t i = children; i < tree.count; i++)
		kill(tree.items[i], SIGTERM);
	array_free(&tree);
}

/* Also reaps the orphans that this process has taken in. */
static bool has_ended(pid_t pid, int *status)
{
	pid_t ended;

	while ((ended = waitpid(-1, status, WNOHANG)) > 0 && ended != pid)
		;
	return ended != 0;
}

static struct child_result wait_for_end(pid_t pid, const sigset_t *signals, struct timer *timer)
{
	enum child_end end = CHILD_FINISHED;
	int status = 0;

	while (!has_ended(pid, &status)) {
		uint64_t left = timer_left(timer);
		int caught = next_signal(signals, left);
		bool is_interrupted = caught > 0 && caught != SIGCHLD;

		if (!is_interrupted && left)
			continue;
		if (end == CHILD_FINISHED)
			time_range_include(&timer->watched, child_clock());
		if (end != CHILD_FINISHED) {
			kill_descendants(pid);
			timer->limit = 0;
		} else if (is_interrupted) {
			kill(pid, SIGINT);
			timer->limit = 0;
		} else {
			end_at_limit(pid);
			timer->deadline = child_clock() + GRACE;
		}
		if (end != CHILD_INTERRUPTED)
			end = is_interrupted ? CHILD_INTERRUPTED : CHILD_TIMED_OUT;
	}
	/* Ctrl-C reaches the child too, which may have been the quicker. */
	for (int caught; (caught = next_signal(signals, 0)) > 0;)
		if (caught != SIGCHLD)
			end = CHILD_INTERRUPTED;
	return (struct child_result){ .end = end,
				      .status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) :
								      WEXITSTATUS(status),
				      .watched = timer->watched };
}

static pid_t spawn_logged(const char *const *argv, const char *log)
{
	AUTO_CLOSE int fd = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

	return fd < 0 ? -1 : spawn_into(argv, fd);
}

/* This process's descendants, other than those of children that it had before. */
static pid_list find_survivors(const pid_list *earlier)
{
	pid_list children = process_tree_children(getpid());
	pid_list survivors = { 0 };

	array_for_each (child, &children)
		if (!pid_list_has(earlier, *child))
			array_push(&survivors, *child);
	array_free(&children);
	process_tree_add_descendants(&survivors);
	return survivors;
}

/* Gives how many there are. */
static size_t signal_survivors(const pid_list *earlier, int signal_number)
{
	pid_list survivors = find_survivors(earlier);
	size_t count = survivors.count;

	array_for_each (pid, &survivors)
		kill(*pid, signal_number);
	array_free(&survivors);
	return count;
}

static void end_survivors(const pid_list *earlier)
{
	uint64_t deadline = child_clock() + GRACE;

	for (int next = SIGTERM; signal_survivors(earlier, next) && next != SIGKILL;
	     next = child_clock() < deadline ? 0 : SIGKILL)
		nanosleep(&(struct timespec){ .tv_nsec = POLL_INTERVAL }, NULL);
	while (waitpid(-1, NULL, WNOHANG) > 0)
		;
}

bool child_supervise(const char *const *argv, const struct child_watch *watch,
		     struct child_result *result, struct error *err)
{
	struct sigaction on_hangup;
	sigset_t signals, before;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	if (sigaction(SIGHUP, NULL, &on_hangup) == 0 && on_hangup.sa_handler != SIG_IGN)
		sigaddset(&signals, SIGHUP);
	sigprocmask(SIG_BLOCK, &signals, &before);

	struct timer timer = { .start_mark = watch->start_mark,
			       .limit = watch->limit,
			       .watched = TIME_RANGE_EMPTY };
	pid_list earlier = process_tree_children(getpid());

	/* What the command leaves running then becomes a child of this process. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	pid_t pid = watch->log ? spawn_logged(argv, watch->log) : spawn(argv, NULL);
	if (pid < 0) {
		error_format_errno(err, "cannot run %s", argv[0]);
	} else {
		*result = wait_for_end(pid, &signals, &timer);
		result->survivors = signal_survivors(&earlier, 0);
		if (watch->ends_survivors && result->survivors)
			end_survivors(&earlier);
	}
	prctl(PR_SET_CHILD_SUBREAPER, 0);
	array_free(&earlier);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return pid > 0;
}
