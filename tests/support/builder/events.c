/* Events and their attrs. */
#include "base/str.h"
#include "tests/support/builder/builder.h"

static const struct named_bits field_names[] = {
	{ "ip", FIELD_IP },
	{ "tid", FIELD_TID },
	{ "time", FIELD_TIME },
	{ "addr", FIELD_ADDR },
	{ "read", FIELD_READ },
	{ "callchain", FIELD_CALLCHAIN },
	{ "id", FIELD_ID },
	{ "cpu", FIELD_CPU },
	{ "period", FIELD_PERIOD },
	{ "stream_id", FIELD_STREAM_ID },
	{ "raw", FIELD_RAW },
	{ "branches", FIELD_BRANCHES },
	{ "regs", FIELD_REGS },
	{ "stack", FIELD_STACK },
	{ "weight", FIELD_WEIGHT },
	{ "data_src", FIELD_DATA_SRC },
	{ "identifier", FIELD_IDENTIFIER },
	{ "transaction", FIELD_TRANSACTION },
	{ "intr_regs", FIELD_INTR_REGS },
	{ "phys_addr", FIELD_PHYS_ADDR },
	{ "aux", FIELD_AUX },
	{ "cgroup", FIELD_CGROUP },
	{ "data_page_size", FIELD_DATA_PAGE_SIZE },
	{ "code_page_size", FIELD_CODE_PAGE_SIZE },
	{ "weight_struct", FIELD_WEIGHT_STRUCT },
	{ NULL },
};

static const struct named_bits flag_names[] = {
	{ "inherit", 1 << 1 },
	{ "exclude_user", 1 << 4 },
	{ "exclude_kernel", 1 << 5 },
	{ "precise", 2 << 15 },
	{ "sample_id_all", FLAG_SAMPLE_ID_ALL },
	{ "exclude_callchain_user", 1 << 22 },
	{ "use_clockid", 1 << 25 },
	{ "context_switch", 1 << 26 },
	{ "defer_callchain", 3ULL << 38 },
	{ NULL },
};

static const struct named_bits read_names[] = {
	{ "enabled", READ_ENABLED }, { "running", READ_RUNNING }, { "id", READ_ID },
	{ "group", READ_GROUP },     { "lost", READ_LOST },	  { NULL },
};

static const struct named_bits branch_names[] = {
	{ "user", 1 << 0 },
	{ "any", 1 << 3 },
	{ "call_stack", 1 << 11 },
	{ "hw_index", BRANCH_HW_INDEX },
	{ "counters", BRANCH_COUNTERS },
	{ NULL },
};

static const struct known_event {
	const char *name;
	uint64_t type, config;
} known_events[] = {
	{ "cycles", 0, 0 },	  { "instructions", 0, 1 },	    { "cpu-clock", 1, 0 },
	{ "task-clock", 1, 1 },	  { "page-faults", 1, 2 },	    { "dummy", 1, 9 },
	{ "offcpu-time", 1, 10 }, { "sched:sched_switch", 2, 300 },
};

static struct known_event look_up(struct line *line, const char *name)
{
	for (size_t i = 0; i < COUNT_OF(known_events); i++) {
		if (str_equal(known_events[i].name, name))
			return known_events[i];
	}
	if (!line_text(line, "type", NULL))
		die(line, "event %s needs type= and config=", name);
	return (struct known_event){ 0 };
}

void declare_event(struct builder *b, struct line *line)
{
	const uint64_t usual_fields = FIELD_IDENTIFIER | FIELD_IP | FIELD_TID | FIELD_TIME |
				      FIELD_CPU | FIELD_PERIOD | FIELD_CALLCHAIN;
	const char *name = arena_strdup(&b->strings, line_word(line));
	struct known_event known = look_up(line, name);
	uint64_t freq = line_number(line, "freq", 0);
	struct event event = {
		.name = name,
		.type = line_number(line, "type", known.type),
		.config = line_number(line, "config", known.config),
		.period_or_freq = freq ? freq : line_number(line, "period", 1000),
		.fields = line_bits(line, "fields", field_names, usual_fields),
		.flags = line_bits(line, "flags", flag_names, FLAG_SAMPLE_ID_ALL) |
			 (freq ? FLAG_FREQ : 0),
		.read_format = line_bits(line, "read", read_names, 0),
		.branch_type = line_bits(line, "branches", branch_names, 0),
		.clock_id = line_number(line, "clockid", 0),
		.max_stack = line_number(line, "max-stack", 0),
		.regs_mask = line_number(line, "regs", 0),
		.intr_regs_mask = line_number(line, "intr-regs", 0),
	};

	if (b->started)
		die(line, "events must come first");
	if (!line_text(line, "ids", NULL))
		array_push(&event.ids, 10 * (b->events.count + 1));
	for (const char **id = line_list(line, "ids"); *id; id++)
		array_push(&event.ids, parse_number(line, *id));
	declare_format(b, line, &event);
	array_push(&b->events, event);
}

size_t find_event(const struct builder *b, const struct line *line, const char *name)
{
	for (size_t i = 0; i < b->events.count; i++) {
		if (str_equal(b->events.items[i].name, name))
			return i;
	}
	die(line, "no event is named '%s'", name);
}

/* A big-endian compiler fills each byte of a bit field from its high end. */
static void put_flags(struct bytes *to, uint64_t flags)
{
	for (unsigned first = 0; first < 64; first += 8) {
		unsigned byte = 0;
		for (unsigned bit = 0; bit < 8; bit++)
			byte |= (flags >> (first + bit) & 1) << (to->big_endian ? 7 - bit : bit);
		put_uint(to, byte, 1);
	}
}

void put_attr(const struct builder *b, struct bytes *to, const struct event *event)
{
	AUTO_BYTES struct bytes attr = builder_bytes(b);

	put_u32(&attr, event->type);
	put_u32(&attr, b->settings.stated_attr_size);
	put_u64(&attr, event->config);
	put_u64(&attr, event->period_or_freq);
	put_u64(&attr, event->fields);
	put_u64(&attr, event->read_format);
	put_flags(&attr, event->flags);
	put_zeros(&attr, 24); /* wake-up and breakpoint settings */
	put_u64(&attr, event->branch_type);
	put_u64(&attr, event->regs_mask);
	put_u32(&attr, event->fields & FIELD_STACK ? 8192 : 0);
	put_u32(&attr, event->clock_id);
	put_u64(&attr, event->intr_regs_mask);
	put_u32(&attr, 0); /* aux_watermark */
	put_uint(&attr, event->max_stack, 2);
	put_zeros(&attr, 34);
	/* Fields of the future, which a reader must not take for something else. */
	while (attr.buffer.size < b->settings.attr_size)
		put_uint(&attr, 0xee, 1);
	attr.buffer.size = b->settings.attr_size;
	put_bytes(to, &attr);
}

void put_ids(struct bytes *to, const struct event *event)
{
	array_for_each (id, &event->ids)
		put_u64(to, *id);
}
