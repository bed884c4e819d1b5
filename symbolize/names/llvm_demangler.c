/*
 * __cxa_demangle has no limits of its own, and a short crafted symbol keeps it busy for years. So
 * the build redirects its calls of malloc, realloc, free and abort to the functions below. It then
 * works in one block of memory and holds no lock, and longjmp can stop it anywhere: when the block
 * is full, or when a timer expires, since empty parameter packs cost time and print nothing.
 */
#include "symbolize/names/llvm_demangler.h"

#ifdef HAVE_LLVM_DEMANGLER

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "symbolize/names/names.h"

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid /* glibc names it from version 2.41 on */
#endif

#define TIMER_SIGNAL (SIGRTMIN + 9)

enum {
	MEMORY_MAX = 8 * NAME_DEMANGLED_MAX,
	CPU_TIME_MAX_NS = 100 * 1000 * 1000, /* the longest real names take a hundredth of that */
	LOCAL_NAMES_MAX = 256,
	PRINT_DEPTH_MAX = 2 * NAME_MANGLED_MAX,
	HEADER_SIZE = sizeof(max_align_t), /* before each allocation, for its size */
};

/* These are the names that symbolize/local.mk gives. */
char *llvm_cxa_demangle(const char *mangled, char *buffer, size_t *size, int *status);
void *llvm_malloc(size_t size);
void *llvm_realloc(void *old, size_t size);
void llvm_free(void *old);
_Noreturn void llvm_abort(void);
_Noreturn void llvm_abort_message(const char *format, ...);

struct llvm_call {
	char *memory;
	size_t used;
	sigjmp_buf stop;
};

/* Set only while the demangler runs on this thread. */
static _Thread_local struct llvm_call *volatile running;

void llvm_abort(void)
{
	siglongjmp(running->stop, 1);
}

void llvm_abort_message(const char *format, ...)
{
	(void)format;
	llvm_abort();
}

void *llvm_malloc(size_t size)
{
	if (size > MEMORY_MAX || running->used + HEADER_SIZE + size > MEMORY_MAX)
		llvm_abort();

	char *header = running->memory + running->used;
	memcpy(header, &size, sizeof(size));
	running->used += HEADER_SIZE + roundup(size, (size_t)HEADER_SIZE);
	return header + HEADER_SIZE;
}

void *llvm_realloc(void *old, size_t size)
{
	void *moved = llvm_malloc(size);
	size_t old_size;

	if (!old)
		return moved;
	memcpy(&old_size, (char *)old - HEADER_SIZE, sizeof(old_size));
	return memcpy(moved, old, MIN(size, old_size));
}

void llvm_free(void *old)
{
	(void)old;
}

static void on_timer(int signal_number)
{
	(void)signal_number;
	if (running)
		llvm_abort();
}

static void install_handler(void)
{
	sigaction(TIMER_SIGNAL, &(struct sigaction){ .sa_handler = on_timer }, NULL);
}

/* It counts this thread's CPU time, so a busy machine does not change the result. */
static bool start_timer(timer_t *timer)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TIMER_SIGNAL };
	const struct timespec limit = { .tv_nsec = CPU_TIME_MAX_NS };

	pthread_once(&once, install_handler);
	event.sigev_notify_thread_id = (pid_t)syscall(SYS_gettid);
	if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, timer) != 0)
		return false;
	timer_settime(*timer, 0, &(struct itimerspec){ .it_value = limit, .it_interval = limit },
		      NULL);
	return true;
}

/* The result lies in the call's memory. NULL on failure. */
static const char *run_until_stopped(const char *mangled, struct llvm_call *call)
{
	if (sigsetjmp(call->stop, false))
		return NULL;
	running = call;
	return llvm_cxa_demangle(mangled, NULL, NULL, NULL);
}

/*
 * Recursion takes stack in proportion to the symbol's length, with two exceptions. A local name
 * ("Z") takes several times as much. And the type of a conversion operator ("cv") may refer ahead
 * to template arguments, where each such reference can lead through the whole symbol once more.
 */
static bool may_overflow_stack(const char *mangled)
{
	size_t local_names = 0;
	size_t rounds = 1;

	for (const char *at = mangled; (at = strchr(at, 'Z')); at++)
		local_names++;
	for (const char *at = strstr(mangled, "cv"); at && (at = strchr(at + 1, 'T'));)
		rounds += at[1 + strspn(at + 1, "0123456789")] == '_';
	return local_names > LOCAL_NAMES_MAX || rounds * strlen(mangled) > PRINT_DEPTH_MAX;
}

bool llvm_demangler_is_present(void)
{
	return true;
}

bool llvm_demangle(const char *mangled, struct buffer *name)
{
	sigset_t timer_signal, old_mask;
	timer_t timer;

	if (may_overflow_stack(mangled) || !start_timer(&timer))
		return false;

	AUTO_FREE char *memory = mem_alloc(MEMORY_MAX);
	struct llvm_call call = { .memory = memory };
	sigemptyset(&timer_signal);
	sigaddset(&timer_signal, TIMER_SIGNAL);
	pthread_sigmask(SIG_UNBLOCK, &timer_signal, &old_mask);
	const char *result = run_until_stopped(mangled, &call);
	running = NULL;
	timer_delete(timer);
	pthread_sigmask(SIG_SETMASK, &old_mask, NULL);

	if (!result || strlen(result) > NAME_DEMANGLED_MAX)
		return false;
	buffer_puts(name, result);
	return true;
}

#else

bool llvm_demangler_is_present(void)
{
	return false;
}

bool llvm_demangle(const char *mangled, struct buffer *name)
{
	(void)mangled;
	(void)name;
	return false;
}

#endif
