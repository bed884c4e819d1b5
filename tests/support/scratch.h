/* Files and commands for cmocka tests. Whatever goes wrong in here fails the running test. */
#pragma once

/* cmocka.h needs these four first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdbool.h>

#include "base/buffer.h"

/*
 * Setup and teardown, for a test or a group. In between, the working directory is a new, empty
 * folder, $HOME and $PERF_BUILDID_DIR lead into it, and $DEBUGINFOD_URLS is unset. Strings that the
 * functions below return last until the teardown. Scratch folders do not nest.
 */
int scratch_setup(void **state);
int scratch_teardown(void **state);
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_setup, scratch_teardown)

/* The absolute path of a file in the scratch folder, or in the source tree. */
const char *scratch_path(const char *name);
const char *source_path(const char *name);

/* Both make the folders on the way, and return the file's absolute path. */
const char *scratch_write(const char *name, const void *bytes, size_t size);
const char *scratch_write_text(const char *name, const char *text);
/* A whole file. The caller releases the buffer. */
struct buffer scratch_read(const char *path);

/* Runs a shell command, which must succeed. Returns its output without the final newlines. */
const char *shell(const char *format, ...) PRINTF_LIKE(1, 2);
/* Runs a shell command that may fail, and discards all that it prints. */
bool shell_succeeds(const char *format, ...) PRINTF_LIKE(1, 2);
/* Skips the running test, visibly, unless the program is installed. */
void need_program(const char *name);
