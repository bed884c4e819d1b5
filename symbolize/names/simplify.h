/* Simplifies a demangled name so that it can be parsed by matching brackets alone. */
#pragma once

#include "base/buffer.h"
#include "symbolize/names/slice.h"

struct simplified_name {
	/* The name without ABI tags, and without the parameters of lambdas and enclosing functions.
	 */
	struct buffer text;
	/* The same text with letters over each operator's symbol, such as the "<" of operator<. */
	struct buffer masked;
};

void simplified_name_init(struct simplified_name *simplified, struct slice name);
void simplified_name_deinit(struct simplified_name *simplified);

/* Whether a parenthesis directly after this masked text opens a function's parameters. */
bool masked_ends_in_name(struct slice masked);
/* Takes " const", " &&" and the like off the end. */
void masked_take_qualifiers(struct slice *masked);
