/*
 * The one error convention: a function that can fail returns false or NULL and fills the caller's
 * struct error. The lowest layer says what broke, callers add where, and only cli/ prints.
 */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

enum error_kind {
	ERROR_IO = 1,
	ERROR_CORRUPT,
	ERROR_UNSUPPORTED,
	ERROR_UNPLACED, /* a kernel module's file does not say where its code lay */
	ERROR_USAGE,
	ERROR_NO_MATCH, /* a pattern or an anchor matched nothing */
};

struct error {
	enum error_kind kind;
	char text[1024];
};

void error_format(struct error *err, enum error_kind kind, const char *format, ...)
	PRINTF_LIKE(3, 4);
void error_format_errno(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
void error_add_context(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool error_failure(void)
{
	return false;
}

/* All three yield false. They are macros so that static analysis can see that. */
#define error_set(err, kind, ...) (error_format(err, kind, __VA_ARGS__), error_failure())
/* An ERROR_IO that reads "text: what errno means". */
#define error_errno(err, ...) (error_format_errno(err, __VA_ARGS__), error_failure())
/* Puts "context: " in front of the text. */
#define error_wrap(err, ...) (error_add_context(err, __VA_ARGS__), error_failure())
