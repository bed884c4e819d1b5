#include "reports/split.h"

#include "reports/shared/path_report.h"

static struct sample_rows find_callees(struct classifier *classifier, const struct sample *sample)
{
	const uint32_t *frames = sample->frames;
	size_t at = matcher_outermost(&classifier->match, frames, sample->depth);

	if (at == sample->depth)
		return (struct sample_rows){ 0 };
	classifier->match_level = at;
	for (path_start(classifier, frames[at]); at && !path_is_full(classifier); at--)
		if (!frame_grouper_is_piece(&classifier->grouper, frames[at - 1], frames[at]))
			path_append(classifier, frames[at - 1]);
	return path_finish(classifier, !path_is_full(classifier));
}

struct breakdown split_breakdown(const struct pattern *match, size_t depth)
{
	return (struct breakdown){
		.find_rows = find_callees, .match = match, .depth = depth, .end_mark = SELF_MARK
	};
}

struct report *split_create(struct request *request, struct error *err)
{
	static const struct path_words words = { "Callees of", "Callee", " > " };

	return path_report_create(request, &words, split_breakdown(NULL, 1), err);
}
