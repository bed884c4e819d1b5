/*
 * Reads simpleperf's protobuf trace. Names come last in it and samples in no order, so it is held
 * in memory, with each distinct stack once.
 */
#pragma once

#include "base/interner.h"
#include "base/map.h"
#include "base/warnings.h"
#include "ingest/input.h"

#define TRACE_MAGIC "SIMPLEPERF"

enum trace_execution { TRACE_NATIVE, TRACE_INTERPRETED, TRACE_JIT, TRACE_ART };

struct trace_location {
	uint32_t binary_id;
	uint32_t symbol;    /* an index among the binary's, or beyond them when unknown */
	uint64_t execution; /* wide, so that the struct has no padding to hash */
	uint64_t vaddr;	    /* 0 unless the trace keeps_detail */
};

/* The `event` of entries that are not samples, but say that a thread left or got a CPU. */
#define TRACE_SWITCH_OUT (UINT32_MAX - 1)
#define TRACE_SWITCH_IN UINT32_MAX

struct trace_entry {
	uint64_t time;
	uint64_t ordinal;
	uint64_t weight;
	int32_t tid;
	uint32_t event;
	uint32_t stack;
	uint8_t gaps; /* of a wait */
};

struct trace_binary {
	const char *path;
	string_list symbols;
	string_list demangled_symbols; /* by the recorder; empty unless the trace keeps_detail */
};

struct trace_thread {
	int32_t pid;
	const char *name;
};

struct trace {
	bool keeps_detail; /* set before reading */
	ARRAY(struct trace_entry) entries;
	struct interner locations; /* of struct trace_location */
	struct interner stacks;	   /* of location ids, leaf first */
	ARRAY(struct trace_binary) binaries;
	struct map binary_by_id; /* index plus one */
	ARRAY(struct trace_thread) threads;
	struct map thread_by_tid; /* likewise */

	string_list events;
	const char *app;
	const char *sdk;
	bool traces_off_cpu;
	uint64_t lost;

	uint64_t malformed; /* records */
	bool is_cut;
	bool has_trailing_bytes;
	uint64_t whole_bytes; /* up to the end of the last whole record */
	struct arena strings;
};

/*
 * Start with a zeroed trace, and deinit it also after a failure. Damage is recorded, not an error.
 */
bool trace_read(struct trace *trace, struct input *input, struct error *err);
void trace_deinit(struct trace *trace);
void trace_warn_of_damage(const struct trace *trace, struct warnings *warnings);

/* Both give NULL for what the trace does not describe. */
const struct trace_binary *trace_find_binary(const struct trace *trace, uint32_t id);
const struct trace_thread *trace_find_thread(const struct trace *trace, int32_t tid);
