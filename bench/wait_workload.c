/*
 * Threads that wait for each other, for the benchmarks of `waits`.
 *
 *	wait_workload switch COUNT	four threads pass a token, with about COUNT switches
 *	wait_workload compete		five threads share the CPU, and print their schedstat
 */

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define CALL __attribute__((noinline))

enum { PASSERS = 4, COMPETITORS = 5, SLICES = 100 };

static sem_t turns[PASSERS];
static long passes;

CALL static void await_turn(long seat)
{
	sem_wait(&turns[seat]);
}

CALL static void pass_on(long seat)
{
	sem_post(&turns[(seat + 1) % PASSERS]);
}

static void *pass_token(void *argument)
{
	long seat = *(const long *)argument;

	for (long i = 0; i < passes; i++) {
		await_turn(seat);
		pass_on(seat);
	}
	return NULL;
}

static long thread_nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Prints the thread's id, and its nanoseconds on the CPU and on the run queue. */
static void print_schedstat(void)
{
	FILE *file = fopen("/proc/thread-self/schedstat", "r");
	char line[128];

	if (!file || !fgets(line, sizeof(line), file))
		abort();
	printf("%ld %s", syscall(SYS_gettid), line);
	fclose(file);
}

/* The first thread never sleeps, so that every wakeup happens while a recorded thread runs. */
static void *compete(void *argument)
{
	long seat = *(const long *)argument;
	long slice = seat ? seat * 1000000 : 10000000;

	for (int i = 0; i < SLICES; i++) {
		for (long end = thread_nanoseconds() + slice; thread_nanoseconds() < end;)
			for (volatile int spin = 0; spin < 10000; spin++)
				;
		if (seat % 2)
			usleep(3000);
	}
	print_schedstat();
	return NULL;
}

int main(int argc, char **argv)
{
	long count = argc == 3 && !strcmp(argv[1], "switch") ? PASSERS : COMPETITORS;
	pthread_t threads[COMPETITORS];
	long seats[COMPETITORS];

	passes = count == PASSERS ? strtol(argv[2], NULL, 10) / PASSERS : 0;
	for (long seat = 0; seat < PASSERS; seat++)
		sem_init(&turns[seat], 0, seat == 0);
	for (long seat = 0; seat < count; seat++) {
		seats[seat] = seat;
		pthread_create(&threads[seat], NULL, passes ? pass_token : compete, &seats[seat]);
	}
	for (long seat = 0; seat < count; seat++)
		pthread_join(threads[seat], NULL);
	return 0;
}
