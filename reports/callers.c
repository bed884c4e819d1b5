#include "reports/callers.h"

#include "reports/shared/path_report.h"

static struct sample_rows find_callers(struct classifier *classifier, const struct sample *sample)
{
	size_t at = matcher_innermost(&classifier->match, sample->frames, sample->depth);

	if (at == sample->depth)
		return (struct sample_rows){ 0 };
	path_start(classifier, sample->frames[at]);
	while (++at < sample->depth && !path_is_full(classifier))
		path_append(classifier, sample->frames[at]);
	return path_finish(classifier, !path_is_full(classifier));
}

struct breakdown callers_breakdown(const struct pattern *match)
{
	return (struct breakdown){
		.find_rows = find_callers, .match = match, .depth = 1, .end_mark = "<root>"
	};
}

struct report *callers_create(struct request *request, struct error *err)
{
	static const struct path_words words = { "Callers of", "Caller", " < " };

	return path_report_create(request, &words, callers_breakdown(NULL), err);
}
