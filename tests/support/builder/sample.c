/* SAMPLE records. */
#include "base/str.h"
#include "tests/support/builder/builder.h"

enum { RECORD_SAMPLE = 9, ABI_64 = 2 };

#define CONTEXT_KERNEL ((uint64_t)-128)
#define CONTEXT_USER ((uint64_t)-512)
#define CONTEXT_USER_DEFERRED ((uint64_t)-640)
#define CONTEXT_GUEST ((uint64_t)-2048)
#define CONTEXT_LOWEST ((uint64_t)-4095)

/* For fields that no report shows. Misread as a count, an id or a time, it does visible harm. */
#define FILLER UINT64_C(0x7a7a7a7a7a7a7a7a)

typedef ARRAY(uint64_t) number_list;

struct sample {
	const struct builder *builder;
	struct line *line;
	const struct event *event;
	struct origin origin;
	number_list chain;
	uint64_t ip;
	struct bytes body;
};

static uint64_t address_of(const struct sample *s, const char *text)
{
	return parse_address(s->builder, s->line, text);
}

static void read_stack(struct sample *s)
{
	number_list stack = { 0 };
	uint64_t context = 0;

	while (line_has_word(s->line))
		array_push(&stack, address_of(s, line_word(s->line)));
	for (size_t i = stack.count; i-- > 0;) {
		bool in_kernel = is_kernel_address(s->builder, stack.items[i]);
		uint64_t wanted = in_kernel ? CONTEXT_KERNEL : CONTEXT_USER;
		if (wanted != context)
			array_push(&s->chain, wanted);
		context = wanted;
		array_push(&s->chain, stack.items[i]);
	}
	array_free(&stack);
}

static void read_stored_chain(struct sample *s)
{
	static const struct named_bits markers[] = {
		{ "kernel", CONTEXT_KERNEL },
		{ "user", CONTEXT_USER },
		{ "guest", CONTEXT_GUEST },
		{ NULL },
	};

	for (const char **item = line_list(s->line, "chain"); *item; item++) {
		const struct named_bits *marker = find_bits(markers, *item);
		array_push(&s->chain, marker ? marker->bits : address_of(s, *item));
	}
}

static uint64_t read_ip(const struct sample *s)
{
	const char *given = line_text(s->line, "ip", NULL);

	if (given)
		return address_of(s, given);
	array_for_each (entry, &s->chain) {
		if (*entry < CONTEXT_LOWEST)
			return *entry;
	}
	return 0;
}

static bool has(const struct sample *s, uint64_t field)
{
	return s->event->fields & field;
}

static void put_if(struct sample *s, bool wanted, uint64_t value)
{
	if (wanted)
		put_u64(&s->body, value);
}

static void put_fixed_fields(struct sample *s)
{
	put_if(s, has(s, FIELD_IDENTIFIER), s->origin.id);
	put_if(s, has(s, FIELD_IP), s->ip);
	if (has(s, FIELD_TID)) {
		put_u32(&s->body, s->origin.pid);
		put_u32(&s->body, s->origin.tid);
	}
	put_if(s, has(s, FIELD_TIME), s->origin.time);
	put_if(s, has(s, FIELD_ADDR), FILLER);
	put_if(s, has(s, FIELD_ID), s->origin.id);
	put_if(s, has(s, FIELD_STREAM_ID), FILLER);
	if (has(s, FIELD_CPU)) {
		put_u32(&s->body, s->origin.cpu);
		put_u32(&s->body, 0);
	}
	if (has(s, FIELD_PERIOD))
		put_u64(&s->body, line_number(s->line, "period", s->event->period_or_freq));
}

static uint64_t counter_id(const struct sample *s, size_t member)
{
	const char **given = line_list(s->line, "read-ids");

	if (member < list_length(given))
		return parse_number(s->line, given[member]);
	if (member == 0)
		return s->origin.id;
	if (s->origin.event + member >= s->builder->events.count || !s->event[member].ids.count)
		die(s->line, "counter %zu has no id", member);
	return s->event[member].ids.items[0];
}

static void put_counters(struct sample *s)
{
	uint64_t format = s->event->read_format;
	const char **values = line_list(s->line, "read");
	bool is_group = format & READ_GROUP;

	if (!is_group && list_length(values) != 1)
		die(s->line, "read= needs one value");
	put_u64(&s->body, is_group ? list_length(values) : parse_number(s->line, values[0]));
	put_if(s, format & READ_ENABLED, FILLER);
	put_if(s, format & READ_RUNNING, FILLER);
	for (size_t i = 0; values[i]; i++) {
		put_if(s, is_group, parse_number(s->line, values[i]));
		put_if(s, format & READ_ID, counter_id(s, i));
		put_if(s, format & READ_LOST, 0);
	}
}

static void put_chain(struct sample *s)
{
	if (line_text(s->line, "deferred", NULL)) {
		array_push(&s->chain, CONTEXT_USER_DEFERRED);
		array_push(&s->chain, line_number(s->line, "deferred", 0));
	}
	put_u64(&s->body, s->chain.count);
	array_for_each (entry, &s->chain)
		put_u64(&s->body, *entry);
}

/* A size of that width and the data, which is padded so that the two end on a word. */
static size_t put_sized_data(struct sample *s, const char *key, size_t width)
{
	AUTO_BYTES struct bytes data = builder_bytes(s->builder);

	if (str_equal(key, "raw") && s->event->format.count)
		put_tracepoint_values(s->line, s->event, &data);
	for (const char **item = line_list(s->line, key); *item; item++)
		put_data(s->builder, s->line, &data, *item);
	put_zeros(&data, -(width + data.buffer.size) % 8);
	put_uint(&s->body, data.buffer.size, width);
	put_bytes(&s->body, &data);
	return data.buffer.size;
}

static void put_branches(struct sample *s)
{
	const char **ends = line_list(s->line, "branches");
	size_t count = list_length(ends) / 2;

	put_u64(&s->body, count);
	put_if(s, s->event->branch_type & BRANCH_HW_INDEX, FILLER);
	for (size_t i = 0; i < count; i++) {
		put_u64(&s->body, address_of(s, ends[2 * i]));
		put_u64(&s->body, address_of(s, ends[2 * i + 1]));
		put_u64(&s->body, 0);
	}
	for (size_t i = 0; i < count; i++)
		put_if(s, s->event->branch_type & BRANCH_COUNTERS, FILLER);
}

static void put_user_registers(struct sample *s)
{
	const char **values = line_list(s->line, "regs");
	int wanted = __builtin_popcountll(s->event->regs_mask);

	if (*values && list_length(values) != (size_t)wanted)
		die(s->line, "regs= needs %d values", wanted);
	put_u64(&s->body, *values ? line_number(s->line, "abi", ABI_64) : 0);
	for (; *values; values++)
		put_u64(&s->body, address_of(s, *values));
}

static void put_user_stack(struct sample *s)
{
	size_t size = put_sized_data(s, "stack", 8);

	put_if(s, size > 0, line_number(s->line, "valid", size));
}

static void put_last_fields(struct sample *s)
{
	put_if(s, has(s, FIELD_WEIGHT | FIELD_WEIGHT_STRUCT), FILLER);
	put_if(s, has(s, FIELD_DATA_SRC), FILLER);
	put_if(s, has(s, FIELD_TRANSACTION), FILLER);
	if (has(s, FIELD_INTR_REGS)) {
		put_u64(&s->body, ABI_64);
		for (int i = 0; i < __builtin_popcountll(s->event->intr_regs_mask); i++)
			put_u64(&s->body, FILLER);
	}
	put_if(s, has(s, FIELD_PHYS_ADDR), FILLER);
	put_if(s, has(s, FIELD_CGROUP), FILLER);
	put_if(s, has(s, FIELD_DATA_PAGE_SIZE), FILLER);
	put_if(s, has(s, FIELD_CODE_PAGE_SIZE), FILLER);
	if (has(s, FIELD_AUX))
		put_sized_data(s, "aux", 8);
}

void write_sample(struct builder *b, struct line *line)
{
	struct sample s = { .builder = b, .line = line, .body = builder_bytes(b) };

	s.origin = builder_next_origin(b, line);
	s.event = &b->events.items[s.origin.event];
	read_stack(&s);
	read_stored_chain(&s);
	s.ip = read_ip(&s);

	put_fixed_fields(&s);
	if (has(&s, FIELD_READ))
		put_counters(&s);
	if (has(&s, FIELD_CALLCHAIN))
		put_chain(&s);
	if (has(&s, FIELD_RAW))
		put_sized_data(&s, "raw", 4);
	if (has(&s, FIELD_BRANCHES))
		put_branches(&s);
	if (has(&s, FIELD_REGS))
		put_user_registers(&s);
	if (has(&s, FIELD_STACK))
		put_user_stack(&s);
	put_last_fields(&s);

	uint16_t mode = is_kernel_address(b, s.ip) ? MODE_KERNEL : MODE_USER;
	builder_emit(b, RECORD_SAMPLE, line_number(line, "misc", mode), &s.body);
	array_free(&s.chain);
	bytes_deinit(&s.body);
}
