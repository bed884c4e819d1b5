/* The ends that come from outside: signals, a file that shrinks, and memory running out. */
#pragma once

/* Each then leaves no half-written file, and either a clear message or a quiet stop. */
void signals_install(void);

/*
 * The exit code for a closed pipe, 0 until set: `| head` must not turn a failed check into a pass.
 */
void signals_set_pipe_exit_code(int exit_code);
