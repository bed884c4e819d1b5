#include "profile/sources/folded_roots.h"

#include <stdio.h>
#include <string.h>

bool folded_has_native_root(const char *stack)
{
	/* The first word may be a thread, and the second a stray frame. */
	enum { WORDS_TRIED = 3 };
	char word[64];

	for (int i = 0; i < WORDS_TRIED && *stack; i++) {
		size_t length = strcspn(stack, ";");

		snprintf(word, sizeof(word), "%.*s", (int)MIN(length, sizeof(word) - 1), stack);
		if ((roles_of_name(word) & (ROLE_ROOT | ROLE_MAIN)) == ROLE_ROOT)
			return true;
		stack += length + (stack[length] == ';');
	}
	return false;
}

/* Methods and scripts, as in "java/lang/Thread.run" or "<module> (app.py:3)", have other roots. */
static bool is_managed(const struct frame *frame)
{
	return frame->key.raw && frame->key.raw[0] != '[' &&
	       (frame->key.flags & FRAME_JIT || strpbrk(frame->key.raw, "./"));
}

enum truncation folded_judge_stack(struct frame_roles *roles, const struct sample *sample,
				   bool is_native)
{
	struct frame_span rest = { .frames = sample->frames, .depth = sample->depth - 1 };
	uint32_t first_word = sample->frames[rest.depth];

	if (!rest.depth)
		return TRUNCATION_UNKNOWN;

	const struct frame *outermost = frame_table_get(roles->table, rest.frames[rest.depth - 1]);
	if ((outermost->key.flags | frame_table_get(roles->table, first_word)->key.flags) &
	    FRAME_MARK)
		return TRUNCATION_IN_INPUT;

	/* Beside native roots, a first word "main" is a thread's name. */
	unsigned first_roles = frame_roles_of(roles, first_word);
	if (first_roles & ROLE_ROOT && !(is_native && first_roles & ROLE_MAIN))
		return TRUNCATION_NONE;

	enum truncation truncation = roots_judge_named(roles, rest, TRUNCATION_IN_INPUT);
	bool is_unmapped = !outermost->key.raw && !outermost->key.binary;
	return !truncation || is_unmapped || (is_native && !is_managed(outermost)) ?
		       truncation :
		       TRUNCATION_UNKNOWN;
}
