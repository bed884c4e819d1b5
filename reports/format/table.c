#include "reports/format/table.h"

#include <inttypes.h>
#include <math.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/numbers.h"
#include "base/str.h"
#include "base/text/utf8.h"
#include "reports/format/digits.h"
#include "reports/format/grid.h"

#define NS_PER_MS 1e6

/* Costs wait until the table is printed, so that all of a column get the same decimals. */
enum cost_kind { COST_NONE, COST_MILLISECONDS, COST_COUNT, COST_KINDS };

struct table_cell {
	size_t row;
	size_t column;
	struct grid_cell content;
	enum cost_kind cost_kind;
	bool is_change;
	double cost;
};

struct table {
	struct view view;
	ARRAY(struct column) columns;
	ARRAY(enum row_style) styles;
	ARRAY(struct table_cell) cells;
	size_t next_column;
	struct arena texts;
	bool has_printed_rows;
};

static const struct grid_cell blank = { .prefix = "", .text = "" };

struct table *table_create(const struct view *view)
{
	struct table *table = mem_zeroed(1, sizeof(*table));
	table->view = *view;
	return table;
}

void table_destroy(struct table *table)
{
	if (!table)
		return;
	array_free(&table->columns);
	array_free(&table->styles);
	array_free(&table->cells);
	arena_deinit(&table->texts);
	free(table);
}

static const char *keep_printable(struct table *table, const char *text)
{
	if (!text || !*text)
		return "";

	AUTO_BUFFER struct buffer printable = { 0 };
	utf8_append_printable(&printable, text);
	return arena_text(&table->texts, printable.data, printable.size);
}

void table_add_column(struct table *table, struct column column)
{
	column.title = keep_printable(table, column.title);
	column.key = keep_printable(table, column.key);
	array_push(&table->columns, column);
}

void table_add_columns(struct table *table, const struct column *columns, size_t count)
{
	for (size_t i = 0; i < count; i++)
		table_add_column(table, columns[i]);
}

void table_add_row(struct table *table, enum row_style style)
{
	array_push(&table->styles, style);
	table->next_column = 0;
}

static struct table_cell *add_cell(struct table *table)
{
	array_push(&table->cells, (struct table_cell){ .row = table->styles.count - 1,
						       .column = table->next_column++,
						       .content = blank });
	return array_last(&table->cells);
}

void table_blank(struct table *table)
{
	table->next_column++;
}

void table_indented(struct table *table, const char *prefix, const char *text)
{
	struct table_cell *cell = add_cell(table);
	cell->content.prefix = keep_printable(table, prefix);
	cell->content.text = keep_printable(table, text);
}

void table_text(struct table *table, const char *text)
{
	table_indented(table, "", text);
}

void table_bar(struct table *table, double fraction)
{
	add_cell(table)->content.fraction = fraction > 0 ? MIN(fraction, 1.0) : 0;
}

static bool is_for_people(const struct table *table)
{
	return table->view.format != FORMAT_CSV;
}

static void add_number(struct table *table, const char *text)
{
	struct table_cell *cell = add_cell(table);
	cell->content.text = text;
	cell->content.is_number = true;
}

void table_rest_name(struct table *table, const char *prefix, size_t count)
{
	AUTO_FREE char *name = mem_printf("<%zu more>", count);

	table_indented(table, prefix, name);
}

void table_count(struct table *table, uint64_t count)
{
	add_number(table, is_for_people(table) ?
				  arena_strdup(&table->texts, units_count(count).text) :
				  arena_printf(&table->texts, "%" PRIu64, count));
}

void table_integer(struct table *table, int64_t value)
{
	add_number(table, arena_printf(&table->texts, "%" PRId64, value));
}

static bool shows_as_zero(const struct number_text *number)
{
	return !strpbrk(number->text, "123456789");
}

static const char *describe_number(struct arena *texts, double value, int decimals, bool is_change,
				   const char *suffix)
{
	struct number_text number = units_decimal(value, decimals);
	bool has_plus = is_change && value > 0 && !shows_as_zero(&number);
	return arena_printf(texts, "%s%s%s", has_plus ? "+" : "", number.text,
			    isfinite(value) ? suffix : "");
}

static void add_decimal(struct table *table, double value, int decimals, bool is_change,
			const char *suffix)
{
	if (is_for_people(table))
		add_number(table,
			   describe_number(&table->texts, value, decimals, is_change, suffix));
	else if (isfinite(value))
		add_number(table, arena_strdup(&table->texts, digits_fixed(value, decimals).text));
	else
		table_blank(table);
}

void table_decimal(struct table *table, double value, int decimals)
{
	add_decimal(table, value, decimals, false, "");
}

void table_percent(struct table *table, double percent)
{
	add_decimal(table, percent, 2, false, "%");
}

void table_percent_change(struct table *table, double percent)
{
	add_decimal(table, percent, 2, true, "%");
}

static void add_cost(struct table *table, double cost, const char *unit, bool is_change)
{
	if (!isfinite(cost)) {
		table_decimal(table, cost, 0);
	} else if (!is_for_people(table)) {
		add_number(table, arena_strdup(&table->texts, digits_exact(cost).text));
	} else {
		struct table_cell *cell = add_cell(table);
		bool is_time = str_equal(unit, "ns");
		cell->content.is_number = true;
		cell->cost_kind = is_time ? COST_MILLISECONDS : COST_COUNT;
		cell->cost = is_time ? cost / NS_PER_MS : cost;
		cell->is_change = is_change;
	}
}

void table_cost(struct table *table, double cost, const char *unit)
{
	add_cost(table, cost, unit, false);
}

void table_cost_change(struct table *table, double cost, const char *unit)
{
	add_cost(table, cost, unit, true);
}

/* What is known of a column's costs of one kind. */
struct cost_range {
	double largest;
	bool has_fractions;
};

static const char *describe_cost(struct arena *texts, const struct table_cell *cell,
				 const struct cost_range *range)
{
	bool is_time = cell->cost_kind == COST_MILLISECONDS;
	bool is_whole = !is_time && (!range->has_fractions || range->largest >= 1000);
	int decimals = is_whole ? 0 : units_decimals_for(range->largest);
	const char *suffix = is_time ? " ms" : "";
	struct number_text number = digits_fixed(cell->cost, decimals);

	/* A small cost is not no cost. */
	if (cell->cost > 0 && !cell->is_change && shows_as_zero(&number)) {
		number.text[strlen(number.text) - 1] = '1';
		return arena_printf(texts, "<%s%s", number.text, suffix);
	}
	return describe_number(texts, cell->cost, decimals, cell->is_change, suffix);
}

static bool is_inside(const struct table *table, const struct table_cell *cell)
{
	return cell->row < table->styles.count && cell->column < table->columns.count;
}

static struct grid_cell *make_grid_cells(const struct table *table, struct arena *texts)
{
	size_t width = table->columns.count;
	struct grid_cell *cells = mem_resize(NULL, table->styles.count, width * sizeof(*cells));
	AUTO_FREE struct cost_range(*ranges)[COST_KINDS] = mem_zeroed(width, sizeof(*ranges));

	for (size_t i = 0; i < table->styles.count * width; i++)
		cells[i] = blank;
	array_for_each (cell, &table->cells) {
		if (!is_inside(table, cell))
			continue;
		struct cost_range *range = &ranges[cell->column][cell->cost_kind];
		range->largest = MAX(range->largest, fabs(cell->cost));
		range->has_fractions |= cell->cost != floor(cell->cost);
	}
	array_for_each (cell, &table->cells) {
		if (!is_inside(table, cell))
			continue;
		struct grid_cell *made = &cells[cell->row * width + cell->column];
		*made = cell->content;
		if (cell->cost_kind != COST_NONE)
			made->text =
				describe_cost(texts, cell, &ranges[cell->column][cell->cost_kind]);
	}
	return cells;
}

static void print_rows(const struct table *table, bool is_last_part)
{
	if (!table->columns.count)
		return;

	struct arena texts = { 0 };
	AUTO_FREE struct grid_cell *cells = make_grid_cells(table, &texts);
	const struct grid grid = { .view = &table->view,
				   .columns = table->columns.items,
				   .column_count = table->columns.count,
				   .styles = table->styles.items,
				   .row_count = table->styles.count,
				   .cells = cells,
				   .is_first_part = !table->has_printed_rows,
				   .is_last_part = is_last_part };

	if (table->view.format == FORMAT_TEXT)
		grid_write_text(&grid);
	else if (table->view.format == FORMAT_CSV)
		grid_write_csv(&grid);
	else if (table->view.format == FORMAT_MARKDOWN)
		grid_write_markdown(&grid);
	arena_deinit(&texts);
}

void table_print(const struct table *table)
{
	print_rows(table, true);
}

void table_print_if_long(struct table *table)
{
	enum { MANY_ROWS = 256 };

	if (table->styles.count < MANY_ROWS)
		return;
	print_rows(table, false);
	table->has_printed_rows = true;
	table->styles.count = table->cells.count = 0;
	for (size_t i = 0; i < table->columns.count; i++)
		table->columns.items[i].title = table->columns.items[i].key = "";
	arena_deinit(&table->texts);
}
