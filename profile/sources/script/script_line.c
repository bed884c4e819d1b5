#include "profile/sources/script/script_line.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/str.h"

#define BLANKS " \t"
#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"
#define INLINED " (inlined)"

/* perf pads these two on the left, which tells them from other numbers. */
enum { ADDRESS_WIDTH = 16, PERIOD_WIDTH = 10 };
/* Ahead of the event. A thread's name has at most 15 bytes, and a few more on Android. */
enum { WORDS_MAX = 24 };
enum { NANOSECOND_DIGITS = 9 };

struct padded_word {
	const char *start;
	size_t length; /* 0 at the end of the line */
	size_t padding;
};

static struct padded_word word_at(const char *at)
{
	size_t padding = strspn(at, BLANKS);

	return (struct padded_word){ .start = at + padding,
				     .length = strcspn(at + padding, BLANKS),
				     .padding = padding };
}

static const char *end_of(struct padded_word word)
{
	return word.start + word.length;
}

static bool consists_of(struct padded_word word, const char *characters)
{
	return word.length && strspn(word.start, characters) == word.length;
}

static bool text_equals(struct script_text text, const char *other)
{
	return text.length == strlen(other) && memcmp(text.start, other, text.length) == 0;
}

static bool is_address(struct padded_word word)
{
	return word.length <= ADDRESS_WIDTH && consists_of(word, HEX_DIGITS);
}

static bool is_padded_address(struct padded_word word)
{
	return word.padding + word.length > ADDRESS_WIDTH && is_address(word);
}

/* "1539.744861:" */
static bool parse_time(struct padded_word word, uint64_t *time)
{
	size_t whole = strspn(word.start, DIGITS);
	if (!whole || whole > strlen("9999999999") || word.start[whole] != '.')
		return false;

	const char *fraction = word.start + whole + 1;
	size_t decimals = strspn(fraction, DIGITS);
	if (!decimals || fraction[decimals] != ':' || fraction + decimals + 1 != end_of(word))
		return false;

	*time = strtoull(word.start, NULL, 10);
	for (size_t i = 0; i < NANOSECOND_DIGITS; i++)
		*time = *time * 10 + (i < decimals ? (uint64_t)(fraction[i] - '0') : 0);
	return true;
}

static bool is_event(struct padded_word word)
{
	return word.length > 1 && end_of(word)[-1] == ':';
}

static bool is_record(struct padded_word word)
{
	return str_starts_with(word.start, "PERF_RECORD_");
}

/* Returns what follows the id, or NULL. */
static const char *parse_id(const char *at, int32_t *id)
{
	size_t length = str_starts_with(at, "-1") ? strlen("-1") : strspn(at, DIGITS);

	if (!length || length >= strlen("2147483647"))
		return NULL;
	*id = (int32_t)strtol(at, NULL, 10);
	return at + length;
}

/* "TID" or "PID/TID" */
static bool parse_ids(struct padded_word word, struct script_header *header)
{
	int32_t pid = -1, tid;
	const char *at = parse_id(word.start, &tid);

	if (at && *at == '/') {
		pid = tid;
		at = parse_id(at + 1, &tid);
	}
	if (at != end_of(word))
		return false;
	header->fields |= SCRIPT_TID;
	header->pid = pid;
	header->tid = tid;
	return true;
}

static bool parse_cpu(struct padded_word word, struct script_header *header)
{
	int32_t cpu;
	const char *end = *word.start == '[' ? parse_id(word.start + 1, &cpu) : NULL;

	if (!end || *end != ']' || end + 1 != end_of(word))
		return false;
	header->cpu = cpu;
	return true;
}

static bool parse_period(struct padded_word word, struct script_header *header)
{
	if (!consists_of(word, DIGITS))
		return false;
	header->fields |= SCRIPT_PERIOD;
	header->period = strtoull(word.start, NULL, 10);
	return true;
}

static bool is_padded_period(struct padded_word word)
{
	return word.padding + word.length >= PERIOD_WIDTH && consists_of(word, DIGITS);
}

/* From right to left, since the thread's name may hold anything. */
static void parse_thread(const struct padded_word *words, size_t count,
			 struct script_header *header)
{
	struct script_header ignored = { 0 };

	if (count > 1 && consists_of(words[count - 1], "KUHGgMESp") &&
	    (parse_cpu(words[count - 2], &ignored) || parse_ids(words[count - 2], &ignored)))
		count--;
	count -= count && parse_cpu(words[count - 1], header);
	count -= count && parse_ids(words[count - 1], header);
	if (count)
		header->comm = (struct script_text){ .start = words->start,
						     .length = (size_t)(end_of(words[count - 1]) -
									words->start) };
}

bool script_event_is_tracepoint(struct script_text event)
{
	const char *colon = memchr(event.start, ':', event.length);

	return colon && strspn(colon + 1, "ukhIGHpPSDWebR") <
				event.length - (size_t)(colon + 1 - event.start);
}

/* With -F +addr, the data's address and symbol come first, so the frame is the last address. */
static const char *find_frame(const char *rest, bool may_be_unpadded)
{
	struct padded_word first = word_at(rest);
	const char *found = may_be_unpadded && is_address(first) ? first.start : NULL;

	for (struct padded_word word = first; word.length; word = word_at(end_of(word)))
		if (is_padded_address(word))
			found = word.start;
	return found;
}

/* From the period on. */
static void parse_rest(const char *rest, struct script_header *header)
{
	struct padded_word word = word_at(rest);

	if ((is_event(word_at(end_of(word))) || !is_padded_address(word)) &&
	    parse_period(word, header))
		word = word_at(rest = end_of(word));
	if (is_record(word)) {
		header->record = word.start + strlen("PERF_RECORD_");
		return;
	}
	if (is_event(word)) {
		header->fields |= SCRIPT_EVENT;
		header->event =
			(struct script_text){ .start = word.start, .length = word.length - 1 };
		rest = end_of(word);
	}
	header->frame = find_frame(rest, header->event.length &&
						 !script_event_is_tracepoint(header->event));
	header->fields |= header->frame ? SCRIPT_FRAME : 0;
}

struct script_header script_parse_header(const char *line)
{
	struct script_header header = { .pid = -1, .tid = -1, .cpu = -1 };
	struct padded_word words[WORDS_MAX] = { 0 };
	size_t count = 0;

	for (struct padded_word word = word_at(line); word.length && count < WORDS_MAX;
	     word = word_at(end_of(word))) {
		if (parse_time(word, &header.time)) {
			header.fields |= SCRIPT_TIME;
			parse_thread(words, count, &header);
			parse_rest(end_of(word), &header);
			return header;
		}
		words[count++] = word;
	}

	/* Without a time, the thread's fields end where one of the later ones starts. */
	size_t own = 0;
	while (own < count && !is_event(words[own]) && !is_record(words[own]) &&
	       !is_padded_address(words[own]) && !is_padded_period(words[own]))
		own++;
	parse_thread(words, own, &header);
	if (own < count)
		parse_rest(words[own].start - words[own].padding, &header);
	return header;
}

const char *script_skip_address(const char *line, uint64_t *address)
{
	const char *at = line;
	size_t digits = 0;

	/* By hand, since nearly every line of the text comes here. */
	while (*at == ' ' || *at == '\t')
		at++;
	for (*address = 0; (*at >= '0' && *at <= '9') || (*at >= 'a' && *at <= 'f'); at++, digits++)
		*address = *address << 4 | (uint64_t)(*at <= '9' ? *at - '0' : *at - 'a' + 10);
	return digits && digits <= ADDRESS_WIDTH && (!*at || *at == ' ') ? at + (*at == ' ') : NULL;
}

/* Takes off "+0x1c". */
static struct script_text without_offset(struct script_text text)
{
	const char *plus = memrchr(text.start, '+', text.length);

	if (plus && str_starts_with(plus, "+0x") &&
	    plus + strlen("+0x") + strspn(plus + strlen("+0x"), HEX_DIGITS) ==
		    text.start + text.length)
		text.length = (size_t)(plus - text.start);
	if (text_equals(text, "[unknown]"))
		text.length = 0;
	return text;
}

/* Where the parenthesis before the binary is, or NULL. Symbols and paths have their own. */
static const char *find_binary(const char *text, size_t length)
{
	const char *balanced = NULL;
	size_t depth = 0;

	if (!length || text[length - 1] != ')')
		return NULL;
	for (const char *at = text + length; at-- > text;) {
		depth += *at == ')';
		if (*at != '(')
			continue;

		bool starts_word = at == text || at[-1] == ' ';
		if (starts_word && (at[1] == '/' || at[1] == '['))
			return at;
		if (depth && !--depth && !balanced)
			balanced = at;
	}
	return balanced && (balanced == text || balanced[-1] == ' ') ? balanced : NULL;
}

struct script_frame script_parse_frame(const char *after_address)
{
	const char *text = after_address + strspn(after_address, BLANKS);
	size_t length = strlen(text);
	struct script_frame frame = { .is_inlined = str_ends_with(text, INLINED) };
	const char *binary =
		frame.is_inlined ? text + length - strlen("(inlined)") : find_binary(text, length);

	if (binary && !frame.is_inlined)
		frame.binary = without_offset((struct script_text){
			.start = binary + 1, .length = (size_t)(text + length - binary) - 2 });
	frame.names_binary = binary != NULL;
	length = binary ? (size_t)(binary - text) : length;
	while (length && text[length - 1] == ' ')
		length--;
	frame.symbol = without_offset((struct script_text){ .start = text, .length = length });

	/* The version in "fopen@@GLIBC_2.2.5" is no part of the name. */
	const char *version = memmem(text, frame.symbol.length, "@@", strlen("@@"));
	if (version)
		frame.symbol.length = (size_t)(version - text);
	return frame;
}

bool script_parse_source_line(const char *line, struct script_source_line *source)
{
	if (line[0] != ' ' || line[1] != ' ' || !line[2] || line[2] == ' ')
		return false;

	const char *text = line + strlen("  ");
	*source = (struct script_source_line){ .is_inlined = str_ends_with(text, INLINED) };

	size_t length = strlen(text) - (source->is_inlined ? strlen(INLINED) : 0);
	const char *colon = memrchr(text, ':', length);
	const char *bracket = memrchr(text, '[', length);

	/* Where there is no line, it reads "binary[address]". */
	if (bracket && text[length - 1] == ']' &&
	    bracket + 1 + strspn(bracket + 1, HEX_DIGITS) == text + length - 1)
		return !(script_parse_header(line).fields & (SCRIPT_TIME | SCRIPT_FRAME));
	if (!colon || colon + 1 == text + length ||
	    colon + 1 + strspn(colon + 1, DIGITS "?") != text + length ||
	    script_parse_header(line).fields & (SCRIPT_TIME | SCRIPT_FRAME | SCRIPT_EVENT))
		return false;
	source->line = (uint32_t)MIN(strtoull(colon + 1, NULL, 10), UINT32_MAX);
	if (!str_starts_with(text, "??"))
		source->file =
			(struct script_text){ .start = text, .length = (size_t)(colon - text) };
	return true;
}

bool script_line_is_typical(const char *line)
{
	struct script_header header = script_parse_header(line);
	const char *semicolon = strchr(line, ';');
	const char *after_thread =
		header.comm.length ? header.comm.start + header.comm.length : line;

	if (semicolon && semicolon < after_thread)
		return false;
	if (header.fields & (SCRIPT_TIME | SCRIPT_FRAME))
		return true;
	if (!(header.fields & SCRIPT_EVENT) || memchr(header.event.start, ';', header.event.length))
		return false;
	/* A title or a function's name may end in a colon too, but "a::b:" is no tracepoint. */
	bool ends_line = !word_at(header.event.start + header.event.length + 1).length;
	return (ends_line && header.fields & (SCRIPT_TID | SCRIPT_PERIOD)) ||
	       (script_event_is_tracepoint(header.event) &&
		!memmem(header.event.start, header.event.length, "::", strlen("::")));
}
