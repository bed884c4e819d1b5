/* Rule files, as docs/rules.md describes them: INI, with a section for each rule. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "query/match/pattern.h"

struct rule_entry {
	const char *key;   /* as the caller spells it, whatever its case in the file */
	const char *value; /* never empty; without quotes and comment */
	size_t line;
};

struct rule_section {
	const char *name;
	size_t line;
	ARRAY(struct rule_entry) entries; /* in file order; there may be none */
};

struct rule_file {
	const char *path;
	ARRAY(struct rule_section) rules; /* in file order; at least one, and no two of one name */
	struct arena arena;
};

/*
 * `keys` are those allowed, ending with NULL; they and the path are borrowed. Errors start with
 * "path:line: ". On failure nothing is held.
 */
bool rule_file_load(struct rule_file *file, const char *path, const char *const *keys,
		    struct error *err);
void rule_file_deinit(struct rule_file *file);

/* Puts "path:line: " in front of an error about a value, and yields false. */
#define rule_file_blame(file, line, err) error_wrap(err, "%s:%zu", (file)->path, (size_t)(line))

/* For a key that must not be repeated. *entry is NULL when it is absent. */
bool rule_single(const struct rule_file *file, const struct rule_section *rule, const char *key,
		 const struct rule_entry **entry, struct error *err);
/* From all values of a key. *pattern is NULL when there are none; else the caller destroys it. */
bool rule_pattern(const struct rule_file *file, const struct rule_section *rule, const char *key,
		  enum pattern_use use, struct pattern **pattern, struct error *err);
