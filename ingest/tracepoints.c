#include "ingest/tracepoints.h"

#include <regex.h>
#include <traceevent/event-parse.h>

#include "base/buffer.h"
#include "base/lock.h"
#include "base/numbers.h"
#include "base/str.h"

/* A kernel has a few thousand tracepoints, whose fields take a few kilobytes at most. */
enum { FIELD_LIST_SIZE_LIMIT = 16 << 10, FORMATS_LIMIT = 1 << 13 };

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
 * libtraceevent trusts its input: it crashes on malformed fields, and evaluates the C expression
 * that follows them. So it gets a copy with only the id and the well-formed fields that are no
 * arrays. False if there is no id.
 */
static bool copy_safe_lines(struct cursor format, struct buffer *copy)
{
#define WORD "[A-Za-z_][A-Za-z0-9_]*"
	static const char shapes[] = "^(ID: [0-9]{1,9}|\tfield:" WORD "( " WORD ")*( \\*+ ?| )" WORD
				     ";\toffset:[0-9]{1,5};"
				     "\tsize:[0-9]{1,2};(\tsigned:[01];)?)$";
#undef WORD
	AUTO_FREE char *text = mem_strndup((const char *)format.data,
					   MIN(format.size, (size_t)FIELD_LIST_SIZE_LIMIT));
	enum { BEFORE_ID, IN_COMMON_FIELDS, IN_OWN_FIELDS } part = BEFORE_ID;
	regex_t safe;

	if (regcomp(&safe, shapes, REG_EXTENDED | REG_NOSUB) != 0)
		mem_exhausted();
	for (char *rest = text; rest;) {
		const char *line = strsep(&rest, "\n");
		bool is_id = str_starts_with(line, "ID:");

		if (!*line && part == IN_COMMON_FIELDS) {
			buffer_putc(copy, '\n');
			part = IN_OWN_FIELDS;
		} else if (is_id != (part == BEFORE_ID) || strstr(line, "__attribute__") ||
			   regexec(&safe, line, 0, NULL, 0) != 0) {
			continue;
		} else if (is_id) {
			buffer_printf(copy, "name: event\n%s\nformat:\n", line);
			part = IN_COMMON_FIELDS;
		} else {
			buffer_printf(copy, "%s\n", line);
		}
	}
	regfree(&safe);
	buffer_puts(copy, "\nprint fmt: \"\"\n");
	return part == IN_OWN_FIELDS;
}

/* A format that cannot be read is no damage: a newer kernel may have written it. */
static void read_format(struct events *events, struct cursor text)
{
	/* The parser keeps its state in global variables. */
	static pthread_mutex_t parser_lock = PTHREAD_MUTEX_INITIALIZER;
	AUTO_BUFFER struct buffer copy = { 0 };
	struct tep_event *format = NULL;
	const char *kept = NULL;

	if (!copy_safe_lines(text, &copy))
		return;

	LOCK_UNTIL_RETURN(&parser_lock);
	struct tep_handle *parser = tep_alloc();
	if (!parser)
		mem_exhausted();
	tep_set_loglevel(TEP_LOG_NONE);

	bool ok = !tep_parse_format(parser, &format, copy.data, copy.size, "") && format;
	array_for_each (event, &events->list) {
		if (ok && has_fields(event) && event->config == (uint64_t)format->id &&
		    !event->fields) {
			give_fields(&events->names, event, &format->format);
			if (!kept)
				kept = arena_text(&events->names, (const char *)text.data,
						  MIN(text.size, (size_t)FIELD_LIST_SIZE_LIMIT));
			event->format = kept;
		}
	}
	tep_free(parser);
}

/* `budget` is how many more may be parsed, so that a flood of them takes no time. */
static void read_formats(struct events *events, struct cursor *c, size_t *budget)
{
	for (uint32_t count = cursor_u32(c); count && !c->failed; count--) {
		struct cursor text = cursor_take(c, cursor_u64(c));

		if (*budget && text.size) {
			--*budget;
			read_format(events, text);
		}
	}
}

bool tracepoints_read_formats(struct events *events, struct cursor c)
{
	static const char magic[] = "\027\010\104tracing";
	const uint8_t *start = cursor_bytes(&c, strlen(magic));
	size_t budget = FORMATS_LIMIT;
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
	read_formats(events, &c, &budget);
	for (uint32_t systems = cursor_u32(&c); systems && !c.failed; systems--) {
		cursor_string(&c);
		read_formats(events, &c, &budget);
	}
	return !c.failed;
}

uint64_t event_field_read(const struct event_field *field, const struct raw_sample *sample)
{
	struct cursor raw = raw_sample_fields(sample);

	cursor_seek(&raw, field->offset);

	uint64_t value = field->size == sizeof(uint64_t) ? cursor_u64(&raw) :
			 field->size == sizeof(uint32_t) ? cursor_u32(&raw) :
			 field->size == sizeof(uint16_t) ? cursor_u16(&raw) :
							   cursor_u8(&raw);
	uint64_t sign = field->is_signed ? (uint64_t)1 << (8 * field->size - 1) : 0;
	return (value ^ sign) - sign;
}
