/* Who calls a function, from its innermost match toward the root. */
#include "reports/shared/path_report.h"

static void add(void *state, const struct sample *sample)
{
	struct path_part *part = state;
	size_t at = matcher_innermost(&part->pattern, sample->frames, sample->depth);

	if (at == sample->depth)
		return;
	path_part_start(part, sample->frames[at]);
	while (++at < sample->depth && !path_part_is_full(part))
		array_push(&part->path, sample->frames[at]);
	if (!path_part_is_full(part))
		array_push(&part->path, part->end_mark);
	path_part_count(part, sample);
}

struct report *callers_create(const struct path_question *question)
{
	static const struct path_kind kind = { "Callers of", "Caller", " < ", "<root>", add };
	return path_report_create(&kind, question);
}
