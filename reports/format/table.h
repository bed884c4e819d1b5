/* Rows and columns, written as aligned text, CSV or Markdown. Any text is safe to put in a cell. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/memory.h"

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_MARKDOWN };

/* Where a report goes and how it looks. Write errors are left in the FILE for cli/ to find. */
struct view {
	FILE *out;
	enum format format;
	size_t top;	/* rows to show; SIZE_MAX for all */
	unsigned width; /* of the terminal; 0 when names are never to be cut */
	bool color;
	bool unicode; /* the locale can show block characters */
};

enum column_kind {
	COLUMN_NUMBER, /* right-aligned; filled only by the number cells */
	COLUMN_TEXT,
	COLUMN_NAME, /* code, such as a function or a path: what is shortened to fit the terminal */
	COLUMN_BAR,  /* drawn in text, left out of CSV and Markdown */
};

struct column {
	const char *title; /* for people; copied */
	const char *key;   /* the CSV header; copied */
	enum column_kind kind;
};

enum row_style { ROW_PLAIN, ROW_DIM, ROW_GOOD, ROW_BAD };

struct table;

struct table *table_create(const struct view *view);
void table_destroy(struct table *table);
void table_add_column(struct table *table, struct column column);
void table_add_columns(struct table *table, const struct column *columns, size_t count);

/* Starts a row. Cells then fill it from the left; those not given are blank. */
void table_add_row(struct table *table, enum row_style style);
void table_blank(struct table *table);
void table_text(struct table *table, const char *text);
/* Text with a prefix that is layout, such as the branches of a tree. CSV leaves the prefix out. */
void table_indented(struct table *table, const char *prefix, const char *text);
/* The name of the row that stands for `count` that were left out. */
void table_rest_name(struct table *table, const char *prefix, size_t count);
/* 1,234,567 for people; digits in CSV. */
void table_count(struct table *table, uint64_t count);
/* A pid or a time stamp: digits everywhere. */
void table_integer(struct table *table, int64_t value);
void table_decimal(struct table *table, double value, int decimals);
/* 12.34% for people; the bare number in CSV. */
void table_percent(struct table *table, double percent);
/* A weight in `unit`. People get "ns" as ms and anything else as a count; CSV gets it unscaled. */
void table_cost(struct table *table, double cost, const char *unit);
/* The same two with a sign, for changes. */
void table_percent_change(struct table *table, double percent);
void table_cost_change(struct table *table, double cost, const char *unit);
void table_bar(struct table *table, double fraction);

/*
 * CSV lines end in CRLF, and a text cell that starts like a formula gets a leading apostrophe. A
 * number that is not finite is "n/a", or blank in CSV. Under FORMAT_JSON nothing is written.
 */
void table_print(const struct table *table);
/*
 * For CSV and Markdown of any length: between rows, writes and forgets those so far if they are
 * many.
 */
void table_print_if_long(struct table *table);

/* Lines of prose around tables. CSV has none. The formatted text is escaped as a whole. */
void view_heading(const struct view *view, const char *format, ...) PRINTF_LIKE(2, 3);
void view_line(const struct view *view, const char *format, ...) PRINTF_LIKE(2, 3);
void view_blank_line(const struct view *view);
/* A heading below something else. */
void view_section(const struct view *view, const char *format, ...) PRINTF_LIKE(2, 3);

enum { CELL_EIGHTHS = 8 };
/* One character of an upright bar, filled so high. */
const char *view_chart_cell(const struct view *view, uint64_t eighths);
