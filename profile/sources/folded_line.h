/* One line of folded text: `root;...;leaf COUNT`. */
#pragma once

#include <stdint.h>

enum folded_form {
	FOLDED_STACK,
	FOLDED_BLANK, /* or a comment */
	FOLDED_NO_COUNT,
	FOLDED_TWO_COUNTS,
	FOLDED_BAD_COUNT, /* negative, or too large */
};

enum { FOLDED_MILLION = 1000000 };

struct folded_line {
	char *stack; /* inside the line, without quotes */
	uint64_t whole;
	uint32_t millionths;
};

/* Edits the line. The result is filled in only for FOLDED_STACK. */
enum folded_form folded_line_parse(char *text, struct folded_line *line);
