/* What the reader and python/perfsift/simpleperf/_native.py exchange. Change both together. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Borrowed from the reader until its next call. A list of texts has a NUL after each. */
struct simpleperf_bytes {
	const void *data;
	size_t size;
};

/* What a file says about itself. The first five are lists of texts. */
struct simpleperf_description {
	struct simpleperf_bytes machine; /* the architecture and the clock */
	struct simpleperf_bytes command;
	struct simpleperf_bytes meta_info; /* a key and a value for each */
	struct simpleperf_bytes events;	   /* a name and a tracepoint's format for each */
	struct simpleperf_bytes build_ids; /* a path and hex digits for each */
	uint64_t tsc_shift;
	uint64_t tsc_mult;
	uint64_t tsc_zero;
	bool traces_off_cpu;
	bool is_swapped; /* tracing data is not in this machine's byte order */
};

enum simpleperf_off_cpu_mode { MODE_MIXED, MODE_ON_OFF_CPU, MODE_ON_CPU, MODE_OFF_CPU };

struct simpleperf_options {
	const char *symfs; /* these two may be NULL */
	const char *kallsyms;
	const char *const *proguard_paths;
	size_t proguard_count;
	uint32_t off_cpu_mode; /* counts only if the file traces_off_cpu */
	bool shows_art_frames;
	bool merges_java_methods;
	bool removes_synthesized;
	bool names_unknown_addresses;
	bool demangles;
};

struct simpleperf_sample {
	uint64_t ip;
	uint64_t time;
	uint64_t period;
	uint64_t addr;
	uint64_t version; /* of the process model */
	uint32_t pid;
	uint32_t tid;
	uint32_t cpu;
	uint32_t in_kernel;
	uint32_t thread_name; /* ids of texts */
	uint32_t process_name;
	uint32_t event;
	uint32_t leaf;	  /* the id of a frame */
	uint32_t callers; /* the id of a chain */
	/* In the batch's payload: its counters, and then its tracing data. */
	uint32_t payload_offset;
	uint32_t counter_count;
	uint32_t tracing_size;
};

struct simpleperf_counter {
	uint64_t event;
	uint64_t id;
	uint64_t count;
};

struct simpleperf_mapping {
	uint64_t start;
	uint64_t end;
	uint64_t pgoff;
};

/* The fields have one width, so that Python can take a whole array apart by slicing. */
struct simpleperf_frame {
	uint64_t ip;
	uint64_t dso_name; /* the id of a text, as is symbol_name */
	uint64_t vaddr_in_file;
	uint64_t symbol_name;
	uint64_t symbol_addr;
	uint64_t symbol_len;
	uint64_t mapping; /* an id */
};

/* Its own frames, and then the outermost callers of an earlier chain. Chain 0 has no frames. */
struct simpleperf_chain {
	uint32_t trunk;
	uint32_t shared;
	uint32_t end; /* of its own frames, which start where those of the chain before it end */
};

/* What is new since the batch before. Ids count from 0, and those of chains from 1. */
struct simpleperf_batch {
	size_t sample_count; /* 0 at the end */
	struct simpleperf_bytes texts;
	struct simpleperf_bytes mappings;
	struct simpleperf_bytes frames;
	struct simpleperf_bytes chain_frames; /* 32-bit frame ids, nearest caller first */
	struct simpleperf_bytes chains;
	struct simpleperf_bytes payload;
};
