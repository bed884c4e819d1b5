#include "reports/format/grid.h"

#include "reports/format/markdown.h"

#define NO_BREAK_SPACE "\xc2\xa0"

static void append_cell(struct buffer *line, const struct grid_cell *cell, enum column_kind kind)
{
	AUTO_BUFFER struct buffer text = { 0 };

	/* A browser would collapse the plain spaces that indent a tree. */
	for (const char *at = cell->prefix; *at; at++) {
		if (*at == ' ')
			buffer_puts(&text, NO_BREAK_SPACE);
		else
			buffer_putc(&text, *at);
	}
	buffer_puts(&text, cell->text);
	if (kind == COLUMN_NAME && !cell->is_number)
		markdown_append_code(line, buffer_text(&text));
	else
		markdown_append_prose(line, buffer_text(&text));
}

/* Lines 0 and 1 are the titles and the alignments. */
static void append_line(struct buffer *line, const struct grid *grid, size_t index)
{
	for (size_t i = 0; i < grid->column_count; i++) {
		const struct column *column = &grid->columns[i];
		if (column->kind == COLUMN_BAR)
			continue;
		buffer_puts(line, "| ");
		if (index == 0)
			markdown_append_prose(line, column->title);
		else if (index == 1)
			buffer_puts(line, column->kind == COLUMN_NUMBER ? "---:" : "---");
		else
			append_cell(line, grid_at(grid, index - 2, i), column->kind);
		buffer_putc(line, ' ');
	}
	buffer_puts(line, "|\n");
}

void grid_write_markdown(const struct grid *grid)
{
	AUTO_BUFFER struct buffer line = { 0 };

	for (size_t i = grid->is_first_part ? 0 : 2; i < grid->row_count + 2; i++) {
		line.size = 0;
		append_line(&line, grid, i);
		fputs(buffer_text(&line), grid->view->out);
	}
	if (grid->is_last_part)
		putc('\n', grid->view->out);
}
