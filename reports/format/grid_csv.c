/* RFC 4180, with its CRLF. Cells hold no control characters, so a record is always one line. */
#include "reports/format/grid.h"

#include <string.h>

#include "base/str.h"

void grid_write_csv_text(FILE *out, const char *text)
{
	/* A spreadsheet runs what starts like a formula, unless an apostrophe comes first. */
	char first = text[strspn(text, " ")];
	bool is_formula = first && strchr("=+-@", first);
	/* Where the decimal sign is a comma, spreadsheets split at semicolons. */
	bool is_quoted = strpbrk(text, ",\";") || *text == ' ' || str_ends_with(text, " ");

	if (is_quoted)
		putc('"', out);
	if (is_formula)
		putc('\'', out);
	for (; *text; text++) {
		if (*text == '"')
			putc_unlocked('"', out);
		putc_unlocked(*text, out);
	}
	if (is_quoted)
		putc('"', out);
}

/* The header if `cells` is NULL. */
static void write_record(const struct grid *grid, const struct grid_cell *cells)
{
	FILE *out = grid->view->out;
	size_t fields = 0;
	bool is_empty = true;

	for (size_t i = 0; i < grid->column_count; i++) {
		if (grid->columns[i].kind == COLUMN_BAR)
			continue;
		const char *text = cells ? cells[i].text : grid->columns[i].key;
		if (fields++)
			putc(',', out);
		if (cells && cells[i].is_number)
			fputs(text, out);
		else
			grid_write_csv_text(out, text);
		is_empty = fields == 1 && !*text;
	}
	/* Readers skip an empty line. */
	fputs(is_empty ? "\"\"\r\n" : "\r\n", out);
}

void grid_write_csv(const struct grid *grid)
{
	if (grid->is_first_part)
		write_record(grid, NULL);
	for (size_t row = 0; row < grid->row_count; row++)
		write_record(grid, grid_at(grid, row, 0));
}
