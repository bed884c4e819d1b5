#pragma once

#include <stdatomic.h>
#include <stdint.h>

/* How far a long job is. Workers write it, and cli/ may draw it from another thread. */
struct progress {
	_Atomic uint64_t done;	/* bytes */
	_Atomic uint64_t total; /* 0 when unknown, as for a pipe */
};

/* Both accept NULL. */
static inline void progress_restart(struct progress *progress, uint64_t total)
{
	if (!progress)
		return;
	progress->done = 0;
	progress->total = total;
}

static inline void progress_advance(struct progress *progress, uint64_t bytes)
{
	if (progress)
		progress->done += bytes;
}
