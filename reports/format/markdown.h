/* Text that stays text in GitHub's Markdown, also in a table cell. It must already be printable. */
#pragma once

#include "base/buffer.h"

void markdown_append_prose(struct buffer *into, const char *text);
/* The same for the start of a line, where "- ", "1." and spaces would begin a block. */
void markdown_append_paragraph(struct buffer *into, const char *text);
/* A code span; nothing for empty text. */
void markdown_append_code(struct buffer *into, const char *text);
