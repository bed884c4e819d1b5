/* The projection of the reports that need whole stacks, with the thread that each ran on. */
#pragma once

#include "query/paths.h"
#include "reports/report.h"

/* Stands behind a stack's frames, as further ids of its path. */
struct stack_origin {
	uint32_t thread; /* the two names, as frames */
	uint32_t process;
	int32_t pid;
	int32_t tid;
	uint32_t is_wait;
};

struct logged_stack {
	const uint32_t *frames; /* leaf first */
	size_t depth;
	struct stack_origin origin;
	struct cost cost;
};

/* A sample. */
struct timed_sample {
	uint64_t time;
	uint64_t ordinal;
	uint64_t weight;
	uint32_t stack;
	uint32_t source;
};

struct stack_log {
	struct paths stacks;
	ARRAY(struct timed_sample) samples; /* in no order */
};

/* A report begins with this. */
struct stack_report {
	struct report report;
	bool keeps_samples;
	bool needs_times;

	struct stack_log log;
	uint32_t source_count;
	bool lacks_times; /* some source does */
	const char *arch; /* of the first source that says; or NULL */
	const char *device;
	const char *command_line;
};

/* Zeroed, and `size` bytes long. */
void *stack_report_create(size_t size, const struct report_ops *ops);
/* For its ops. */
void stack_report_deinit(struct report *report);

struct logged_stack stack_log_get(const struct stack_log *log, size_t index);
/* Each frame's place in an order by names, which is the same in every run. The caller frees it. */
uint32_t *stack_report_rank_frames(const struct stack_report *self);
/* The recording's file name, or how many there are. The caller frees it. */
char *stack_report_subject(const struct stack_report *self);
