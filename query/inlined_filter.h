/* The inlined calls that a query sees without --inline. It is decided from frames alone. */
#pragma once

#include "profile/frame_translator.h"
#include "query/query.h"

struct inlined_filter {
	struct frame_filter base;
	const struct query *query;
	bool keeps_all;
	ARRAY(struct pattern_part) parts; /* that match no real function */
};

/* Borrows the query. */
void inlined_filter_init(struct inlined_filter *filter, const struct query *query);
void inlined_filter_deinit(struct inlined_filter *filter);

/* Whether it is in none of the libraries of the built-in sets, whose DWARF is large. */
bool is_in_program(const struct frame *function);
/* A function of the standard library that was compiled into a program, and so may hold its code. */
bool is_library_template(const struct frame *function);
