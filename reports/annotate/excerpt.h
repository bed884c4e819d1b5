/* The rows that are shown of a function: its hot parts, with what stands around them. */
#pragma once

#include "reports/annotate/annotation.h"

enum excerpt_kind {
	EXCERPT_FILE, /* the lines that follow are of this file, and perhaps of an inlined function
		       */
	EXCERPT_LINE,
	EXCERPT_SOURCE, /* the line of the instructions that follow */
	EXCERPT_INSTRUCTION,
	EXCERPT_GAP,
};

struct excerpt_row {
	enum excerpt_kind kind;
	struct source_place place;
	const struct annotated_instruction *instruction; /* also for EXCERPT_SOURCE */
	struct self_and_total costs;
	bool is_cold; /* only where cold rows are kept */
};

typedef ARRAY(struct excerpt_row) excerpt;

struct excerpt_options {
	size_t context;	    /* rows on either side of a hot one */
	double min_percent; /* of the function's total, for a row to be hot */
	bool keeps_cold;    /* instructions, rather than put a gap for them */
};

/* The function's own lines, and then those of each inlined function, the costliest first. */
excerpt excerpt_of_lines(const struct annotated_function *function, struct excerpt_options options);
excerpt excerpt_of_instructions(const struct annotated_function *function,
				struct excerpt_options options);

/* The self cost of the function that none of the rows has. */
struct cost excerpt_rest(const excerpt *rows, const struct annotated_function *function);
