/*
 * A binary that cannot be read only costs its own names, and many layers go on without it. A lack
 * of memory or of file descriptors must not pass for that, since the answer would be wrong. So it
 * is counted here, for the current job, and work during which the count rose fails.
 */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* After a failure to open, map or allocate for a file. Ignores any other `error_number`. */
void shortage_note(int error_number, const char *path);
/* For any other cause that is no fault of the file. */
void shortage_note_error(const struct error *cause);

uint64_t shortage_count(void);
/* False, with the latest cause, if there was a shortage after the count was `since`. */
bool shortage_check(uint64_t since, struct error *err);
