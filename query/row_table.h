/* The one accumulator: cost by row, and for comparisons also what tells its variance. */
#pragma once

#include "base/interner.h"
#include "query/statistics/sums.h"

/* A short path of frames, or a single one, each standing for its group. */
struct row_key {
	const uint32_t *ids;
	size_t length;
};

enum row_measure { MEASURE_SELF, MEASURE_TOTAL, MEASURE_COUNT };

/* A row that is a path has only a total. */
struct row_costs {
	struct cost self;
	uint64_t last_sample; /* so that recursion counts a sample once */
	struct cost total;
};

enum row_detail { ROWS_WITH_COST, ROWS_WITH_VARIANCE, ROWS_WITH_TIME_BLOCKS };

/* Not thread-safe: each worker has one, and they are merged. */
struct row_table {
	size_t slots; /* costs that each row keeps apart, such as those of several events */
	enum row_detail detail;
	struct interner keys;	       /* by row */
	ARRAY(struct row_costs) costs; /* by row, then slot */
	ARRAY(struct sums) sums;    /* with variance, which takes one slot: by row, then measure */
	struct sums matched;	    /* all samples that went into a row, each once */
	struct cost matched_broken; /* those of them whose stacks are broken */
	struct arena blocks;
};

void row_table_init(struct row_table *table, size_t slots, enum row_detail detail);
void row_table_deinit(struct row_table *table);

/* Zeros, with room for time blocks if the table keeps those. */
struct sums row_table_new_sums(struct row_table *table);

/* The row's index. It is made if there is none. */
uint32_t row_table_add(struct row_table *table, struct row_key key);

/* Adds each row of `from` to the row of at most `length` of its ids, from the `first`. */
void row_table_merge_part(struct row_table *into, const struct row_table *from, size_t first,
			  size_t length);

static inline void row_table_merge(struct row_table *into, const struct row_table *from)
{
	row_table_merge_part(into, from, 0, SIZE_MAX);
}

static inline size_t row_table_count(const struct row_table *table)
{
	return interner_count(&table->keys);
}

static inline struct row_key row_table_key(const struct row_table *table, size_t row)
{
	const struct interned *key = &table->keys.entries.items[row];

	return (struct row_key){ key->bytes, key->size / sizeof(uint32_t) };
}

/* By slot. */
static inline struct row_costs *row_table_costs(const struct row_table *table, size_t row)
{
	return &table->costs.items[row * table->slots];
}

/* Of a table with variance. Zeros for a row that it lacks, and `matched` for the empty key. */
const struct sums *row_table_sums(const struct row_table *table, struct row_key key,
				  enum row_measure measure);
