#include "ingest/tracepoints.h"

#include <event-parse.h>

#include "base/buffer.h"
#include "base/lock.h"
#include "base/numbers.h"
#include "base/str.h"

/* The kernel's largest formats have a few dozen fields in a few kilobytes. */
enum { FIELD_LIST_SIZE_LIMIT = 64 << 10 };

static bool has_fields(const struct event *event)
{
	return event->type == PERF_TYPE_TRACEPOINT && event->sample_type & PERF_SAMPLE_RAW;
}

static bool is_integer(const struct tep_format_field *field)
{
	int size = field->size;

	return field->name && !(field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC)) &&
	       field->offset >= 0 && (size == 1 || size == 2 || size == 4 || size == 8);
}

/* An address is no weight, and must not get into a snapshot. Many are declared as numbers. */
static bool is_address(const struct tep_format_field *field)
{
	static const char *const names[] = {
		"call_site", "ip", "pfn", "sp", "start", "end", "brk"
	};
	static const char *const endings[] = { "_ip", "addr", "address", "ptr", "func" };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (str_equal(field->name, names[i]))
			return true;
	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (str_ends_with(field->name, endings[i]))
			return true;
	return field->flags & TEP_FIELD_IS_POINTER;
}

static struct event_field describe(struct arena *arena, const struct tep_format_field *field)
{
	return (struct event_field){ .name = arena_strdup(arena, field->name),
				     .offset = (uint32_t)field->offset,
				     .size = (uint8_t)field->size,
				     .is_signed = field->flags & TEP_FIELD_IS_SIGNED };
}

static const struct event_field *find_field(struct arena *arena,
					    const struct tep_format_field *list, const char *name)
{
	for (; list; list = list->next) {
		if (is_integer(list) && str_equal(list->name, name)) {
			struct event_field found = describe(arena, list);
			return arena_copy(arena, &found, sizeof(found));
		}
	}
	return NULL;
}

static void give_fields(struct arena *arena, struct event *event, const struct tep_format *format)
{
	const struct event_field *state = find_field(arena, format->fields, "prev_state");
	struct event_field fields[EVENT_FIELDS_LIMIT];
	size_t count = 0;

	for (const struct tep_format_field *field = format->fields;
	     field && count < EVENT_FIELDS_LIMIT; field = field->next)
		if (is_integer(field) && !is_address(field))
			fields[count++] = describe(arena, field);
	event->fields = arena_copy(arena, fields, count * sizeof(*fields));
	event->field_count = count;
	event->scheduler = (struct scheduler_fields){
		.tid = find_field(arena, format->fields, state ? "prev_pid" : "pid"),
		.state = state,
		.flags = find_field(arena, format->common_fields, "common_flags"),
	};
}

/*
 * The library is given only the list of fields. What follows it is a C expression, which it would
 * evaluate, dividing by zero if asked to. A format that it cannot read leaves its event without
 * fields, and is no damage: a newer kernel may have written it.
 */
static void read_format(struct events *events, struct cursor text)
{
	static const char print_format[] = "\nprint fmt:";
	/* Its parser keeps its state in global variables. */
	static pthread_mutex_t parser_lock = PTHREAD_MUTEX_INITIALIZER;
	const uint8_t *end = memmem(text.data, MIN(text.size, (size_t)FIELD_LIST_SIZE_LIMIT),
				    print_format, strlen(print_format));
	AUTO_BUFFER struct buffer list = { 0 };
	struct tep_event *format = NULL;

	if (!end)
		return;
	buffer_append(&list, text.data, (size_t)(end - text.data));
	buffer_printf(&list, "%s \"\"\n", print_format);

	LOCK_UNTIL_RETURN(&parser_lock);
	struct tep_handle *parser = tep_alloc();
	if (!parser)
		mem_exhausted();
	tep_set_loglevel(TEP_LOG_NONE);

	bool ok = !tep_parse_format(parser, &format, list.data, list.size, "") && format;
	array_for_each (event, &events->list)
		if (ok && has_fields(event) && event->config == (uint64_t)format->id &&
		    !event->fields)
			give_fields(&events->names, event, &format->format);
	tep_free(parser);
}

static void read_formats(struct events *events, struct cursor *c)
{
	for (uint32_t count = cursor_u32(c); count && !c->failed; count--)
		read_format(events, cursor_take(c, cursor_u64(c)));
}

bool tracepoints_read_formats(struct events *events, struct cursor c)
{
	static const char magic[] = "\027\010\104tracing";
	const uint8_t *start = cursor_bytes(&c, strlen(magic));
	bool is_needed = false;

	array_for_each (event, &events->list)
		is_needed |= has_fields(event);
	if (!is_needed)
		return true;
	if (!start || memcmp(start, magic, strlen(magic)) != 0)
		return false;
	cursor_string(&c); /* version */
	c.swap = (cursor_u8(&c) != 0) != HOST_IS_BIG_ENDIAN;
	cursor_skip(&c, sizeof(uint8_t) + sizeof(uint32_t)); /* the sizes of a long and a page */
	/* "header_page" and "header_event" describe ftrace's ring buffer. */
	for (int header = 0; header < 2; header++) {
		cursor_string(&c);
		cursor_skip(&c, cursor_u64(&c));
	}

	/* ftrace's own events come first, and then each subsystem's. */
	read_formats(events, &c);
	for (uint32_t systems = cursor_u32(&c); systems && !c.failed; systems--) {
		cursor_string(&c);
		read_formats(events, &c);
	}
	return !c.failed;
}

uint64_t event_field_read(const struct event_field *field, struct cursor raw)
{
	cursor_seek(&raw, field->offset);

	uint64_t value = field->size == sizeof(uint64_t) ? cursor_u64(&raw) :
			 field->size == sizeof(uint32_t) ? cursor_u32(&raw) :
			 field->size == sizeof(uint16_t) ? cursor_u16(&raw) :
							   cursor_u8(&raw);
	uint64_t sign = field->is_signed ? (uint64_t)1 << (8 * field->size - 1) : 0;
	return (value ^ sign) - sign;
}
