#include "reports/batch/joined_csv.h"

#include <string.h>

#include "base/buffer.h"
#include "base/interner.h"
#include "reports/format/grid.h"

struct csv_joiner {
	FILE *out;
	struct interner titles;	 /* by column: its header, and how many equal ones precede it */
	ARRAY(uint32_t) columns; /* by the cell of the file that is being read */
	string_list cells;
	string_list row; /* by column */
	char *line;
	size_t line_capacity;
};

/* The cells keep their quotes. Our own records are always one line. */
static bool read_record(struct csv_joiner *joiner, FILE *file)
{
	bool is_quoted = false;

	joiner->cells.count = 0;
	if (getline(&joiner->line, &joiner->line_capacity, file) < 0)
		return false;
	joiner->line[strcspn(joiner->line, "\r\n")] = '\0';
	array_push(&joiner->cells, joiner->line);
	for (char *at = joiner->line; *at; at++) {
		is_quoted ^= *at == '"';
		if (*at == ',' && !is_quoted) {
			*at = '\0';
			array_push(&joiner->cells, at + 1);
		}
	}
	return true;
}

static void read_header(struct csv_joiner *joiner, FILE *file)
{
	struct interner seen = { 0 };

	read_record(joiner, file);
	joiner->columns.count = 0;
	array_for_each (cell, &joiner->cells) {
		AUTO_BUFFER struct buffer title = { 0 };

		buffer_puts(&title, *cell);
		while (interner_add(&seen, buffer_text(&title), title.size) < joiner->columns.count)
			buffer_putc(&title, '\0');
		array_push(&joiner->columns, interner_add(&joiner->titles, title.data, title.size));
	}
	interner_deinit(&seen);
}

static void copy_rows(struct csv_joiner *joiner, FILE *file, const char *recording)
{
	while (read_record(joiner, file)) {
		joiner->row.count = 0;
		array_extend(&joiner->row, interner_count(&joiner->titles));
		for (size_t i = 0; i < joiner->cells.count && i < joiner->columns.count; i++)
			joiner->row.items[joiner->columns.items[i]] = joiner->cells.items[i];
		grid_write_csv_text(joiner->out, recording);
		array_for_each (cell, &joiner->row)
			fprintf(joiner->out, ",%s", *cell ? *cell : "");
		fputs("\r\n", joiner->out);
	}
}

static bool read_file(struct csv_joiner *joiner, const struct recording_csv *csv, bool copies,
		      struct error *err)
{
	FILE *file = fopen(csv->path, "re");

	if (!file)
		return error_errno(err, "%s: cannot open", csv->path);
	read_header(joiner, file);
	if (copies)
		copy_rows(joiner, file, csv->recording);

	bool ok = !ferror(file) || error_errno(err, "%s: cannot read", csv->path);
	fclose(file);
	return ok;
}

bool joined_csv_write(const struct recording_csv *files, size_t count, FILE *out, struct error *err)
{
	struct csv_joiner joiner = { .out = out };
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++)
		ok = read_file(&joiner, &files[i], false, err);
	fputs("recording", out);
	for (uint32_t column = 0; column < interner_count(&joiner.titles); column++)
		fprintf(out, ",%s", interner_string(&joiner.titles, column));
	fputs("\r\n", out);
	for (size_t i = 0; ok && i < count; i++)
		ok = read_file(&joiner, &files[i], true, err);

	interner_deinit(&joiner.titles);
	array_free(&joiner.columns);
	array_free(&joiner.cells);
	array_free(&joiner.row);
	free(joiner.line);
	return ok;
}
