#pragma once

#include <pthread.h>

/* LOCK_UNTIL_RETURN(&mutex); holds the mutex for the rest of the enclosing block. */
#define LOCK_UNTIL_RETURN(mutex) \
	__attribute__((cleanup(lock_release), unused)) held_lock held_ = lock_acquire(mutex)

typedef pthread_mutex_t *held_lock;

/* So many pauses take about ten microseconds, which is what a sleep and a wakeup cost. */
enum { SPIN_TRIES = 64 };

void lock_pause(void);
void lock_await(pthread_mutex_t *mutex);

static inline pthread_mutex_t *lock_acquire(pthread_mutex_t *mutex)
{
	if (pthread_mutex_trylock(mutex) != 0)
		lock_await(mutex);
	return mutex;
}

static inline void lock_release(pthread_mutex_t *const *mutex)
{
	pthread_mutex_unlock(*mutex);
}
