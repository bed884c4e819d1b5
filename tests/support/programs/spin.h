/* Work that is measured in CPU time, so that a test gets its samples on a busy machine too. */
#pragma once

#include <time.h>

#define KEPT __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))

INLINED long cpu_microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

INLINED void count_down(void)
{
	for (volatile int left = 200000; left;)
		left = left - 1;
}

INLINED void spin(long milliseconds)
{
	for (long end = cpu_microseconds() + milliseconds * 1000; cpu_microseconds() < end;)
		count_down();
}
