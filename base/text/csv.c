/*
 * libcsv does not fit: its strict mode refuses a quote inside a bare cell, and its lax mode takes
 * text after a closing quote for more of the cell, which silently joins rows.
 */
#include "base/text/csv.h"

#include <string.h>

void csv_deinit(struct csv *csv)
{
	array_free(&csv->cells);
	buffer_deinit(&csv->text);
}

static bool is_padding(const struct csv *csv, char byte)
{
	return byte == ' ' || (byte == '\t' && csv->delimiter != '\t');
}

static const char *skip_padding(const struct csv *csv, const char *at)
{
	while (is_padding(csv, *at))
		at++;
	return at;
}

/* This and take_quoted return what follows the cell. */
static const char *take_bare(struct csv *csv, const char *at)
{
	const char *end = strchrnul(at, csv->delimiter);
	size_t length = (size_t)(end - at);

	while (length && is_padding(csv, at[length - 1]))
		length--;
	buffer_append(&csv->text, at, length);
	return end;
}

/*
 * Continues in the next lines of `more`, unless it is NULL. Gives NULL if the quote is never
 * closed.
 */
static const char *take_quoted(struct csv *csv, const char *at, struct text_file *more)
{
	while (at) {
		const char *quote = strchrnul(at, '"');

		buffer_append(&csv->text, at, (size_t)(quote - at));
		if (*quote && quote[1] != '"')
			return skip_padding(csv, quote + 1);
		buffer_putc(&csv->text, *quote ? '"' : '\n');
		if (*quote)
			at = quote + 2;
		else
			at = more ? text_file_next_line(more) : NULL;
	}
	return NULL;
}

static bool split(struct csv *csv, const char *at, struct text_file *more, struct error *err)
{
	csv->text.size = 0;
	csv->cells.count = 0;
	do {
		at = skip_padding(csv, at);
		at = *at == '"' ? take_quoted(csv, at + 1, more) : take_bare(csv, at);
		if (!at)
			return error_set(err, ERROR_USAGE, "a quote is never closed");
		if (*at && *at != csv->delimiter)
			return error_set(err, ERROR_USAGE,
					 "text follows a closing quote; a quote inside quotes is "
					 "written twice");
		buffer_putc(&csv->text, '\0');
	} while (*at++);

	for (size_t i = 0; i < csv->text.size; i += strlen(csv->text.data + i) + 1)
		array_push(&csv->cells, csv->text.data + i);
	return true;
}

enum csv_result csv_next_row(struct csv *csv, struct error *err)
{
	for (const char *line; (line = text_file_next_line(csv->file));) {
		csv->line_number = csv->file->line_number;
		if (!split(csv, line, csv->file, err))
			return CSV_FAILED;
		/* Empty cells leave only their NULs. */
		if (csv->text.size > csv->cells.count)
			return CSV_ROW;
	}
	return CSV_END;
}

bool csv_split_line(struct csv *csv, const char *line)
{
	struct error ignored;

	csv->line_number = csv->file->line_number;
	return split(csv, line, NULL, &ignored);
}
