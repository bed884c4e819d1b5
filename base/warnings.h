/*
 * What a result cannot show. Lower layers collect warnings as a kind with fields, and
 * reports/wording.h puts them into words. A new one is a row in warning_kinds.def and a row in
 * reports/wording_table.c.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/buffer.h"

enum warning_kind {
	WARN_NONE,
#define WARNING(kind, key) kind,
#define DAMAGE(kind, key) kind,
#include "base/warning_kinds.def"
#undef WARNING
#undef DAMAGE
	WARN_KIND_COUNT,
};

/* A kind sets the fields that its wording names. `other_` is the second of two. */
struct warning {
	enum warning_kind kind;
	const char *path, *other_path;
	const char *name, *other_name;
	const char *detail, *other_detail; /* such as an error's text, or a list of names */
	uint64_t count, other_count, total;
	uint64_t offset;	    /* a place in a file: a byte, or a line of text */
	uint64_t amount, low, high; /* nanoseconds or bytes */
	double percent, other_percent;
	const struct warning *causes;
	size_t cause_count;

	const char *context; /* what it is about, such as one recording of several; or NULL */
	size_t repeats;	     /* further warnings with this key that differ from this one */
};

struct warning_field {
	const char *name;
	enum { WARNING_TEXT, WARNING_NUMBER, WARNING_PERCENT } type;
	size_t offset;
};

/* The text, number and percent fields above. The last entry has no name. */
extern const struct warning_field warning_fields[];

/* The stable key for scripts, such as "missing-binary". */
const char *warning_key(const struct warning *warning);
const char *warning_kind_key(enum warning_kind kind);
bool warning_is_damage(const struct warning *warning);
/* Appends bytes that are equal for two warnings only if they say the same. */
void warning_identity(const struct warning *warning, struct buffer *bytes);

/* One warning for each key, the first. A zeroed list is empty. Not thread-safe. */
struct warnings {
	ARRAY(struct warning) list;
	struct arena arena;
};

void warnings_deinit(struct warnings *warnings);

/* warn(warnings, WARN_LOST_SAMPLES, .count = lost, .total = all) */
#define warn(warnings, ...) warnings_add(warnings, &(struct warning){ .kind = __VA_ARGS__ }, NULL)

/* Both copy texts and causes. Unless it is NULL, `context` goes in front of a warning's own. */
void warnings_add(struct warnings *warnings, const struct warning *warning, const char *context);
void warnings_merge(struct warnings *into, const struct warnings *from, const char *context);

/* These two go by the kind's key. */
void warnings_drop(struct warnings *warnings, enum warning_kind kind);
const struct warning *warnings_find(const struct warnings *warnings, enum warning_kind kind);

/* Like warnings_find, both return NULL when there is none. */
const struct warning *warnings_find_key(const struct warnings *warnings, const char *key);
const struct warning *warnings_first_damage(const struct warnings *warnings);
