/* One thread's strings, frames and stacks, as the Firefox Profiler's Gecko format has them. */
#pragma once

#include "base/prefix_table.h"
#include "reports/shared/stack_report.h"

/* Those of simpleperf, in its order. */
enum gecko_category {
	GECKO_USER,
	GECKO_KERNEL,
	GECKO_NATIVE,
	GECKO_DEX,
	GECKO_OAT,
	GECKO_OFF_CPU,
	GECKO_OTHER,
	GECKO_JIT,
	GECKO_CATEGORY_COUNT
};

struct gecko_frame {
	uint32_t location; /* a string */
	enum gecko_category category;
};

/* Start with { source }. */
struct gecko_tables {
	const struct stack_report *source;
	struct interner strings;
	ARRAY(struct gecko_frame) frames;
	struct map frame_plus_one; /* by function and category */
	struct prefix_table stacks;
	struct map node_by_stack;
};

void gecko_tables_deinit(struct gecko_tables *tables);

/* The row in the stack table of a sample's stack. */
uint32_t gecko_tables_stack(struct gecko_tables *tables, const struct timed_sample *sample);
/* Into the open thread. */
void gecko_tables_write(const struct gecko_tables *tables, struct json *json);

void gecko_write_categories(struct json *json);
/* The columns end with NULL. Rows follow, each an array. */
void gecko_begin_table(struct json *json, const char *key, const char *const *columns);
void gecko_end_table(struct json *json);
