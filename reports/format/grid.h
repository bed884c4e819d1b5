/* A table whose cells have become printable text, and the three ways to write one. */
#pragma once

#include "reports/format/table.h"

struct grid_cell {
	const char *prefix; /* layout in front of the text; neither is NULL */
	const char *text;
	bool is_number;
	double fraction; /* of a bar */
};

struct grid {
	const struct view *view;
	const struct column *columns;
	size_t column_count;
	const enum row_style *styles;
	size_t row_count;
	const struct grid_cell *cells; /* row by row */
	bool is_first_part;	       /* of a long table that is written in several */
	bool is_last_part;
};

static inline const struct grid_cell *grid_at(const struct grid *grid, size_t row, size_t column)
{
	return &grid->cells[row * grid->column_count + column];
}

void grid_write_text(const struct grid *grid);
void grid_write_csv(const struct grid *grid);
/* One cell, whose text has no control characters. */
void grid_write_csv_text(FILE *out, const char *text);
void grid_write_markdown(const struct grid *grid);
