/* Spends its time under the frames that only a real C library and kernel make. */
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <time.h>
#include <ucontext.h>

#define KEPT __attribute__((noinline))

enum { LEVELS = 60 };

static volatile int turns;

/* The monotonic clock is read in the vDSO. */
KEPT static void spin(long microseconds)
{
	struct timespec now, ignored;
	long end = 0;

	do {
		for (int i = 0; i < 200; i++)
			clock_gettime(CLOCK_MONOTONIC, &ignored);
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
		if (!end)
			end = now.tv_sec * 1000000 + now.tv_nsec / 1000 + microseconds;
	} while (now.tv_sec * 1000000 + now.tv_nsec / 1000 < end);
}

KEPT static void in_handler(int number)
{
	spin(50000);
	turns += number;
}

KEPT static void *in_thread(void *argument)
{
	raise(SIGUSR1);
	return argument;
}

KEPT static void in_context(void)
{
	spin(50000);
	turns++;
}

KEPT static void descend(int levels)
{
	volatile char frame[400];

	frame[0] = 1;
	spin(3000);
	if (levels)
		descend(levels - 1);
	turns += frame[0];
}

int main(void)
{
	static char stack[1 << 16];
	ucontext_t back, context;
	pthread_t thread;

	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = in_handler }, NULL);
	pthread_create(&thread, NULL, in_thread, NULL);
	pthread_join(thread, NULL);

	getcontext(&context);
	context.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	context.uc_link = &back;
	makecontext(&context, in_context, 0);
	swapcontext(&back, &context);

	descend(LEVELS);
	return 0;
}
