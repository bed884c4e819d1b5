/* The prose around tables. In Markdown each line is a block, and ends with its own blank line. */
#include "reports/format/table.h"

#include "base/numbers.h"
#include "base/text/utf8.h"
#include "reports/format/markdown.h"
#include "reports/format/terminal.h"

static void PRINTF_LIKE(3, 0)
	write_prose(const struct view *view, bool is_heading, const char *format, va_list args)
{
	AUTO_FREE char *text = mem_vprintf(format, args);
	AUTO_BUFFER struct buffer line = { 0 };
	utf8_append_printable(&line, text);

	if (view->format == FORMAT_TEXT) {
		terminal_write_line(view, &line, is_heading ? STYLE_BOLD : NULL);
	} else if (view->format == FORMAT_MARKDOWN && line.size) {
		AUTO_BUFFER struct buffer escaped = { 0 };
		buffer_puts(&escaped, is_heading ? "### " : "");
		markdown_append_paragraph(&escaped, buffer_text(&line));
		terminal_write_line(view, &escaped, NULL);
		putc('\n', view->out);
	}
}

void view_heading(const struct view *view, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	write_prose(view, true, format, args);
	va_end(args);
}

void view_line(const struct view *view, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	write_prose(view, false, format, args);
	va_end(args);
}

void view_blank_line(const struct view *view)
{
	if (view->format == FORMAT_TEXT)
		putc('\n', view->out);
}

void view_section(const struct view *view, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	view_blank_line(view);
	write_prose(view, true, format, args);
	va_end(args);
}

const char *view_chart_cell(const struct view *view, uint64_t eighths)
{
	static const char *const blocks[] = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	static const char *const plain[] = { " ", "_", "_", ".", ".", ":", ":", "#", "#" };

	return (view->unicode ? blocks : plain)[MIN(eighths, (uint64_t)CELL_EIGHTHS)];
}
