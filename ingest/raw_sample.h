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
	const uint8_t *record; /* for the fields that are not decoded */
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

/* For a field that is absent this loads the header, which spares a branch. */
static inline uint64_t field_or(const uint8_t *record, size_t offset, bool swap, uint64_t otherwise)
{
	uint64_t value = load_u64(record + offset, swap);

	return offset ? value : otherwise;
}

/* For raw_sample_decode: what follows the fields of fixed size, unless that is just a chain. */
bool raw_sample_decode_uncommon(struct raw_sample *sample, size_t record_size);

/* Fills all but version and ordinal. False when the record is too short for its event's layout. */
__attribute__((always_inline)) static inline bool
raw_sample_decode(const struct event *event, const struct record *record, struct raw_sample *sample)
{
	const uint64_t variable = PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_RAW |
				  PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_REGS_USER |
				  PERF_SAMPLE_STACK_USER;
	const struct sample_layout *at = &event->layout;
	const uint8_t *bytes = record->bytes;
	const bool swap = record->swap;

	if (record->size < at->end)
		return false;
	sample->event = event;
	sample->record = bytes;
	sample->cpu_mode = (uint8_t)record_cpu_mode(record);
	sample->swap = swap;
	sample->ip = field_or(bytes, at->ip, swap, 0);
	sample->time = field_or(bytes, at->time, swap, 0);
	sample->weight = field_or(bytes, at->period, swap,
				  event->uses_frequency ? 1 : event->period_or_frequency);
	sample->pid = at->pid ? (int32_t)load_u32(bytes + at->pid, swap) : ID_UNKNOWN;
	sample->tid = at->pid ? (int32_t)load_u32(bytes + at->pid + 4, swap) : ID_UNKNOWN;
	sample->cpu = at->cpu ? (int32_t)load_u32(bytes + at->cpu, swap) : CPU_UNKNOWN;
	sample->counters = sample->deferred_chain = sample->call_branches = sample->registers =
		(struct words){ 0 };
	sample->stack_size = sample->stack_capacity = 0;

	size_t words_left = (record->size - at->end) / sizeof(uint64_t);
	if ((event->sample_type & variable) != PERF_SAMPLE_CALLCHAIN || !words_left)
		return raw_sample_decode_uncommon(sample, record->size);

	uint64_t count = load_u64(bytes + at->end, swap);
	sample->chain =
		(struct words){ bytes + at->end + sizeof(count), count < words_left ? count : 0 };
	return count < words_left;
}

/* PERF_SAMPLE_ADDR, such as the address of a page fault; 0 if it was not recorded. */
uint64_t raw_sample_data_address(const struct raw_sample *sample);

/* The running total and id of each member of a PERF_SAMPLE_READ. An id is 0 when not recorded. */
size_t raw_sample_counter_count(const struct raw_sample *sample);
void raw_sample_counter(const struct raw_sample *sample, size_t member, uint64_t *total,
			uint64_t *id);

/* Whether the user part of the chain comes in a later record, and that record's cookie. */
bool raw_sample_awaits_chain(const struct raw_sample *sample, uint64_t *cookie);
