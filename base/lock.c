#include "base/lock.h"

void lock_pause(void)
{
	for (int i = 0; i < 8; i++) {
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
	for (int i = 0; i < SPIN_TRIES; i++) {
		lock_pause();
		if (pthread_mutex_trylock(mutex) == 0)
			return;
	}
	pthread_mutex_lock(mutex);
}
