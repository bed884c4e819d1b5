/* The rows of a tally, with names, in the order in which they are shown. */
#pragma once

#include "query/tally.h"
#include "reports/shared/brief_names.h"

struct tally_row {
	const char *name;
	const char *binary; /* or NULL */
	uint32_t frame;
	bool is_function;
	const struct tally_cost *costs; /* by slot */
	double ratio;			/* for the caller to set; 0 where there is none */
};

/* Points into the tally. Zeroed is empty. */
struct tally_rows {
	const struct tally *tally;
	bool by_total; /* rather than by self cost */
	ARRAY(struct tally_row) list;
	struct arena names;
};

/* In no particular order. */
void tally_rows_init(struct tally_rows *rows, const struct tally *tally, bool by_total);
void tally_rows_deinit(struct tally_rows *rows);
/* By ratio, then by the weight of each event in turn, then by name. */
void tally_rows_sort(struct tally_rows *rows);

/* The cost that the rows are ranked by. */
static inline struct cost tally_rows_measure(const struct tally_rows *rows,
					     const struct tally_row *row, size_t slot)
{
	return rows->by_total ? row->costs[slot].total : row->costs[slot].self;
}

/* The self cost of the rows from `first` on. */
struct cost tally_rows_rest(const struct tally_rows *rows, size_t first, size_t slot);

/* "Function", "Binary" and so on. */
const char *tally_subject(enum tally_by by);

/* Threads and processes have neither a total apart from their self cost, nor a binary. */
static inline bool tally_has_stacks(enum tally_by by)
{
	return by != BY_THREAD && by != BY_PROCESS;
}

/* The last columns of a table, which say what each row is. */
void tally_rows_add_name_columns(const struct tally_rows *rows, struct table *table);
/* Names for the first `count` rows. The caller deinits the result. */
struct brief_names tally_rows_brief_names(const struct tally_rows *rows, size_t count,
					  const struct report *report);
void tally_rows_add_name_cells(const struct tally_rows *rows, const struct tally_row *row,
			       const struct brief_names *names, struct table *table);
