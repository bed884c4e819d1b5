#include "base/lock.h"

/* Together about ten microseconds, which is what a sleep and a wakeup cost. */
enum { TRIES = 64, PAUSES_PER_TRY = 8 };

static void pause_briefly(void)
{
	for (int i = 0; i < PAUSES_PER_TRY; i++) {
#if defined(__x86_64__) || defined(__i386__)
		__builtin_ia32_pause();
#elif defined(__aarch64__)
		__asm__ volatile("isb");
#endif
	}
}

/* Most locks are held for a lookup, so spinning a little is far cheaper than sleeping. */
void lock_await(pthread_mutex_t *mutex)
{
	for (int i = 0; i < TRIES; i++) {
		pause_briefly();
		if (pthread_mutex_trylock(mutex) == 0)
			return;
	}
	pthread_mutex_lock(mutex);
}
