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

bool raw_sample_decode_uncommon(struct raw_sample *sample, size_t record_size)
{
	const struct event *event = sample->event;
	struct cursor c = cursor_over(sample->record, record_size, sample->swap);

	cursor_skip(&c, event->layout.end);
	if (event->sample_type & PERF_SAMPLE_READ)
		decode_counters(&c, event->read_format, sample);
	sample->chain =
		take_words(&c, event->sample_type & PERF_SAMPLE_CALLCHAIN ? cursor_u64(&c) : 0);
	decode_rare_fields(&c, event, sample);
	return !c.failed;
}

uint64_t raw_sample_data_address(const struct raw_sample *sample)
{
	size_t offset = sample->event->layout.address;

	/* The record of a group's member is its leader's, which may have another layout. */
	if (!offset || !sample->record || sample->event->weighs_by_counter)
		return 0;
	return load_u64(sample->record + offset, sample->swap);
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
