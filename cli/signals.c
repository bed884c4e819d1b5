#include "cli/signals.h"

#include <signal.h>
#include <unistd.h>

#include "base/mapping.h"
#include "cli/command.h"
#include "cli/draft.h"

static volatile sig_atomic_t verdict = EXIT_DONE;

void signals_set_pipe_exit_code(int exit_code)
{
	verdict = exit_code;
}

static _Noreturn void leave_with(const char *message)
{
	static atomic_flag is_leaving = ATOMIC_FLAG_INIT;

	/* Several threads can meet the same trouble; one message will do. */
	while (atomic_flag_test_and_set(&is_leaving))
		pause();
	draft_remove_all();
	(void)!write(STDERR_FILENO, message, strlen(message));
	_exit(EXIT_TROUBLE);
}

static void on_exhausted_memory(void)
{
	leave_with("perfsift: out of memory; try fewer threads (-j), a window or a narrower "
		   "selection\n");
}

/* Recordings and binaries are mapped, so a page that is gone arrives as this signal. */
static void on_bus_error(int signal_number, siginfo_t *cause, void *context)
{
	(void)signal_number;
	(void)context;
	if (cause->si_code != BUS_ADRERR || !mapping_replace_lost_page(cause->si_addr))
		leave_with("perfsift: a recording or binary shrank, or became unreadable, while it "
			   "was being read\n");
}

/* The reader has what it wanted, as with `| head`. */
static void on_closed_pipe(int signal_number)
{
	(void)signal_number;
	draft_remove_all();
	_exit(verdict);
}

static void on_interrupt(int signal_number)
{
	draft_remove_all();
	signal(signal_number, SIG_DFL);
	raise(signal_number);
}

static void catch_signal(int signal_number, void (*handler)(int))
{
	sigaction(signal_number, &(struct sigaction){ .sa_handler = handler }, NULL);
}

/* What the parent ignores, as nohup does, stays ignored. */
static void catch_unless_ignored(int signal_number)
{
	struct sigaction inherited;

	if (sigaction(signal_number, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
		catch_signal(signal_number, on_interrupt);
}

void signals_install(void)
{
	static const int interrupts[] = { SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
					  SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU };

	mem_set_exhausted_handler(on_exhausted_memory);
	mapping_allow();
	sigaction(SIGBUS,
		  &(struct sigaction){ .sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO },
		  NULL);
	catch_signal(SIGPIPE, on_closed_pipe);
	/* A write past `ulimit -f` then fails as on a full disk. */
	catch_signal(SIGXFSZ, SIG_IGN);
	for (size_t i = 0; i < COUNT_OF(interrupts); i++)
		catch_unless_ignored(interrupts[i]);
}
