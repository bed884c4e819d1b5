/* Answers any number of queries in one reading of each source. */
#pragma once

#include "query/query.h"

struct engine_options {
	const struct symbol_options *symbols;
	unsigned workers;
	bool is_strict; /* damaged input is an error rather than a warning */
	/* With is_strict: words that error, and returns false. */
	bool (*refuse)(const struct warning *damage, struct error *err);
	struct progress *progress; /* or NULL */
};

/*
 * Reads the sources one after another, and sums them. False when one cannot be read. What goes
 * wrong for one query alone, such as a missing event or anchor, fails only its result.
 */
bool engine_run(const struct engine_options *options, const char *const *paths, size_t path_count,
		struct query *const *queries, size_t query_count, struct error *err);
