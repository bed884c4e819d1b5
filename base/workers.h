/* Runs one function on several threads. */
#pragma once

#include "base/error.h"

enum { WORKERS_LIMIT = 256 };

/* As many as CPU affinity and the cgroup's quota allow, up to where more stop paying. */
unsigned workers_default_count(void);

/*
 * Workers run on threads of our own, whose stacks are deep; a caller that is one becomes worker 0.
 * Where threads cannot be started there are fewer workers, down to the caller alone, so the work
 * must not count on any but the first. Gives the error of the lowest worker that failed.
 */
bool workers_run(unsigned count, bool (*work)(void *context, unsigned worker, struct error *err),
		 void *context, struct error *err);

/* Does tasks 0 to `count` - 1, each once, on up to `workers` threads. */
void workers_share_tasks(unsigned workers, size_t count, void (*task)(void *context, size_t index),
			 void *context);

struct worker_thread;

/* Starts work that cannot fail, and lets the caller go on. NULL if no thread can be started. */
struct worker_thread *worker_start(bool (*work)(void *context, unsigned worker, struct error *err),
				   void *context);
/* Waits for it to end. Accepts NULL. */
void worker_join(struct worker_thread *worker);

struct job;

/*
 * For a library: runs one worker as this job, in the C locale, on a thread that takes none of the
 * host's signals. The workers that it starts inherit all three.
 */
bool workers_run_job(struct job *job,
		     bool (*work)(void *context, unsigned worker, struct error *err), void *context,
		     struct error *err);

/* The cores that a cpu.max file, or "QUOTA PERIOD", grants, rounded up; 0 for no limit. */
unsigned workers_parse_quota(const char *text);
