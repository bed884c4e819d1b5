/* Lines of text for a terminal. */
#pragma once

#include "base/buffer.h"
#include "reports/format/table.h"

#define STYLE_BOLD "\033[1m"
#define STYLE_DIM "\033[2m"
#define STYLE_RED "\033[31m"
#define STYLE_GREEN "\033[32m"
#define STYLE_CYAN "\033[36m"
#define STYLE_RESET "\033[0m"

/* Writes the line without its trailing spaces. `style` may be NULL, and counts only with colour. */
void terminal_write_line(const struct view *view, struct buffer *line, const char *style);
