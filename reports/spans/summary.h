/* Ranges with their costs, summed up by name. */
#pragma once

#include "reports/spans/thread_states.h"

struct span {
	const char *name;
	uint32_t name_id;
	uint32_t source; /* index among the result's windows */
	uint64_t owner;
	struct time_range time;
	uint64_t duration;
	struct cost cost;
	enum pace pace;
	bool has_states;
	struct state_times states; /* of the thread that ends it */
	uint64_t ending_thread;	   /* as an owner, or 0 */
};

typedef ARRAY(struct span) span_list;

struct quantile {
	const char *key;
	unsigned percent;
};

enum { QUANTILE_COUNT = 4 };
extern const struct quantile span_quantiles[QUANTILE_COUNT];

/* Quantiles are by nearest rank, so each is the value of some range. */
struct span_group {
	const char *name;
	uint32_t name_id;
	uint64_t count;
	struct cost cost;
	uint64_t durations[QUANTILE_COUNT];
	uint64_t weights[QUANTILE_COUNT];
};

typedef ARRAY(struct span_group) group_list;

/* By weight and then name. Leaves the spans sorted, the slowest first. */
group_list spans_summarize(span_list *spans);

/* Pointers to them, by recording and start. The caller frees the array. */
const struct span **spans_in_order(const span_list *spans);
