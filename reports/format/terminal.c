#include "reports/format/terminal.h"

void terminal_write_line(const struct view *view, struct buffer *line, const char *style)
{
	while (line->size && line->data[line->size - 1] == ' ')
		line->size--;

	bool is_styled = view->color && style && line->size;
	fprintf(view->out, "%s%s%s\n", is_styled ? style : "", buffer_text(line),
		is_styled ? STYLE_RESET : "");
}
