/* What a result cannot show. Lower layers collect warnings; cli/ and JSON reports print them. */
#pragma once

#include <stdbool.h>

#include "base/array.h"

struct warning {
	const char *kind; /* a stable key for scripts, such as "missing-binary" */
	char *message;	  /* the fact, then its remedy */
	bool is_damage;	  /* the input itself is broken, which --strict refuses */
	size_t repeats;	  /* further warnings of this kind, worded unlike the first */
};

/* One warning per kind, the first. A zeroed list is empty. Not thread-safe. */
struct warnings {
	ARRAY(struct warning) list;
};

void warnings_deinit(struct warnings *warnings);

void warnings_add(struct warnings *warnings, const char *kind, const char *format, ...)
	PRINTF_LIKE(3, 4);
void warnings_add_damage(struct warnings *warnings, const char *kind, const char *format, ...)
	PRINTF_LIKE(3, 4);
/* Copies `from`, with "context: " in front of each message unless context is NULL. */
void warnings_merge(struct warnings *into, const struct warnings *from, const char *context);

void warnings_drop(struct warnings *warnings, const char *kind);

/* Both return NULL when there is none. */
const struct warning *warnings_find(const struct warnings *warnings, const char *kind);
const struct warning *warnings_first_damage(const struct warnings *warnings);
