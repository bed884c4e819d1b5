#include "reports/format/json.h"

#include <math.h>
#include <string.h>

#include "base/text/utf8.h"
#include "reports/format/digits.h"

/* Cheaper than fwrite for a few bytes. */
static void put_short(FILE *out, const char *text)
{
	for (; *text; text++)
		putc_unlocked(*text, out);
}

static bool is_plain(char c)
{
	return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '<';
}

/* The same for eight bytes: subtracting sets the top bit of a byte that was too small. */
static bool are_plain(const char *bytes)
{
	const uint64_t ones = UINT64_MAX / 0xff;
	uint64_t word;

	memcpy(&word, bytes, sizeof(word));
	uint64_t out_of_range = (word - ones * ' ') | (word + ones) | word;
	uint64_t special = ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones) |
			   ((word ^ ones * '<') - ones);
	return !((out_of_range | special) & ones * 0x80);
}

/* Where the next character that cannot be copied is. */
static const char *skip_literal(const char *at, const char *end)
{
	for (;;) {
		while (end - at >= 8 && are_plain(at))
			at += 8;
		while (is_plain(*at))
			at++;

		if (*at == '<' && at[1] != '/' && at[1] != '!')
			at++;
		else if (*at & 0x80 && utf8_is_printable(utf8_decode(at)))
			at += utf8_decode(at).size;
		else
			return at;
	}
}

static void put_escaped(FILE *out, struct utf8_char character)
{
	static const char codes[] = "\"\\\n\r\t";
	static const char letters[] = "\"\\nrt";
	const char *known = character.code < 0x80 ? strchr(codes, (int)character.code) : NULL;

	if (!character.is_valid)
		put_short(out, UTF8_REPLACEMENT);
	else if (known)
		fprintf(out, "\\%c", letters[known - codes]);
	else
		fprintf(out, "\\u%04x", character.code);
}

static void put_string(FILE *out, const char *text)
{
	const char *end = text + strlen(text);

	putc_unlocked('"', out);
	for (;;) {
		const char *stop = skip_literal(text, end);
		fwrite_unlocked(text, 1, (size_t)(stop - text), out);
		if (stop == end)
			break;
		struct utf8_char next = utf8_decode(stop);
		put_escaped(out, next);
		text = stop + next.size;
	}
	putc_unlocked('"', out);
}

static void begin_value(struct json *json, const char *key)
{
	if (json->needs_comma)
		putc_unlocked(',', json->out);
	if (key) {
		put_string(json->out, key);
		putc_unlocked(':', json->out);
	}
}

static void end_value(struct json *json)
{
	json->needs_comma = json->depth > 0;
	if (!json->depth)
		putc_unlocked('\n', json->out);
}

static void put_value(struct json *json, const char *key, const char *literal)
{
	begin_value(json, key);
	put_short(json->out, literal);
	end_value(json);
}

static void begin_container(struct json *json, const char *key, char bracket)
{
	begin_value(json, key);
	putc_unlocked(bracket, json->out);
	json->depth++;
	json->needs_comma = false;
}

static void end_container(struct json *json, char bracket)
{
	putc_unlocked(bracket, json->out);
	json->depth--;
	end_value(json);
}

void json_begin_object(struct json *json, const char *key)
{
	begin_container(json, key, '{');
}

void json_end_object(struct json *json)
{
	end_container(json, '}');
}

void json_begin_array(struct json *json, const char *key)
{
	begin_container(json, key, '[');
}

void json_end_array(struct json *json)
{
	end_container(json, ']');
}

void json_string(struct json *json, const char *key, const char *text)
{
	if (!text) {
		json_null(json, key);
		return;
	}
	begin_value(json, key);
	put_string(json->out, text);
	end_value(json);
}

static void put_integer(struct json *json, const char *key, bool is_negative, uint64_t magnitude)
{
	char text[24] = { 0 };
	char *start = digits_before(&text[sizeof(text) - 1], magnitude);

	if (is_negative)
		*--start = '-';
	put_value(json, key, start);
}

void json_unsigned(struct json *json, const char *key, uint64_t value)
{
	put_integer(json, key, false, value);
}

void json_signed(struct json *json, const char *key, int64_t value)
{
	put_integer(json, key, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void json_double(struct json *json, const char *key, double value)
{
	if (isfinite(value))
		put_value(json, key, digits_exact(value).text);
	else
		json_null(json, key);
}

void json_bool(struct json *json, const char *key, bool value)
{
	put_value(json, key, value ? "true" : "false");
}

void json_null(struct json *json, const char *key)
{
	put_value(json, key, "null");
}
