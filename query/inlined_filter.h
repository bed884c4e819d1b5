/* The inlined calls that a query sees without --inline. It is decided from frames alone. */
#pragma once

#include "profile/frame_translator.h"
#include "query/match/pattern.h"

struct inlined_filter {
	struct frame_filter base;
	ARRAY(struct pattern_part) parts; /* the calls that match one of these */
	bool keeps_code_in_library;	  /* and the program's own calls inside library templates */
};

void inlined_filter_init(struct inlined_filter *filter, bool keeps_code_in_library);
void inlined_filter_deinit(struct inlined_filter *filter);

/* A function of the standard library that was compiled into a program, and so may hold its code. */
bool is_library_template(const struct frame *function);
