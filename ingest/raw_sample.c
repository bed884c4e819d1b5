#include "ingest/raw_sample.h"

#include "base/numbers.h"

enum {
	READ_HAS_LOST = 1 << 4,
	BRANCH_HAS_HW_INDEX = 1 << 17,
	BRANCH_HAS_COUNTERS = 1 << 19,
};

static inline struct words take_words(struct cursor *c, uint64_t count)
{
	const uint8_t *bytes = cursor_items(c, count, sizeof(uint64_t));
	return (struct words){ bytes, bytes ? count : 0 };
}

static size_t count_bits(uint64_t bits)
{
	return (size_t)__builtin_popcountll(bits);
}

static size_t time_words(uint64_t read_format)
{
	return count_bits(read_format &
			  (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
}

static size_t member_words(uint64_t read_format)
{
	return 1 + count_bits(read_format & (PERF_FORMAT_ID | READ_HAS_LOST));
}

static void decode_counters(struct cursor *c, uint64_t read_format, struct raw_sample *sample)
{
	if (!(read_format & PERF_FORMAT_GROUP)) {
		sample->counters =
			take_words(c, time_words(read_format) + member_words(read_format));
		return;
	}
	uint64_t members = cursor_u64(c);
	take_words(c, time_words(read_format));
	sample->counters =
		take_words(c, MIN(members, (uint64_t)UINT32_MAX) * member_words(read_format));
}

static void decode_branches(struct cursor *c, uint64_t branch_type, struct raw_sample *sample)
{
	uint64_t recorded = cursor_u64(c);
	uint64_t count = MIN(recorded, (uint64_t)UINT32_MAX);

	if (branch_type & BRANCH_HAS_HW_INDEX)
		cursor_u64(c);
	struct words entries = take_words(c, count * (BRANCH_ENTRY_SIZE / sizeof(uint64_t)));
	if (branch_type & BRANCH_HAS_COUNTERS)
		take_words(c, count);
	/* Any other branch stack is history, not a stack. */
	if (branch_type & PERF_SAMPLE_BRANCH_CALL_STACK)
		sample->call_branches = entries;
}

static void decode_user_state(struct cursor *c, const struct event *event,
			      struct raw_sample *sample)
{
	if (event->sample_type & PERF_SAMPLE_REGS_USER) {
		sample->register_abi = cursor_u64(c);
		if (sample->register_abi)
			sample->registers = take_words(c, count_bits(event->user_registers));
	}
	if (event->sample_type & PERF_SAMPLE_STACK_USER) {
		sample->stack_capacity = cursor_u64(c);
		sample->stack = cursor_bytes(c, sample->stack_capacity);
		uint64_t valid = sample->stack_capacity ? cursor_u64(c) : 0;
		sample->stack_size = MIN(valid, sample->stack_capacity);
	}
}

/* perf's BPF off-CPU program writes the real sample into the raw field of a bpf-output sample. */
static void override_from_bpf(struct cursor raw, struct raw_sample *sample)
{
	int32_t pid = (int32_t)cursor_u32(&raw);
	int32_t tid = (int32_t)cursor_u32(&raw);
	uint64_t weight = cursor_u64(&raw);
	struct words chain = take_words(&raw, cursor_u64(&raw));

	if (raw.failed)
		return;
	sample->pid = pid;
	sample->tid = tid;
	sample->weight = weight;
	sample->chain = chain;
}

static void decode_rare_fields(struct cursor *c, const struct event *event,
			       struct raw_sample *sample)
{
	if (event->sample_type & PERF_SAMPLE_RAW) {
		sample->raw_size = cursor_u32(c);
		sample->raw = cursor_bytes(c, sample->raw_size);
		if (event->is_wait && !event->is_derived)
			override_from_bpf(raw_sample_fields(sample), sample);
	}
	if (event->sample_type & PERF_SAMPLE_BRANCH_STACK)
		decode_branches(c, event->branch_sample_type, sample);
	decode_user_state(c, event, sample);
	/* The fields after these (weight, data source, cgroup...) say nothing about a stack. */
}

static inline uint64_t optional_u64(struct cursor *c, bool present, uint64_t otherwise)
{
	return present ? cursor_u64(c) : otherwise;
}

/* The caller has checked the record's size, so this cursor has no end for each read to check. */
__attribute__((always_inline)) static inline void
decode_fixed_fields(const uint8_t *bytes, bool swap, struct raw_sample *sample)
{
	const struct event *event = sample->event;
	const uint64_t fields = event->sample_type;
	struct cursor c = { .data = bytes, .size = SIZE_MAX, .swap = swap };

	optional_u64(&c, fields & PERF_SAMPLE_IDENTIFIER, 0);
	sample->ip = optional_u64(&c, fields & PERF_SAMPLE_IP, 0);
	sample->pid = fields & PERF_SAMPLE_TID ? (int32_t)cursor_u32(&c) : ID_UNKNOWN;
	sample->tid = fields & PERF_SAMPLE_TID ? (int32_t)cursor_u32(&c) : ID_UNKNOWN;
	sample->time = optional_u64(&c, fields & PERF_SAMPLE_TIME, 0);
	optional_u64(&c, fields & PERF_SAMPLE_ADDR, 0);
	optional_u64(&c, fields & PERF_SAMPLE_ID, 0);
	optional_u64(&c, fields & PERF_SAMPLE_STREAM_ID, 0);
	sample->cpu = fields & PERF_SAMPLE_CPU ? (int32_t)cursor_u32(&c) : CPU_UNKNOWN;
	cursor_skip(&c, fields & PERF_SAMPLE_CPU ? sizeof(uint32_t) : 0);
	sample->weight = optional_u64(&c, fields & PERF_SAMPLE_PERIOD,
				      event->uses_frequency ? 1 : event->period_or_frequency);
}

/* Apart, so that the common layout is decoded in a few registers. */
__attribute__((noinline)) static bool decode_uncommon_tail(const struct record *record,
							   struct raw_sample *sample)
{
	const struct event *event = sample->event;
	struct cursor c = record_body(record);

	cursor_skip(&c, event->fixed_size);
	if (event->sample_type & PERF_SAMPLE_READ)
		decode_counters(&c, event->read_format, sample);
	sample->chain =
		take_words(&c, optional_u64(&c, event->sample_type & PERF_SAMPLE_CALLCHAIN, 0));
	decode_rare_fields(&c, event, sample);
	return !c.failed;
}

bool raw_sample_decode(const struct event *event, const struct record *record,
		       struct raw_sample *sample)
{
	const uint64_t rare = PERF_SAMPLE_READ | PERF_SAMPLE_RAW | PERF_SAMPLE_BRANCH_STACK |
			      PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	const struct words none = { 0 };
	uint64_t fields = event->sample_type;
	struct cursor c = record_body(record);

	sample->event = event;
	sample->cpu_mode = (uint8_t)record_cpu_mode(record);
	sample->swap = record->swap;
	sample->counters = none;
	sample->deferred_chain = none;
	sample->call_branches = none;
	sample->registers = none;
	sample->stack_size = sample->stack_capacity = 0;

	const uint8_t *fixed = cursor_bytes(&c, event->fixed_size);
	if (!fixed)
		return false;
	sample->fixed_fields = fixed;
	/* With a constant for the byte order, the code is half as long. */
	if (record->swap)
		decode_fixed_fields(fixed, true, sample);
	else
		decode_fixed_fields(fixed, false, sample);
	if (fields & rare)
		return decode_uncommon_tail(record, sample);
	sample->chain = fields & PERF_SAMPLE_CALLCHAIN ? take_words(&c, cursor_u64(&c)) : none;
	return !c.failed;
}

uint64_t raw_sample_data_address(const struct raw_sample *sample)
{
	const uint64_t before =
		PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
	uint64_t fields = sample->event->sample_type;

	/* The record of a group's member is its leader's, which may have another layout. */
	if (!(fields & PERF_SAMPLE_ADDR) || !sample->fixed_fields ||
	    sample->event->weighs_by_counter)
		return 0;
	return load_u64(sample->fixed_fields + count_bits(fields & before) * sizeof(uint64_t),
			sample->swap);
}

size_t raw_sample_counter_count(const struct raw_sample *sample)
{
	uint64_t format = sample->event->read_format;
	if (format & PERF_FORMAT_GROUP)
		return sample->counters.count / member_words(format);
	return sample->counters.count ? 1 : 0;
}

void raw_sample_counter(const struct raw_sample *sample, size_t member, uint64_t *total,
			uint64_t *id)
{
	uint64_t format = sample->event->read_format;
	size_t first = member * member_words(format);
	size_t id_at = first + 1 + (format & PERF_FORMAT_GROUP ? 0 : time_words(format));

	*total = words_at(sample->counters, first, sample->swap);
	*id = format & PERF_FORMAT_ID ? words_at(sample->counters, id_at, sample->swap) : 0;
}

bool raw_sample_awaits_chain(const struct raw_sample *sample, uint64_t *cookie)
{
	struct words chain = sample->chain;

	if (chain.count < 2 ||
	    words_at(chain, chain.count - 2, sample->swap) != CONTEXT_USER_DEFERRED)
		return false;
	*cookie = words_at(chain, chain.count - 1, sample->swap);
	return true;
}
