#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void error_format(struct error *err, enum error_kind kind, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	vsnprintf(err->text, sizeof(err->text), format, args);
	va_end(args);
	err->kind = kind;
}

void error_format_errno(struct error *err, const char *format, ...)
{
	char storage[128];
	const char *cause = strerror_r(errno, storage, sizeof(storage));
	va_list args;
	va_start(args, format);
	AUTO_FREE char *action = mem_vprintf(format, args);
	va_end(args);
	error_format(err, ERROR_IO, "%s: %s", action, cause);
}

void error_add_context(struct error *err, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	AUTO_FREE char *context = mem_vprintf(format, args);
	va_end(args);
	AUTO_FREE char *cause = mem_strdup(err->text);
	error_format(err, err->kind, "%.400s: %s", context, cause);
}
