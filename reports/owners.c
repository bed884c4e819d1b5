/*
 * Whose code causes the time in a library function. The walk from the leaf passes over library
 * code, so an allocator's internals and the page faults under it count for malloc.
 */
#include "reports/shared/path_report.h"

static void add(void *state, const struct sample *sample)
{
	struct path_part *part = state;
	size_t matched_at = sample->depth;
	size_t at = 0;

	if (part->question->leaf_only && !matcher_test(&part->pattern, sample->frames[0]))
		return;
	for (; at < sample->depth; at++) {
		if (matcher_test(&part->pattern, sample->frames[at]))
			matched_at = at;
		else if (!matcher_test(&part->skip, sample->frames[at]))
			break;
	}
	if (matched_at == sample->depth)
		return;

	path_part_start(part, sample->frames[matched_at]);
	if (at == sample->depth)
		array_push(&part->path, part->end_mark);
	while (at < sample->depth && !path_part_is_full(part))
		array_push(&part->path, sample->frames[at++]);
	path_part_count(part, sample);
}

struct report *owners_create(const struct path_question *question)
{
	static const struct path_kind kind = { "Owners of", "Owner", " < ", "<none>", add };
	return path_report_create(&kind, question);
}
