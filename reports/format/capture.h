/* A view that prints into memory, for text that goes inside another format. */
#pragma once

#include "reports/format/table.h"

/* Must stay in place. */
struct capture {
	struct view view;
	char *text;
	size_t size;
};

/* The view shows all rows, and cuts no name. */
void capture_begin(struct capture *capture, enum format format);
/* The caller frees the text. */
char *capture_end(struct capture *capture);
