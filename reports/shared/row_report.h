/* What the reports of rows begin with: it counts each selected sample by a breakdown. */
#pragma once

#include "query/breakdown.h"
#include "reports/report.h"

struct row_report {
	struct report report;
	struct breakdown breakdown;
	struct frame_grouping grouping;
	struct cost left_out;
	struct row_table
		rows; /* with one slot, unless the kind sets more before the first sample */
};

/* Zeroed, and `size` bytes long. A worker's part is a struct classifier. */
void *row_report_create(size_t size, const struct report_ops *ops, struct breakdown breakdown,
			enum frame_group by);
/* For its ops to call. */
void row_report_deinit(struct row_report *self);
