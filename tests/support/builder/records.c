/* The records that stand between samples. */
#include "tests/support/builder/builder.h"

enum record_type {
	RECORD_MMAP = 1,
	RECORD_LOST = 2,
	RECORD_COMM = 3,
	RECORD_EXIT = 4,
	RECORD_FORK = 7,
	RECORD_MMAP2 = 10,
	RECORD_LOST_SAMPLES = 13,
	RECORD_SWITCH = 14,
	RECORD_SWITCH_CPU_WIDE = 15,
	RECORD_KSYMBOL = 17,
	RECORD_CALLCHAIN_DEFERRED = 22,
	RECORD_FINISHED_ROUND = 68,
};

enum { MISC_EXEC = 0x2000, MISC_OUT = 0x2000, MISC_PREEMPT = 0x4000, MISC_BUILD_ID = 0x4000 };
enum { PROT_R = 1, PROT_RX = 5, PROT_JIT = 0x4000, MAPPED_PRIVATELY = 2 };

struct record {
	struct origin origin;
	struct bytes body;
};

struct mapping {
	const char *name;
	uint64_t start, size, pgoff, prot;
	bool in_kernel;
};

static struct record begin(struct builder *b, struct line *line)
{
	return (struct record){ builder_next_origin(b, line), builder_bytes(b) };
}

static void put_pid_and_tid(struct record *r)
{
	put_u32(&r->body, r->origin.pid);
	put_u32(&r->body, r->origin.tid);
}

static void put_trailer(struct record *r, uint64_t fields)
{
	if (fields & FIELD_TID)
		put_pid_and_tid(r);
	if (fields & FIELD_TIME)
		put_u64(&r->body, r->origin.time);
	if (fields & FIELD_ID)
		put_u64(&r->body, r->origin.id);
	if (fields & FIELD_STREAM_ID)
		put_u64(&r->body, r->origin.id);
	if (fields & FIELD_CPU) {
		put_u32(&r->body, r->origin.cpu);
		put_u32(&r->body, 0);
	}
	if (fields & FIELD_IDENTIFIER)
		put_u64(&r->body, r->origin.id);
}

static void end(struct builder *b, struct line *line, struct record *r, enum record_type type,
		uint16_t misc)
{
	const struct event *event = &b->events.items[r->origin.event];

	if (event->flags & FLAG_SAMPLE_ID_ALL)
		put_trailer(r, event->fields);
	builder_emit(b, type, line_number(line, "misc", misc), &r->body);
	bytes_deinit(&r->body);
}

void write_deferred(struct builder *b, struct line *line)
{
	struct record r = begin(b, line);
	ARRAY(uint64_t) stack = { 0 };

	put_u64(&r.body, parse_number(line, line_word(line)));
	while (line_has_word(line))
		array_push(&stack, parse_address(b, line, line_word(line)));
	put_u64(&r.body, stack.count);
	for (size_t i = stack.count; i-- > 0;)
		put_u64(&r.body, stack.items[i]);
	array_free(&stack);
	end(b, line, &r, RECORD_CALLCHAIN_DEFERRED, MODE_USER);
}

/* As the recorder would describe the binary. */
static struct mapping usual_mapping(const struct builder *b, const char *path)
{
	const struct binary *binary = find_binary(b, path);

	if (!binary)
		return (struct mapping){ .name = path, .size = 0x1000, .prot = PROT_RX };
	struct mapping map = { path,	       binary->base, binary->size,
			       binary->offset, PROT_RX,	     is_kernel_binary(binary) };
	switch (binary->kind) {
	case KIND_KERNEL:
		map.name = b->settings.simpleperf ? "[kernel.kallsyms]_stext" :
						    "[kernel.kallsyms]_text";
		map.pgoff = b->settings.simpleperf ? 0 : binary->base;
		break;
	case KIND_MODULE:
		map.pgoff = 0;
		break;
	case KIND_DEX:
		map.prot = PROT_R;
		break;
	case KIND_MAP:
		map.name = "//anon";
		map.pgoff = binary->base;
		break;
	case KIND_JIT:
		map.prot |= PROT_JIT;
		break;
	case KIND_ELF:
		break;
	}
	return map;
}

void write_mmap(struct builder *b, struct line *line)
{
	bool old = line_flag(line, "v1");
	struct mapping map = usual_mapping(b, line_word(line));
	struct build_id id = parse_build_id(line, line_text(line, "build-id", NULL));
	struct record r = begin(b, line);

	if (map.in_kernel || is_kernel_address(b, line_number(line, "start", 0))) {
		map.in_kernel = true;
		r.origin.pid = UINT32_MAX;
		r.origin.tid = 0;
	}
	put_pid_and_tid(&r);
	put_u64(&r.body, line_number(line, "start", map.start));
	put_u64(&r.body, line_number(line, "size", map.size));
	put_u64(&r.body, line_number(line, "pgoff", map.pgoff));
	if (!old) {
		/* Without a build id, these 24 bytes are a device and an inode of 0. */
		put_uint(&r.body, id.size, 1);
		put_zeros(&r.body, 3);
		buffer_append(&r.body.buffer, id.bytes, sizeof(id.bytes));
		put_u32(&r.body, line_number(line, "prot", map.prot));
		put_u32(&r.body, MAPPED_PRIVATELY);
	}
	put_text(&r.body, line_text(line, "name", map.name), 8);
	end(b, line, &r, old ? RECORD_MMAP : RECORD_MMAP2,
	    (map.in_kernel ? MODE_KERNEL : MODE_USER) | (id.size ? MISC_BUILD_ID : 0));
}

void write_comm(struct builder *b, struct line *line)
{
	bool exec = line_flag(line, "exec");
	struct record r = begin(b, line);

	put_pid_and_tid(&r);
	put_text(&r.body, line_word(line), 8);
	end(b, line, &r, RECORD_COMM, exec ? MISC_EXEC : 0);
}

static void write_task(struct builder *b, struct line *line, enum record_type type)
{
	struct record r = begin(b, line);
	uint32_t parent = r.origin.tid == r.origin.pid ? b->defaults.pid : r.origin.pid;
	uint64_t ppid = line_number(line, "ppid", parent);

	put_u32(&r.body, r.origin.pid);
	put_u32(&r.body, ppid);
	put_u32(&r.body, r.origin.tid);
	put_u32(&r.body, line_number(line, "ptid", ppid));
	put_u64(&r.body, r.origin.time);
	end(b, line, &r, type, 0);
}

void write_fork(struct builder *b, struct line *line)
{
	write_task(b, line, RECORD_FORK);
}

void write_exit(struct builder *b, struct line *line)
{
	write_task(b, line, RECORD_EXIT);
}

void write_switch(struct builder *b, struct line *line)
{
	bool wide = line_flag(line, "wide");
	bool out = line_flag(line, "out");
	uint16_t misc = (out ? MISC_OUT : 0) | (line_flag(line, "preempt") ? MISC_PREEMPT : 0);
	struct record r = begin(b, line);

	if (out == line_flag(line, "in"))
		die(line, "a switch is either in or out");
	if (wide)
		put_u64(&r.body, 0); /* the other task is the idle one */
	end(b, line, &r, wide ? RECORD_SWITCH_CPU_WIDE : RECORD_SWITCH, misc);
}

void write_lost(struct builder *b, struct line *line)
{
	struct record r = begin(b, line);

	put_u64(&r.body, r.origin.id);
	put_u64(&r.body, parse_number(line, line_word(line)));
	end(b, line, &r, RECORD_LOST, 0);
}

void write_lost_samples(struct builder *b, struct line *line)
{
	struct record r = begin(b, line);

	put_u64(&r.body, parse_number(line, line_word(line)));
	end(b, line, &r, RECORD_LOST_SAMPLES, 0);
}

void write_ksymbol(struct builder *b, struct line *line)
{
	enum { TYPE_BPF = 1 };
	struct record r = begin(b, line);

	put_u64(&r.body, line_number(line, "start", 0));
	put_u32(&r.body, line_number(line, "size", FUNCTION_SIZE));
	put_u16(&r.body, TYPE_BPF);
	put_u16(&r.body, line_flag(line, "remove"));
	put_text(&r.body, line_word(line), 8);
	end(b, line, &r, RECORD_KSYMBOL, 0);
}

void write_round(struct builder *b, struct line *line)
{
	(void)line;
	builder_emit(b, RECORD_FINISHED_ROUND, 0, &(struct bytes){ 0 });
}

void write_any_record(struct builder *b, struct line *line)
{
	AUTO_BYTES struct bytes body = builder_bytes(b);
	AUTO_BYTES struct bytes record = builder_bytes(b);
	uint32_t type = parse_number(line, line_word(line));
	uint16_t misc = line_number(line, "misc", 0);

	while (line_has_word(line))
		put_data(b, line, &body, line_word(line));
	if (!line_text(line, "size", NULL)) {
		builder_emit(b, type, misc, &body);
		return;
	}
	put_u32(&record, type);
	put_u16(&record, misc);
	put_u16(&record, line_number(line, "size", 0));
	put_bytes(&record, &body);
	stream_write(&b->stream, &record.buffer);
}
