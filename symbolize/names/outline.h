/* The first pass over a demangled name, from the left, which leaves only honest brackets. */
#pragma once

#include "base/buffer.h"
#include "symbolize/names/slice.h"

struct outline {
	/* The name without ABI tags, or the parameters of lambdas and enclosing functions. */
	struct buffer text;
	/* The same, but an operator's symbol or type is spelled with letters. */
	struct buffer shape;
};

void outline_init(struct outline *outline, struct slice name);
void outline_deinit(struct outline *outline);

/* Whether a parenthesis directly after this part of a shape opens a function's parameters. */
bool outline_ends_in_name(struct slice shape);
/* Takes " const", " &&" and the like off the end. */
void outline_take_qualifiers(struct slice *shape);
