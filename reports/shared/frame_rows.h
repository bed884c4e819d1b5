/* The rows of a table whose keys are single frames, with names, in the order in which they are
 * shown. */
#pragma once

#include "query/row_table.h"
#include "reports/shared/brief_names.h"

/* What a row is, as --by says it. */
enum row_subject {
	SUBJECT_FUNCTION,
	SUBJECT_BINARY,
	SUBJECT_THREAD,
	SUBJECT_PROCESS,
	SUBJECT_FILE,
	SUBJECT_LINE,
	SUBJECT_TID,
	SUBJECT_PID,
	SUBJECT_RECORDING
};

struct frame_row {
	const char *name;
	const char *binary; /* or NULL */
	uint32_t frame;
	bool is_function;
	struct task_id task;	       /* by tid or pid */
	const struct row_costs *costs; /* by slot */
	double ratio;		       /* for the caller to set; 0 where there is none */
};

/* Start with { subject, by_total }. */
struct frame_rows {
	enum row_subject subject;
	bool by_total; /* rather than by self cost */
	size_t slots;
	ARRAY(struct frame_row) list;
	struct arena names;
};

/* In no particular order. They point into the table. */
void frame_rows_fill(struct frame_rows *rows, const struct row_table *table,
		     const struct frame_table *frames);
void frame_rows_deinit(struct frame_rows *rows);
/* By ratio, then by the weight of each event in turn, then by name. */
void frame_rows_sort(struct frame_rows *rows);

/* The cost that the rows are ranked by. */
static inline struct cost frame_rows_measure(const struct frame_rows *rows,
					     const struct frame_row *row, size_t slot)
{
	return rows->by_total ? row->costs[slot].total : row->costs[slot].self;
}

/* The self cost of the rows from `first` on. */
struct cost frame_rows_rest(const struct frame_rows *rows, size_t first, size_t slot);

/* "Function", "Binary" and so on. */
const char *subject_title(enum row_subject by);

/* Threads, processes and recordings have neither a total apart from their self cost, nor a binary.
 */
static inline bool subject_has_stacks(enum row_subject by)
{
	return by != SUBJECT_THREAD && by != SUBJECT_PROCESS && by <= SUBJECT_LINE;
}

/* The last columns of a table, which say what each row is. */
void frame_rows_add_name_columns(const struct frame_rows *rows, struct table *table);
/* Names for the first `count` rows. The caller deinits the result. */
struct brief_names frame_rows_brief_names(const struct frame_rows *rows, size_t count,
					  const struct report *report);
void frame_rows_add_name_cells(const struct frame_rows *rows, const struct frame_row *row,
			       const struct brief_names *names, struct table *table);
