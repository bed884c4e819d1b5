#include "tests/support/builder/line.h"

#include <ctype.h>
#include <stdio.h>

#include "base/str.h"

void die(const struct line *line, const char *format, ...)
{
	va_list args;

	fputs("mkrec: ", stderr);
	if (line && line->number)
		fprintf(stderr, "line %zu: ", line->number);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	_Exit(2);
}

void line_deinit(struct line *line)
{
	array_free(&line->words);
	arena_deinit(&line->strings);
}

/* Cuts "KEY=" off the front of the text, if it is there. */
static const char *take_key(char **text)
{
	char *key = *text;
	size_t length = strspn(key, "abcdefghijklmnopqrstuvwxyz-");

	if (!length || key[length] != '=')
		return NULL;
	key[length] = '\0';
	*text += length + 1;
	return key;
}

/* *text is just past a backslash. */
static char take_escape(const struct line *line, char **text)
{
	char *at = *text;

	if (at[0] == 'x' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
		*text += 3;
		return (char)strtol((char[]){ at[1], at[2], '\0' }, NULL, 16);
	}
	if (!at[0] || !strchr("n\"\\", at[0]))
		die(line, "unknown escape");
	*text += 1;
	return (char)(at[0] == 'n' ? '\n' : at[0]);
}

/* Unquotes a word in place, and returns what follows it. */
static char *take_word(struct line *line, char *text)
{
	struct word word = { .key = take_key(&text) };
	char *out = text;
	bool in_quotes = false;

	word.text = text;
	while (*text && (in_quotes || !isspace((unsigned char)*text))) {
		char c = *text++;
		if (c == '"') {
			in_quotes = !in_quotes;
			word.quoted = true;
		} else if (c == '\\' && in_quotes) {
			*out++ = take_escape(line, &text);
		} else {
			*out++ = c;
		}
	}
	if (in_quotes)
		die(line, "a quote is not closed");
	if (*text)
		text++;
	*out = '\0';
	array_push(&line->words, word);
	return text;
}

void line_split(struct line *line, char *text)
{
	for (;;) {
		text += strspn(text, " \t\n");
		if (!*text || *text == '#')
			return;
		text = take_word(line, text);
	}
}

void line_add(struct line *line, char *text)
{
	const char *key = take_key(&text);
	array_push(&line->words, (struct word){ .key = key, .text = text });
}

void line_rewind(struct line *line)
{
	array_for_each (word, &line->words)
		word->taken = false;
	line->next = 0;
}

void line_finish(const struct line *line)
{
	array_for_each (word, &line->words) {
		if (!word->taken)
			die(line, "unexpected '%s'", word->key ? word->key : word->text);
	}
}

bool line_has_word(struct line *line)
{
	for (; line->next < line->words.count; line->next++) {
		const struct word *word = &line->words.items[line->next];
		if (!word->key && !word->taken)
			return true;
	}
	return false;
}

const char *line_word(struct line *line)
{
	if (!line_has_word(line))
		die(line, "a word is missing");
	line->words.items[line->next].taken = true;
	return line->words.items[line->next].text;
}

bool line_flag(struct line *line, const char *name)
{
	array_for_each (word, &line->words) {
		if (!word->key && !word->quoted && !word->taken && str_equal(word->text, name)) {
			word->taken = true;
			return true;
		}
	}
	return false;
}

const char *line_text(struct line *line, const char *key, const char *fallback)
{
	array_for_each (word, &line->words) {
		if (word->key && str_equal(word->key, key)) {
			word->taken = true;
			return word->text;
		}
	}
	return fallback;
}

uint64_t line_number(struct line *line, const char *key, uint64_t fallback)
{
	const char *text = line_text(line, key, NULL);
	return text ? parse_number(line, text) : fallback;
}

const char **line_list(struct line *line, const char *key)
{
	char *rest = arena_strdup(&line->strings, line_text(line, key, ""));
	const char **items = arena_alloc(&line->strings, (strlen(rest) + 2) * sizeof(*items));
	size_t count = 0;

	while (rest && *rest)
		items[count++] = strsep(&rest, ",");
	items[count] = NULL;
	return items;
}

size_t list_length(const char **list)
{
	size_t length = 0;

	while (list[length])
		length++;
	return length;
}

uint64_t line_bits(struct line *line, const char *key, const struct named_bits *names,
		   uint64_t fallback)
{
	const char **items = line_list(line, key);
	uint64_t bits = !*items || strchr("+-", **items) ? fallback : 0;

	for (; *items; items++) {
		const struct named_bits *found = find_bits(names, *items + strspn(*items, "+-"));
		if (!found)
			die(line, "%s has no item '%s'", key, *items);
		bits = **items == '-' ? bits & ~found->bits : bits | found->bits;
	}
	return bits;
}

uint64_t parse_number(const struct line *line, const char *text)
{
	char *end;
	uint64_t value = strtoull(text, &end, 0);

	if (end == text || *end)
		die(line, "'%s' is not a number", text);
	return value;
}

const struct named_bits *find_bits(const struct named_bits *names, const char *name)
{
	for (; names->name; names++) {
		if (str_equal(names->name, name))
			return names;
	}
	return NULL;
}
