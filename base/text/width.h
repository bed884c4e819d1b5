/* The terminal columns that UTF-8 text takes, whatever the locale. An invalid byte takes one. */
#pragma once

#include <stddef.h>

size_t width_of(const char *text);

/* The size in bytes of the longest start of the text that fits in `columns`. */
size_t width_head(const char *text, size_t columns);
/* The longest end of the text that fits in `columns`. */
const char *width_tail(const char *text, size_t columns);
