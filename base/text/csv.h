/* Rows of cells, quoted as RFC 4180 has it. Spaces around a cell are no part of it. */
#pragma once

#include "base/array.h"
#include "base/text/text_file.h"

/* Start with { .file = file, .delimiter = delimiter }. */
struct csv {
	struct text_file *file;
	char delimiter;

	string_list cells;  /* of the current row: at least one, valid until the next */
	size_t line_number; /* where that row starts */
	struct buffer text;
};

enum csv_result { CSV_ROW, CSV_END, CSV_FAILED };

void csv_deinit(struct csv *csv);

/* Passes over rows whose cells are all empty. The caller adds the line to an error. */
enum csv_result csv_next_row(struct csv *csv, struct error *err);
/* Makes one line the current row, to try a delimiter on it. False if its quotes are wrong. */
bool csv_split_line(struct csv *csv, const char *line);
