/*
 * What all threads that work for one caller share. The program is one job. In the library each
 * handle is one, so that what stops a handle leaves the others alone. Workers inherit their job.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

#include "base/error.h"

/* A zeroed one is ready. */
struct job {
	atomic_bool is_cancelled;
	/* These are for base/shortage.h. */
	_Atomic uint64_t shortages;
	pthread_mutex_t lock;
	struct error latest_shortage;
};

/* Of the calling thread. */
struct job *job_current(void);
void job_join(struct job *job);

/* False once the current job has been cancelled. Long loops ask between their steps. */
bool job_goes_on(struct error *err);
/* The same once the descriptor can be read, so that a silent pipe does not keep a job alive. */
bool job_awaits_input(int fd, struct error *err);
