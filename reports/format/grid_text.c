/* Aligned columns, fitted to the terminal. Names give way, then bars; numbers never do. */
#include "reports/format/grid.h"

#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/numbers.h"
#include "base/text/width.h"
#include "reports/format/name_fit.h"
#include "reports/format/terminal.h"

enum {
	GAP = 2,
	BAR_WIDEST = 16,
	BAR_NARROWEST = 8,
	NAME_NARROWEST = 16, /* rather than go below this, lines run over */
	NAME_WORTH_A_BAR = 28,
};

static const char *const row_styles[] = {
	[ROW_PLAIN] = NULL,
	[ROW_DIM] = STYLE_DIM,
	[ROW_GOOD] = STYLE_GREEN,
	[ROW_BAD] = STYLE_RED,
};

struct layout {
	const struct grid *grid;
	size_t *needed; /* by column, to cut nothing */
	size_t bar_width;
	size_t name_width; /* the most that any name column gets */
};

static size_t needed_width(const struct grid *grid, size_t column)
{
	size_t widest = width_of(grid->columns[column].title);
	for (size_t row = 0; row < grid->row_count; row++) {
		const struct grid_cell *cell = grid_at(grid, row, column);
		size_t width = width_of(cell->prefix) + width_of(cell->text);
		widest = MAX(widest, width);
	}
	return widest;
}

/* 0 leaves the column out. */
static size_t column_width(const struct layout *layout, size_t index)
{
	const struct column *column = &layout->grid->columns[index];

	if (column->kind == COLUMN_BAR)
		return layout->bar_width ? MAX(layout->bar_width, layout->needed[index]) : 0;
	if (column->kind != COLUMN_NAME)
		return layout->needed[index];
	size_t title_width = width_of(column->title);
	return MIN(layout->needed[index], MAX(layout->name_width, title_width));
}

static bool fits(const struct layout *layout)
{
	size_t total = 0;
	for (size_t i = 0; i < layout->grid->column_count; i++) {
		size_t width = column_width(layout, i);
		total += width && total ? GAP + width : width;
	}
	return total <= layout->grid->view->width;
}

static void fit_to_terminal(struct layout *layout)
{
	layout->name_width = layout->grid->view->width;
	while (layout->bar_width > BAR_NARROWEST && !fits(layout))
		layout->bar_width--;

	size_t widest = layout->name_width;
	layout->name_width = NAME_WORTH_A_BAR;
	if (!fits(layout))
		layout->bar_width = 0;

	/* The widest names that fit, by bisection. */
	size_t narrowest = NAME_NARROWEST;
	while (narrowest < widest) {
		layout->name_width = widest - (widest - narrowest) / 2;
		if (fits(layout))
			narrowest = layout->name_width;
		else
			widest = layout->name_width - 1;
	}
	layout->name_width = narrowest;
}

static void shorten_column(const struct grid *grid, struct grid_cell *cells, size_t column,
			   size_t width, struct arena *texts)
{
	const char *ellipsis = grid->view->unicode ? "…" : "...";
	AUTO_FREE struct fitted_name *names = mem_zeroed(grid->row_count, sizeof(*names));

	for (size_t row = 0; row < grid->row_count; row++) {
		struct grid_cell *cell = &cells[row * grid->column_count + column];
		/* Deep in a tree, the outer branches make room for the name. */
		size_t for_name = MIN(width_of(cell->text), MAX(width / 2, NAME_NARROWEST - 4U));
		if (width_of(cell->prefix) + for_name > width)
			cell->prefix = arena_printf(
				texts, "%s%s", ellipsis,
				width_tail(cell->prefix, width - for_name - width_of(ellipsis)));
		names[row] = (struct fitted_name){ .name = cell->text,
						   .columns = width - width_of(cell->prefix) };
	}
	name_fit_all(names, grid->row_count, ellipsis, texts);
	for (size_t row = 0; row < grid->row_count; row++)
		cells[row * grid->column_count + column].text = names[row].shown;
}

static void append_spaces(struct buffer *line, size_t count)
{
	memset(buffer_reserve(line, count), ' ', count);
	line->size += count;
}

/* Returns the columns that it took. */
static size_t append_bar(struct buffer *line, const struct view *view, double fraction,
			 size_t width, bool has_own_color)
{
	static const char *const partial_blocks[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
	size_t eighths = view->unicode ? (size_t)lround(fraction * (double)width * 8) :
					 (size_t)lround(fraction * (double)width) * 8;
	bool is_colored = view->color && has_own_color && eighths;

	buffer_puts(line, is_colored ? STYLE_CYAN : "");
	for (size_t i = 0; i < eighths / 8; i++)
		buffer_puts(line, view->unicode ? "█" : "#");
	buffer_puts(line, partial_blocks[eighths % 8]);
	buffer_puts(line, is_colored ? STYLE_RESET : "");
	return (eighths + 7) / 8;
}

static void write_row(const struct layout *layout, const struct grid_cell *cells, const char *style)
{
	const struct grid *grid = layout->grid;
	AUTO_BUFFER struct buffer line = { 0 };
	size_t padding = 0; /* owed to the column before */

	for (size_t i = 0; i < grid->column_count; i++) {
		const struct grid_cell *cell = &cells[i];
		size_t width = column_width(layout, i);
		if (!width)
			continue;

		size_t spare = saturating_sub(width, width_of(cell->prefix) + width_of(cell->text));
		bool is_right = grid->columns[i].kind == COLUMN_NUMBER;
		append_spaces(&line, padding + (is_right ? spare : 0));
		buffer_puts(&line, cell->prefix);
		buffer_puts(&line, cell->text);
		if (grid->columns[i].kind == COLUMN_BAR)
			spare -= append_bar(&line, grid->view, cell->fraction, spare, !style);
		padding = GAP + (is_right ? 0 : spare);
	}
	terminal_write_line(grid->view, &line, style);
}

static void write_titles(const struct layout *layout)
{
	const struct grid *grid = layout->grid;
	AUTO_FREE struct grid_cell *titles = mem_zeroed(grid->column_count, sizeof(*titles));
	bool has_title = false;

	for (size_t i = 0; i < grid->column_count; i++) {
		titles[i] = (struct grid_cell){ .prefix = "", .text = grid->columns[i].title };
		has_title |= *titles[i].text != '\0';
	}
	if (has_title)
		write_row(layout, titles, STYLE_DIM);
}

void grid_write_text(const struct grid *grid)
{
	AUTO_FREE size_t *needed = mem_zeroed(grid->column_count, sizeof(*needed));
	for (size_t i = 0; i < grid->column_count; i++)
		needed[i] = needed_width(grid, i);

	struct layout layout = { grid, needed, BAR_WIDEST, SIZE_MAX };
	if (grid->view->width)
		fit_to_terminal(&layout);

	struct arena texts = { 0 };
	AUTO_FREE struct grid_cell *cells =
		mem_copy(grid->cells, grid->row_count * grid->column_count * sizeof(*cells));
	for (size_t i = 0; i < grid->column_count; i++)
		if (grid->columns[i].kind == COLUMN_NAME && column_width(&layout, i) < needed[i])
			shorten_column(grid, cells, i, column_width(&layout, i), &texts);

	write_titles(&layout);
	for (size_t row = 0; row < grid->row_count; row++)
		write_row(&layout, &cells[row * grid->column_count], row_styles[grid->styles[row]]);
	arena_deinit(&texts);
}
