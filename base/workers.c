#include "base/workers.h"

#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/job.h"
#include "base/numbers.h"
#include "base/str.h"

/* One thread scans at a time, and it cannot feed more than these. */
enum { MOST_BY_DEFAULT = 8, STACK_SIZE = 8 << 20 };

struct worker_thread {
	pthread_t thread;
	unsigned index;
	bool (*work)(void *context, unsigned worker, struct error *err);
	void *context;
	struct job *job;
	locale_t locale;
	bool succeeded;
	struct error error;
};

static bool append_file(struct buffer *text, const char *folder, const char *name)
{
	AUTO_FREE char *path = mem_printf("%s/%s", folder, name);
	struct error ignored;
	AUTO_CLOSE int fd = file_open_regular(path, &ignored);

	return fd >= 0 && file_read_rest(fd, 1 << 20, text, &ignored);
}

unsigned workers_parse_quota(const char *text)
{
	char *rest;
	long long quota = strtoll(text, &rest, 10);
	long long period = strtoll(rest, NULL, 10);

	if (quota <= 0 || period <= 0)
		return 0;
	return (unsigned)MIN((quota - 1) / period + 1, (long long)WORKERS_LIMIT);
}

static unsigned quota_in(const char *folder)
{
	AUTO_BUFFER struct buffer text = { 0 };

	if (!append_file(&text, folder, "cpu.max") &&
	    append_file(&text, folder, "cpu.cfs_quota_us"))
		append_file(&text, folder, "cpu.cfs_period_us");
	return workers_parse_quota(buffer_text(&text));
}

/* Any ancestor of a group may hold the limit. */
static unsigned limit_by_group(unsigned count, const char *root, const char *group)
{
	AUTO_FREE char *folder = mem_printf("%s%s/", root, group);

	for (char *slash; (slash = strrchr(folder + strlen(root), '/'));) {
		*slash = '\0';
		unsigned quota = quota_in(folder);
		count = quota ? MIN(count, quota) : count;
	}
	return count;
}

static unsigned limit_by_cgroups(unsigned count)
{
	AUTO_BUFFER struct buffer groups = { 0 };

	append_file(&groups, "/proc/self", "cgroup");
	buffer_text(&groups);
	for (char *rest = groups.data, *line; (line = strsep(&rest, "\n"));) {
		strsep(&line, ":");
		const char *controllers = strsep(&line, ":");
		if (line && !*controllers)
			count = limit_by_group(count, "/sys/fs/cgroup", line);
		else if (line && (str_equal(controllers, "cpu") || strstr(controllers, "cpu,")))
			count = limit_by_group(count, "/sys/fs/cgroup/cpu", line);
	}
	return count;
}

unsigned workers_default_count(void)
{
	cpu_set_t allowed;
	long count = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ?
			     CPU_COUNT(&allowed) :
			     sysconf(_SC_NPROCESSORS_ONLN);

	return count > 1 ? limit_by_cgroups((unsigned)MIN(count, (long)MOST_BY_DEFAULT)) : 1;
}

static _Thread_local bool is_own_thread;

static void *run_worker(void *argument)
{
	struct worker_thread *worker = argument;

	is_own_thread = true;
	job_join(worker->job);
	uselocale(worker->locale);

	worker->succeeded = worker->work(worker->context, worker->index, &worker->error);
	return NULL;
}

/* The demangler needs a deep stack, whatever the caller's is. Gives 0 or an errno. */
static int start_worker(struct worker_thread *worker)
{
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);

	int result = pthread_create(&worker->thread, &attributes, run_worker, worker);
	pthread_attr_destroy(&attributes);
	return result;
}

bool workers_run(unsigned count, bool (*work)(void *context, unsigned worker, struct error *err),
		 void *context, struct error *err)
{
	AUTO_FREE struct worker_thread *workers = mem_zeroed(count, sizeof(*workers));
	const unsigned first = is_own_thread; /* to need a new thread */
	unsigned started = first;

	for (; started < count; started++) {
		struct worker_thread *worker = &workers[started];

		*worker = (struct worker_thread){ .index = started,
						  .work = work,
						  .context = context,
						  .job = job_current(),
						  .locale = uselocale((locale_t)0) };
		if (start_worker(worker) != 0)
			break;
	}

	bool succeeded = (!first && started) || work(context, 0, err);
	for (unsigned i = first; i < started; i++) {
		pthread_join(workers[i].thread, NULL);
		if (succeeded && !workers[i].succeeded)
			*err = workers[i].error;
		succeeded &= workers[i].succeeded;
	}
	return succeeded;
}

struct worker_thread *worker_start(bool (*work)(void *context, unsigned worker, struct error *err),
				   void *context)
{
	struct worker_thread *worker = mem_alloc(sizeof(*worker));

	/* The caller's locale may be freed before this thread ends. */
	*worker = (struct worker_thread){ .work = work,
					  .context = context,
					  .job = job_current(),
					  .locale = duplocale(uselocale((locale_t)0)) };
	if (!worker->locale)
		mem_exhausted();
	if (start_worker(worker) == 0)
		return worker;
	freelocale(worker->locale);
	free(worker);
	return NULL;
}

void worker_join(struct worker_thread *worker)
{
	if (!worker)
		return;
	pthread_join(worker->thread, NULL);
	freelocale(worker->locale);
	free(worker);
}

struct task_list {
	void (*task)(void *context, size_t index);
	void *context;
	size_t count;
	_Atomic size_t next;
};

static bool take_tasks(void *context, unsigned worker, struct error *err)
{
	struct task_list *list = context;

	(void)worker;
	(void)err;
	for (size_t index; (index = list->next++) < list->count;)
		list->task(list->context, index);
	return true;
}

void workers_share_tasks(unsigned workers, size_t count, void (*task)(void *context, size_t index),
			 void *context)
{
	struct task_list list = { .task = task, .context = context, .count = count };
	struct error never;

	if (count)
		workers_run((unsigned)MIN(workers, count), take_tasks, &list, &never);
}

/* A thread inherits the mask. Faults stay unblocked, so that the host can report a crash. */
static int start_without_signals(struct worker_thread *worker)
{
	static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL };
	sigset_t blocked, old_mask;

	sigfillset(&blocked);
	for (size_t i = 0; i < COUNT_OF(faults); i++)
		sigdelset(&blocked, faults[i]);
	pthread_sigmask(SIG_SETMASK, &blocked, &old_mask);

	int result = start_worker(worker);
	pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
	return result;
}

bool workers_run_job(struct job *job,
		     bool (*work)(void *context, unsigned worker, struct error *err), void *context,
		     struct error *err)
{
	struct worker_thread worker = { .work = work,
					.context = context,
					.job = job,
					.locale = newlocale(LC_ALL_MASK, "C", (locale_t)0) };
	int cancel_state;

	if (!worker.locale)
		mem_exhausted();
	/* The worker uses this stack, so pthread_cancel must not unwind it. */
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	errno = start_without_signals(&worker);
	if (errno)
		error_format_errno(&worker.error, "cannot start a thread");
	else
		pthread_join(worker.thread, NULL);
	pthread_setcancelstate(cancel_state, NULL);
	freelocale(worker.locale);
	if (!worker.succeeded)
		*err = worker.error;
	return worker.succeeded;
}
