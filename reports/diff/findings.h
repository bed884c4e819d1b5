/* Before against after: the rows of a comparison's one metric, ranked by change. */
#pragma once

#include "reports/comparison/change.h"
#include "reports/diff/regression_path.h"
#include "reports/format/table.h"

struct diff_row {
	struct row_change total;
	struct row_change self; /* of functions only */
};

struct diff {
	struct comparison comparison;
	const struct request *request;
	struct metric metric;
	struct layers layers;
	const char *noun; /* what a row is, as the title of a column */
	bool ranks_by_self;
	struct row_change overall; /* of all that the metric has matched */
	ARRAY(struct diff_row) rows;
	stack_rows stacks;
	bool has_grown;		    /* some row has, beyond noise */
	regression_path regression; /* of the largest; empty for a row that is no frame */
};

static inline const struct row_change *diff_ranked_change(const struct diff *diff,
							  const struct diff_row *row)
{
	return diff->ranks_by_self ? &row->self : &row->total;
}

void diff_print(struct report *report);
/* A page on which what has grown is red, and what has shrunk is blue. */
void diff_write_flame(struct report *report, FILE *out);
/* "stack BEFORE AFTER" lines, sorted. */
void diff_write_folded(struct report *report, FILE *out);
