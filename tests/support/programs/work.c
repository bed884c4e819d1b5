/* work SCENE [ARGUMENT]: the situations that the tests record. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

/* Stands after a call, so that it does not become a jump. */
#define NO_TAIL_CALL() __asm__ volatile("")

KEPT static void inner(void)
{
	spin(40);
}

KEPT static void outer(void)
{
	inner();
	NO_TAIL_CALL();
}

KEPT static void run_plugin(const char *path)
{
	void *library = dlopen(path, RTLD_NOW);
	void (*run)(void) = library ? (void (*)(void))dlsym(library, "plugin_run") : NULL;

	if (!run)
		_exit(1);
	run();
	NO_TAIL_CALL();
}

KEPT static void forked_worker(void)
{
	spin(40);
}

/* Both libraries get the same address, each in its own child. */
KEPT static void start_workers(char **paths)
{
	for (int worker = 0; worker < 4; worker++) {
		if (fork())
			continue;
		if (worker == 0)
			forked_worker();
		else if (worker < 3)
			run_plugin(paths[worker - 1]);
		else
			execl(paths[2], paths[2], "plain", NULL);
		_exit(0);
	}
	while (wait(NULL) > 0)
		continue;
}

/* Works at every depth on the way down, which gives --stitch its overlaps. */
// NOLINTNEXTLINE(misc-no-recursion): a deep stack is the point.
KEPT static void descend(int levels)
{
	volatile char frame[512];

	frame[0] = 0;
	spin(3);
	if (levels)
		descend(levels - 1);
	frame[1] = frame[0];
}

KEPT static void frameless_leaf(void)
{
	for (int i = 0; i < 1000000; i++)
		NO_TAIL_CALL();
}

KEPT static void calls_leaf(void)
{
	for (int i = 0; i < 100; i++)
		frameless_leaf();
}

static char block[1 << 18];

static void use_memmove(void)
{
	volatile size_t size = sizeof(block) - 64;

	for (int i = 0; i < 20; i++)
		memmove(block + 64, block, size);
}

static void use_malloc(void)
{
	for (int i = 0; i < 10000; i++) {
		void *volatile memory = malloc(2000);
		free(memory);
	}
}

static void use_vdso(void)
{
	struct timespec now;

	for (int i = 0; i < 5000; i++)
		clock_gettime(CLOCK_MONOTONIC, &now);
}

KEPT static void major_user(void (*use)(void))
{
	for (long end = cpu_microseconds() + 30000; cpu_microseconds() < end;)
		use();
}

KEPT static void minor_user(void (*use)(void))
{
	for (long end = cpu_microseconds() + 10000; cpu_microseconds() < end;)
		use();
}

KEPT static void use_three_to_one(const char *what)
{
	void (*use)(void) = *what == 'v' ? use_vdso : what[1] == 'a' ? use_malloc : use_memmove;

	for (int round = 0; round < 5; round++) {
		major_user(use);
		minor_user(use);
	}
}

KEPT static void long_sleep(void)
{
	usleep(300000);
	NO_TAIL_CALL();
}

/* Says when it has started, and ends by itself if nobody stops it. */
KEPT static void serve(void)
{
	puts("ready");
	fflush(stdout);
	alarm(60);
	while (true)
		outer();
}

static bool is(const char *scene, const char *name)
{
	return strcmp(scene, name) == 0;
}

int main(int argc, char **argv)
{
	const char *scene = argc > 1 ? argv[1] : "plain";

	if (is(scene, "plugin"))
		for (int i = 2; i < argc; i++)
			run_plugin(argv[i]);
	if (is(scene, "workers"))
		start_workers(argv + 2);
	if (is(scene, "deep"))
		descend(40);
	if (is(scene, "leaf"))
		calls_leaf();
	if (is(scene, "use"))
		use_three_to_one(argv[2]);
	if (is(scene, "sleep"))
		long_sleep();
	if (is(scene, "serve"))
		serve();
	if (is(scene, "plain") || is(scene, "sleep"))
		outer();
	return 0;
}
