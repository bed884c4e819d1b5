/* The rows of `top` by tid, pid and recording, which are no frames. */
#pragma once

#include "query/breakdown.h"
#include "reports/shared/frame_rows.h"

/* For SUBJECT_TID, SUBJECT_PID or SUBJECT_RECORDING. */
struct breakdown task_breakdown(enum row_subject subject);

/*
 * Adds up what that has counted into `tasks`, a zeroed table, and makes the rows, which point into
 * it. A thread or process is called by the name under which it cost most.
 */
void task_rows_fill(struct frame_rows *rows, struct row_table *tasks,
		    const struct row_table *counted, const struct query *query);
