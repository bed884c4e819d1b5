/* Every sample that a page is made of, in 20 bytes, and its stack in a stack table. */
#pragma once

#include <pthread.h>

#include "base/interner.h"
#include "profile/stack_table.h"

#define TASK_UNKNOWN ((struct task_id){ .id = -1 })

/* What the page can select a sample by, besides its stack and its time. */
struct flame_origin {
	const char *group;  /* the name of a thread, process or layer; it lives in a frame table */
	struct task_id pid; /* both are TASK_UNKNOWN unless threads are told apart by id */
	struct task_id tid;
	uint32_t run;
	uint32_t is_wait;
};

/* A sample, less its stack and origin. */
struct flame_event {
	uint64_t time;
	uint64_t length; /* of a wait; 0 for what has no extent in time */
	uint64_t samples;
	uint64_t weight;
	__uint128_t squares; /* of their weights */
};

enum { LOG_BLOCK_SAMPLES = 4096 };
#define LOG_UNUSUAL (1U << 31)

struct __attribute__((packed, aligned(4))) logged_sample {
	uint64_t time;
	uint32_t stack;
	uint32_t origin;
	uint32_t weight; /* or LOG_UNUSUAL and an index, unless it is one light sample of no length
			  */
};

struct log_block {
	size_t count;
	struct logged_sample samples[LOG_BLOCK_SAMPLES];
};

/* Nothing in it is in any particular order. */
struct sample_log {
	struct stack_table *stacks;
	stack_rows rows; /* once it is closed: one for each stack, whose `samples` counts logged
			    ones */
	pthread_mutex_t lock;
	struct interner origins;
	ARRAY(struct log_block *) blocks;
	ARRAY(struct flame_event) unusual;
};

struct sample_log *sample_log_create(void);
/* After its last writer is destroyed. */
void sample_log_close(struct sample_log *log);
void sample_log_destroy(struct sample_log *log);

static inline const struct flame_origin *sample_log_origin(const struct sample_log *log, size_t id)
{
	return log->origins.entries.items[id].bytes;
}

static inline struct flame_event sample_log_event(const struct sample_log *log,
						  const struct logged_sample *sample)
{
	if (sample->weight & LOG_UNUSUAL)
		return log->unusual.items[sample->weight - LOG_UNUSUAL];
	return (struct flame_event){ .time = sample->time,
				     .samples = 1,
				     .weight = sample->weight,
				     .squares = (__uint128_t)sample->weight * sample->weight };
}

/* One worker's way into the log. */
struct log_writer;

struct log_writer *log_writer_create(struct sample_log *log);
/* What it has added is whole from here on. */
void log_writer_destroy(struct log_writer *writer);
void log_writer_add(struct log_writer *writer, const struct sample *sample,
		    const struct flame_origin *origin);
