/* The records that a recording is made of. Constants newer than old kernel headers are here too. */
#pragma once

#include <linux/perf_event.h>

#include "base/cursor.h"

enum record_type {
	RECORD_KSYMBOL = 17,
	RECORD_CALLCHAIN_DEFERRED = 22,
	RECORD_LAST_FROM_KERNEL = 22,

	/* Made by perf itself. From here on there is no sample_id trailer. */
	RECORD_ATTR = 64,
	RECORD_EVENT_TYPE = 65,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE = 71,
	RECORD_THREAD_MAP = 73,
	RECORD_EVENT_UPDATE = 78,
	RECORD_TIME_CONV = 79,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
	RECORD_LAST_FROM_PERF = 86,

	RECORD_FIRST_FROM_SIMPLEPERF = 32768,
	RECORD_KERNEL_SYMBOL = 32769,
	RECORD_SPLIT = 32772,
	RECORD_SPLIT_END = 32773,
	RECORD_EVENT_ID = 32774,
	RECORD_TRACING_DATA_OF_SIMPLEPERF = 32777,
	RECORD_LAST_FROM_SIMPLEPERF = 32778,
};

enum {
	RECORD_HEADER_SIZE = 8,
	/* Only simpleperf's own records pass 64 KiB; kallsyms text is the largest of them. */
	RECORD_SIZE_LIMIT = 256 << 20,
	/* perf puts tracing data after its record, and old simpleperfs inside a larger one. */
	TRACING_DATA_HEADER_LIMIT = 16,

	MISC_FORK_IS_SYNTHESIZED = 1 << 13,
	MISC_MMAP_HAS_BUILD_ID = 1 << 14,
	MISC_SWITCH_IS_PREEMPTION = 1 << 14,
	MISC_BUILD_ID_HAS_SIZE = 1 << 15,
	MISC_LOST_TO_BPF_FILTER = 1 << 15,
};

struct record {
	uint32_t type;
	uint16_t misc;
	bool swap;
	size_t size;
	const uint8_t *bytes; /* header included */
};

/* The caller has RECORD_HEADER_SIZE bytes, and has yet to check the size. */
static inline struct record record_at(const uint8_t *bytes, bool swap)
{
	struct record record = { .type = load_u32(bytes, swap),
				 .misc = load_u16(bytes + 4, swap),
				 .swap = swap,
				 .size = load_u16(bytes + 6, swap),
				 .bytes = bytes };

	if (record.type >= RECORD_FIRST_FROM_SIMPLEPERF &&
	    record.type <= RECORD_LAST_FROM_SIMPLEPERF)
		record.size |= (size_t)record.misc << 16;
	return record;
}

/* Whether this can be a header at all, rather than text or garbage. An unknown type can. */
static inline bool record_is_plausible(const struct record *record)
{
	const uint32_t hiperf_callstack = UINT32_MAX / 2;

	return record->size >= RECORD_HEADER_SIZE && record->size <= RECORD_SIZE_LIMIT &&
	       record->type && (record->type <= UINT16_MAX || record->type == hiperf_callstack);
}

static inline bool record_type_is_known(uint32_t type)
{
	return (type && type <= RECORD_LAST_FROM_KERNEL) ||
	       (type >= RECORD_ATTR && type <= RECORD_LAST_FROM_PERF) ||
	       (type >= RECORD_FIRST_FROM_SIMPLEPERF && type <= RECORD_LAST_FROM_SIMPLEPERF);
}

static inline struct cursor record_body(const struct record *record)
{
	return cursor_over(record->bytes + RECORD_HEADER_SIZE, record->size - RECORD_HEADER_SIZE,
			   record->swap);
}

static inline unsigned record_cpu_mode(const struct record *record)
{
	return record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
}
