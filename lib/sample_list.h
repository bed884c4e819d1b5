/* A report that prints nothing, and keeps every sample that its query selects. */
#pragma once

#include "profile/stack_table.h"
#include "reports/report.h"

struct listed_sample {
	uint64_t time;
	uint64_t ordinal;
	uint64_t weight;
	uint64_t count;
	const struct stack *stack;
	int32_t pid;
	int32_t tid;
	int32_t cpu;
	uint32_t run;
	uint32_t event; /* these three are label frames */
	uint32_t thread;
	uint32_t process;
	bool is_wait;
	bool is_broken;
};

typedef ARRAY(struct listed_sample) listed_samples;

struct sample_list {
	struct report report;
	struct stack_table *stacks;
	ARRAY(uint32_t) event_labels; /* of the profile that is being read */
	listed_samples samples;	      /* by run and time, once it is concluded */
};

struct sample_list *sample_list_create(void);
