/* The blanks around typed text, with those that web pages and word processors slip in. */
#pragma once

#include <stddef.h>

/* The size in bytes of the blank that starts the text, or 0. */
size_t trim_blank_size(const char *text);
/* Cuts the end in place, and returns the first character that is no blank. */
char *trim(char *text);
