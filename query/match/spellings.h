/* The names by which a pattern finds a function, besides the one that its frame shows. */
#pragma once

#include <stdbool.h>

#include "base/array.h"
#include "symbolize/frame.h"

struct source_spelling {
	char *text;
	bool is_rust;
};

typedef ARRAY(struct source_spelling) spelling_list;

/* Rust's source spellings, also of aliases; a script's bare name; the C library's public name. */
spelling_list spellings_of(const struct frame *frame);
void spellings_free(spelling_list *spellings);
