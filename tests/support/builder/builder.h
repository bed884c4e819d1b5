/* The state of a recording being written, and the parts that write it. mkrec.c has the language. */
#pragma once

#include "base/build_id.h"
#include "base/interner.h"
#include "tests/support/builder/bytes.h"
#include "tests/support/builder/line.h"
#include "tests/support/builder/stream.h"

enum { FEATURE_COUNT = 256, FUNCTION_SIZE = 0x100 };
enum { MODE_KERNEL = 1, MODE_USER = 2 };

/* The bits of an attr's sample_type. */
enum field {
	FIELD_IP = 1 << 0,
	FIELD_TID = 1 << 1,
	FIELD_TIME = 1 << 2,
	FIELD_ADDR = 1 << 3,
	FIELD_READ = 1 << 4,
	FIELD_CALLCHAIN = 1 << 5,
	FIELD_ID = 1 << 6,
	FIELD_CPU = 1 << 7,
	FIELD_PERIOD = 1 << 8,
	FIELD_STREAM_ID = 1 << 9,
	FIELD_RAW = 1 << 10,
	FIELD_BRANCHES = 1 << 11,
	FIELD_REGS = 1 << 12,
	FIELD_STACK = 1 << 13,
	FIELD_WEIGHT = 1 << 14,
	FIELD_DATA_SRC = 1 << 15,
	FIELD_IDENTIFIER = 1 << 16,
	FIELD_TRANSACTION = 1 << 17,
	FIELD_INTR_REGS = 1 << 18,
	FIELD_PHYS_ADDR = 1 << 19,
	FIELD_AUX = 1 << 20,
	FIELD_CGROUP = 1 << 21,
	FIELD_DATA_PAGE_SIZE = 1 << 22,
	FIELD_CODE_PAGE_SIZE = 1 << 23,
	FIELD_WEIGHT_STRUCT = 1 << 24,
};

enum { READ_ENABLED = 1, READ_RUNNING = 2, READ_ID = 4, READ_GROUP = 8, READ_LOST = 16 };
enum { BRANCH_HW_INDEX = 1 << 17, BRANCH_COUNTERS = 1 << 19 };
enum { FLAG_FREQ = 1 << 10, FLAG_SAMPLE_ID_ALL = 1 << 18 };

struct tracepoint_field {
	const char *name;
	char kind; /* u, s or p */
	size_t size;
};

struct event {
	const char *name;
	uint64_t type, config, period_or_freq;
	uint64_t fields, flags, read_format, branch_type, regs_mask, intr_regs_mask;
	uint64_t clock_id, max_stack;
	ARRAY(uint64_t) ids;
	ARRAY(struct tracepoint_field) format;
};

/* The first five are simpleperf's dso types. */
enum binary_kind { KIND_KERNEL, KIND_MODULE, KIND_ELF, KIND_DEX, KIND_MAP, KIND_JIT };

/* Its code is at `offset` in the file, `vaddr` in its symbols, and `base` when it runs. */
struct binary {
	const char *path;
	enum binary_kind kind;
	uint64_t base, size, offset, vaddr;
	struct build_id build_id;
	bool missing;
	string_list functions;
};

/* Whose record it is. */
struct origin {
	uint32_t pid, tid, cpu;
	size_t event;
	uint64_t id, time;
};

struct settings {
	const char *output, *symfs, *arch, *names;
	bool pipe, threads, killed, simpleperf, old_file_feature;
	uint64_t word_bits, attr_size, stated_attr_size;
	struct stream_settings stream;
};

struct builder {
	struct settings settings;
	struct arena strings;
	ARRAY(struct event) events;
	ARRAY(struct binary) binaries;
	struct interner labels;
	ARRAY(uint64_t) label_addresses;
	struct bytes meta_info;
	struct bytes features[FEATURE_COUNT]; /* empty: absent */

	struct origin defaults; /* its time is the last record's */
	uint64_t step;
	bool plain; /* this and the next are the current line's */
	uint64_t split;

	bool started;
	struct stream stream;
	uint64_t data_offset;
};

/* builder.c: what the verbs share. */
void builder_deinit(struct builder *b);
struct bytes builder_bytes(const struct builder *b);
/* The defaults, overridden by the line. */
struct origin builder_origin(const struct builder *b, struct line *line);
/* The same for a new record, which moves the clock. */
struct origin builder_next_origin(struct builder *b, struct line *line);
/* Adds the header to a body, and writes the record. */
void builder_emit(struct builder *b, uint32_t type, uint16_t misc, const struct bytes *body);
void put_data(const struct builder *b, const struct line *line, struct bytes *to, const char *item);

/* events.c */
void declare_event(struct builder *b, struct line *line);
size_t find_event(const struct builder *b, const struct line *line, const char *name);
void put_attr(const struct builder *b, struct bytes *to, const struct event *event);
void put_ids(struct bytes *to, const struct event *event);

/* tracepoints.c */
void declare_format(struct builder *b, struct line *line, struct event *event);
void put_tracepoint_values(struct line *line, const struct event *event, struct bytes *to);
void add_tracing_data(struct builder *b);

/* binaries.c */
void declare_binary(struct builder *b, struct line *line);
/* NULL if it is not declared. */
const struct binary *find_binary(const struct builder *b, const char *path);
uint64_t parse_address(const struct builder *b, const struct line *line, const char *text);
struct build_id parse_build_id(const struct line *line, const char *text);
bool is_kernel_address(const struct builder *b, uint64_t address);
bool is_kernel_binary(const struct binary *binary);
/* From the start of the binary's code. */
uint64_t function_offset(size_t index);
void append_kallsyms(struct buffer *text, const struct binary *binary);

/* sample.c */
void write_sample(struct builder *b, struct line *line);

/* records.c */
void write_deferred(struct builder *b, struct line *line);
void write_mmap(struct builder *b, struct line *line);
void write_comm(struct builder *b, struct line *line);
void write_fork(struct builder *b, struct line *line);
void write_exit(struct builder *b, struct line *line);
void write_switch(struct builder *b, struct line *line);
void write_lost(struct builder *b, struct line *line);
void write_lost_samples(struct builder *b, struct line *line);
void write_ksymbol(struct builder *b, struct line *line);
void write_round(struct builder *b, struct line *line);
void write_any_record(struct builder *b, struct line *line);

/* simpleperf.c */
void declare_meta(struct builder *b, struct line *line);
void write_kallsyms(struct builder *b, struct line *line);
void write_event_id(struct builder *b, struct line *line);
void add_simpleperf_features(struct builder *b);

/* features.c. In a pipe, a feature is written as a record at once. */
void add_feature(struct builder *b, size_t number, const struct bytes *payload);
void add_standard_features(struct builder *b);
void declare_feature(struct builder *b, struct line *line);
void declare_build_id(struct builder *b, struct line *line);

/* container.c. Starting twice does no harm. */
void container_start(struct builder *b);
void container_switch_stream(struct builder *b, struct line *line);
void container_finish(struct builder *b);

/* symfs.c */
void symfs_write(const struct builder *b);
