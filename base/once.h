/*
 * Work that the first thread to need it does, while any other waits:
 *
 *	if (once_begin(&once)) {
 *		load();
 *		once_end(&once);
 *	}
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* A zeroed one is ready. */
struct once {
	atomic_bool is_done;
	pthread_mutex_t lock;
};

static inline bool once_begin(struct once *once)
{
	if (atomic_load_explicit(&once->is_done, memory_order_acquire))
		return false;
	pthread_mutex_lock(&once->lock);
	if (!once->is_done)
		return true;
	pthread_mutex_unlock(&once->lock);
	return false;
}

static inline void once_end(struct once *once)
{
	once->is_done = true;
	pthread_mutex_unlock(&once->lock);
}
