/* Warnings about the names that a report shows. */
#pragma once

#include "query/query.h"

/* Adds up the cost of functions that share their code with others. Start with { query }. */
struct folded_functions {
	struct query *query;
	ARRAY(uint64_t) weights; /* by frame id */
};

/* By frame id, whether adding it is of any use. NULL if it is for none. The caller frees it. */
bool *folded_functions_mark(const struct query *query);
void folded_functions_add(struct folded_functions *folded, uint32_t frame, uint64_t weight);
/* Names the costly ones, if there are any, and frees what was added. */
void folded_functions_warn(struct folded_functions *folded);

/* Of the C++ symbols that could not be demangled. */
void warn_of_mangled_names(struct query *query);
