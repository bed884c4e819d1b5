/* All samples of a recording as columns over a stack table, in chunks that know their times. */
#pragma once

#include "profile/profile.h"
#include "profile/sources/stack_sum.h"
#include "profile/stack_table.h"
#include "symbolize/symbol_hits.h"

enum { CHUNK_ROWS = 4096 };

/* A thread under one name. */
struct column_task {
	int32_t pid;
	int32_t tid;
	uint32_t process_generation;
	uint32_t thread_generation;
	uint32_t thread;
	uint32_t process;
};

/* What samples must share, beside their stack, to be counted as one total. */
struct sample_kind {
	uint32_t event : 22;
	uint32_t truncation : 8;
	uint32_t has_inlined : 1;
	uint32_t is_wait : 1;
};

struct column_chunk {
	size_t count;
	struct time_range times; /* up to the ends of its waits */
	bool has_singles;	 /* rows that are no part of their stack's total */
	ARRAY(struct column_task) tasks;
	struct wait *waits; /* a further column; NULL if no row is a wait */

	uint64_t time[CHUNK_ROWS];
	uint64_t ordinal[CHUNK_ROWS];
	uint64_t weight[CHUNK_ROWS];
	uint32_t stack[CHUNK_ROWS];
	int32_t cpu[CHUNK_ROWS];
	struct sample_kind kind[CHUNK_ROWS];
	uint16_t task[CHUNK_ROWS];
	bool is_single[CHUNK_ROWS];
};

struct sample_columns {
	ARRAY(struct column_chunk *) chunks; /* by their last times */
	uint64_t rows;
	bool has_several_events;
	struct symbol_hits hits; /* of all rows */

	struct stack_table *table;
	/* These three are by stack id. A stack's total has the kind of its first row. */
	ARRAY(const struct stack *) stacks;
	struct stack_sum *totals;
	struct sample_kind *kinds;
};

/* Reads an indexed recording. NULL on failure. */
struct sample_columns *sample_columns_load(struct profile *recording, unsigned workers,
					   struct error *err);
/* Accepts NULL. */
void sample_columns_destroy(struct sample_columns *columns);
