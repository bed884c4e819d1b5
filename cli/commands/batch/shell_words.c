/*
 * No library reads the documented forms: wordexp expands variables and wildcards, and GLib and popt
 * drop the backslash of re:\d+ and know no curly quotes.
 */
#include "cli/commands/batch/shell_words.h"

#include <ctype.h>

#include "base/str.h"
#include "base/text/utf8.h"

/* A shell's quotes, and the curly ones that word processors put in their place. */
static const struct quote {
	const char *open;
	const char *close;
	bool has_escapes;
} quotes[] = {
	{ "'", "'" },
	{ "\"", "\"", .has_escapes = true },
	{ "‘", "’" },
	{ "“", "”" },
};

static const struct quote *quote_at(const char *text)
{
	for (size_t i = 0; i < COUNT_OF(quotes); i++)
		if (str_starts_with(text, quotes[i].open))
			return &quotes[i];
	return NULL;
}

/* Returns what follows the closing quote, or NULL if there is none. */
static const char *take_quoted(const char *text, const struct quote *quote, struct buffer *word)
{
	for (text += strlen(quote->open); *text; text++) {
		if (str_starts_with(text, quote->close))
			return text + strlen(quote->close);
		if (quote->has_escapes && text[0] == '\\' && text[1] && strchr("\"\\$`", text[1]))
			text++;
		buffer_putc(word, *text);
	}
	return NULL;
}

static const char *take_word(const char *text, struct buffer *word)
{
	while (text && *text && !utf8_blank_size(text)) {
		const struct quote *quote = quote_at(text);

		if (quote) {
			text = take_quoted(text, quote, word);
			continue;
		}
		/* A letter needs no escape, so its backslash is meant, as in re:\d+. */
		if (text[0] == '\\' && text[1] && !isalnum((unsigned char)text[1]))
			text++;
		buffer_putc(word, *text++);
	}
	return text;
}

bool shell_split(const char *text, struct arena *arena, string_list *words, struct error *err)
{
	AUTO_BUFFER struct buffer word = { 0 };

	for (;;) {
		text = utf8_skip_blanks(text);
		if (!*text || *text == '#')
			return true;
		word.size = 0;
		text = take_word(text, &word);
		if (!text)
			return error_set(err, ERROR_USAGE, "a quote is not closed");
		array_push(words, arena_strdup(arena, buffer_text(&word)));
	}
}

void shell_append_word(struct buffer *line, const char *word)
{
	bool is_plain = *word;

	for (const char *at = word; *at; at++)
		is_plain &= isalnum((unsigned char)*at) || strchr("%+,-./:=@_", *at);
	buffer_puts(line, line->size ? " " : "");
	buffer_puts(line, is_plain ? "" : "'");
	for (; *word; word++) {
		if (*word == '\'')
			buffer_puts(line, "'\\''");
		else
			buffer_putc(line, *word);
	}
	buffer_puts(line, is_plain ? "" : "'");
}
