/* Which code was at each address at each time. Build, freeze, then query from any thread. */
#pragma once

#include "base/array.h"
#include "symbolize/runtime/runtime.h"

/* From `time` on, [start, end) holds this code. */
struct code_change {
	uint64_t time;
	uint64_t start;
	uint64_t end;
	const char *name;			   /* borrowed; NULL when the code has left */
	const struct jit_unwind_data *unwind_data; /* borrowed, or NULL */
	uint64_t record;			   /* as in struct jit_code */
	uint32_t order;				   /* set by code_history_add */
};

/* Keeps every index of the tree within 32 bits. */
enum { CODE_HISTORY_MAX_CHANGES = 1 << 25 };

/* A zeroed history is empty. */
struct code_history {
	ARRAY(struct code_change) changes; /* by time, once frozen */
	ARRAY(uint64_t) edges;		   /* every start and end, sorted */
	uint32_t *node_starts;		   /* where each node's list begins in node_changes */
	uint32_t *node_changes;
};

void code_history_deinit(struct code_history *history);

/* In any order of time. Of two changes at one time, the one added later wins. */
void code_history_add(struct code_history *history, struct code_change change);
void code_history_freeze(struct code_history *history);

struct jit_code code_history_find(const struct code_history *history, uint64_t address,
				  uint64_t time);
