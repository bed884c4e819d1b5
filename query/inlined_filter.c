#include "query/inlined_filter.h"

#include "query/match/sets.h"

bool is_library_template(const struct frame *function)
{
	const char *binary = function->key.binary;

	return sets_of_frame(function) & 1U << SET_STL && !(binary && sets_of_binary(binary));
}

static enum filter_class class_of(const struct frame_filter *base, const struct frame *frame)
{
	const struct inlined_filter *filter = CONTAINER_OF(base, const struct inlined_filter, base);

	if (!(frame->key.flags & FRAME_INLINED))
		return filter->keeps_code_in_library && is_library_template(frame) ?
			       FILTER_LIBRARY_FUNCTION :
			       FILTER_FUNCTION;
	array_for_each (part, &filter->parts)
		if (pattern_part_matches(*part, frame))
			return FILTER_KEPT;
	return filter->keeps_code_in_library && frame->key.raw && !sets_of_frame(frame) ?
		       FILTER_KEPT_IN_LIBRARY :
		       FILTER_DROPPED;
}

void inlined_filter_init(struct inlined_filter *filter, bool keeps_code_in_library)
{
	*filter = (struct inlined_filter){ .base.class_of = class_of,
					   .keeps_code_in_library = keeps_code_in_library };
}

void inlined_filter_deinit(struct inlined_filter *filter)
{
	array_free(&filter->parts);
}
