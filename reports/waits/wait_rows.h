/* The rows of `waits`, each with its callers, wakers and threads, in the order that is shown. */
#pragma once

#include "reports/report.h"
#include "reports/waits/idleness.h"

/* Waits that share a list of frames, which it borrows from the tally. */
struct wait_group {
	uint32_t label; /* of a row its call, of a waker or thread its name; or FRAME_NONE */
	struct row_key path;
	struct wait_sums sums;
	uint64_t holding_up;
	uint64_t threads;
};

typedef ARRAY(struct wait_group) wait_groups;

struct wait_row {
	struct wait_group all;
	bool is_idle;
	wait_groups callers; /* what follows its path; of the idle row, whole paths */
	wait_groups wakers;
	wait_groups threads;
};

struct waits_findings {
	struct report report;
	ARRAY(struct wait_row) rows; /* those that are shown; the idle one is last */
	struct wait_sums all;
	struct wait_sums rest;
	size_t rest_rows;
	uint32_t idle_mark;
	double min_percent; /* of all waiting outside idle pools, for a row to be shown */
};

void wait_rows_make(struct waits_findings *findings, const struct wait_tally *tally,
		    const struct site_verdict *verdicts);
void wait_rows_deinit(struct waits_findings *findings);

/* From the start of its recording. False if that is not known. */
bool wait_sums_longest_offset(const struct waits_findings *findings, const struct wait_sums *sums,
			      uint64_t *offset);

void waits_print_json(const struct waits_findings *findings);
void waits_print_tables(const struct waits_findings *findings);
