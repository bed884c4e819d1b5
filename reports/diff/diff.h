/* Before against after: the rows of a comparison's one metric, ranked by change. */
#pragma once

#include "reports/comparison/change.h"
#include "reports/diff/regression_path.h"
#include "reports/format/table.h"

struct diff_row {
	struct change total;
	struct change self; /* of functions only */
};

struct diff {
	struct comparison *comparison;
	bool ranks_by_self;
	struct change overall; /* of all that the metric has matched */
	ARRAY(struct diff_row) rows;
	struct stack_pairs stacks;
	regression_path regression_path; /* of the largest regression; empty if all is noise */
	struct arena self_rows;
};

/* The metric must keep stacks. Borrows the concluded comparison. Deinit also after a failure. */
bool diff_init(struct diff *diff, struct comparison *comparison, bool ranks_by_total,
	       struct error *err);
void diff_deinit(struct diff *diff);

static inline const struct change *diff_ranked_change(const struct diff *diff,
						      const struct diff_row *row)
{
	return diff->ranks_by_self ? &row->self : &row->total;
}

void diff_print(const struct diff *diff, const struct view *view);
/* A page on which what has grown is red, and what has shrunk is blue. */
void diff_write_flame(const struct diff *diff, FILE *out);
