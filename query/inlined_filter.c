#include "query/inlined_filter.h"

#include <string.h>

#include "query/inlining_survey.h"
#include "query/match/sets.h"

bool is_in_program(const struct frame *function)
{
	return !(function->key.binary && sets_of_binary(function->key.binary));
}

bool is_library_template(const struct frame *function)
{
	return strstr(function->qualified, "::") && is_in_program(function) &&
	       sets_of_frame(function) & 1U << SET_STL;
}

/* A call that is only there to be stored must not change what the query's own patterns select. */
static bool would_be_matched(const struct query *query, const struct frame *call)
{
	array_for_each (pattern, &query->patterns)
		if (pattern_names_frame(*pattern, call))
			return true;
	return false;
}

static enum filter_class class_of(const struct frame_filter *base, const struct frame *frame)
{
	const struct inlined_filter *filter = CONTAINER_OF(base, const struct inlined_filter, base);
	const struct query *query = filter->query;

	if (!(frame->key.flags & FRAME_INLINED))
		return query->finds_code_in_library && is_library_template(frame) ?
			       FILTER_LIBRARY_FUNCTION :
			       FILTER_FUNCTION;
	if (filter->keeps_all)
		return FILTER_KEPT;
	array_for_each (part, &filter->parts)
		if (pattern_part_matches(*part, frame))
			return FILTER_KEPT;
	if (inlining_survey_keeps(query->inlining, frame) ||
	    (query->projection.stores_inlined && !would_be_matched(query, frame)))
		return FILTER_KEPT;
	return query->finds_code_in_library && frame->key.raw && !sets_of_frame(frame) ?
		       FILTER_KEPT_IN_LIBRARY :
		       FILTER_DROPPED;
}

void inlined_filter_init(struct inlined_filter *filter, const struct query *query)
{
	*filter = (struct inlined_filter){ .base.class_of = class_of, .query = query };
}

void inlined_filter_deinit(struct inlined_filter *filter)
{
	array_free(&filter->parts);
}
