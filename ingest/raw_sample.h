/* One sample as recorded: addresses, not names. Its parts point into the record, unaligned. */
#pragma once

#include "ingest/events.h"

#define CONTEXT_USER_DEFERRED ((uint64_t)-640)

enum { BRANCH_ENTRY_SIZE = 24, CPU_UNKNOWN = -1, ID_UNKNOWN = -1 };

/* u64 values in the recording's byte order. */
struct words {
	const uint8_t *bytes;
	size_t count;
};

struct raw_sample {
	const struct event *event;
	uint64_t version; /* at which to ask the process model */
	uint64_t ordinal; /* how many sample records precede it in the recording */
	uint64_t time;
	uint64_t weight;
	uint64_t ip;
	const uint8_t *fixed_fields; /* for those that are not decoded */
	int32_t pid;
	int32_t tid;
	int32_t cpu;
	uint8_t cpu_mode;
	bool swap;

	struct words counters;	     /* a PERF_SAMPLE_READ, for the scanner */
	struct words chain;	     /* with its context markers */
	struct words deferred_chain; /* user addresses that arrived later */
	struct words call_branches;  /* an LBR call stack: from, to and flags of each call */

	const uint8_t *raw; /* a tracepoint's fields; set only if the event has PERF_SAMPLE_RAW */
	size_t raw_size;
	const struct joined_wait *wait; /* this and the next are set only for an event of waits */
	const uint8_t *waker_record;

	uint64_t register_abi;
	struct words registers;
	const uint8_t *stack;
	size_t stack_size;     /* valid bytes */
	size_t stack_capacity; /* recorded bytes */
};

static inline uint64_t words_at(struct words words, size_t index, bool swap)
{
	return load_u64(words.bytes + index * sizeof(uint64_t), swap);
}

/* After skid into the kernel, a sample in user mode may have a kernel address, or 0 to hide it. */
static inline bool raw_sample_is_in_user_code(const struct raw_sample *sample)
{
	return sample->cpu_mode == PERF_RECORD_MISC_USER && (int64_t)sample->ip > 0;
}

static inline struct cursor raw_sample_fields(const struct raw_sample *sample)
{
	return cursor_over(sample->raw, sample->raw_size, sample->swap);
}

/* Fills all but version and ordinal. False when the record is too short for its event's layout. */
bool raw_sample_decode(const struct event *event, const struct record *record,
		       struct raw_sample *sample);

/* PERF_SAMPLE_ADDR, such as the address of a page fault; 0 if it was not recorded. */
uint64_t raw_sample_data_address(const struct raw_sample *sample);

/* The running total and id of each member of a PERF_SAMPLE_READ. An id is 0 when not recorded. */
size_t raw_sample_counter_count(const struct raw_sample *sample);
void raw_sample_counter(const struct raw_sample *sample, size_t member, uint64_t *total,
			uint64_t *id);

/* Whether the user part of the chain comes in a later record, and that record's cookie. */
bool raw_sample_awaits_chain(const struct raw_sample *sample, uint64_t *cookie);
