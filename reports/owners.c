#include "reports/owners.h"

#include "reports/shared/path_report.h"

/*
 * The walk from the leaf passes over library code, so an allocator's internals and the page faults
 * under it count for malloc.
 */
static struct sample_rows find_owner(struct classifier *classifier, const struct sample *sample)
{
	size_t matched_at = sample->depth;
	size_t at = 0;

	if (classifier->breakdown->leaf_only &&
	    !matcher_test(&classifier->match, sample->frames[0]))
		return (struct sample_rows){ 0 };
	for (; at < sample->depth; at++) {
		if (matcher_test(&classifier->match, sample->frames[at]))
			matched_at = at;
		else if (!matcher_test(&classifier->skip, sample->frames[at]))
			break;
	}
	if (matched_at == sample->depth)
		return (struct sample_rows){ 0 };

	path_start(classifier, sample->frames[matched_at]);
	for (size_t i = at; i < sample->depth && !path_is_full(classifier); i++)
		path_append(classifier, sample->frames[i]);
	return path_finish(classifier, at == sample->depth);
}

static const struct pattern *read_skip_list(struct request *request, struct error *err)
{
	string_list skips = args_all(&request->args, "skip");
	size_t set_count;
	const char *const *sets = pattern_builtin_sets(&set_count);

	for (size_t i = 0; i < set_count && !args_flag(&request->args, "no-default-skip"); i++)
		array_push(&skips, sets[i]);

	const struct pattern *skip = settings_compile(&request->settings, skips.items, skips.count,
						      PATTERN_FOR_FRAMES, err);
	array_free(&skips);
	return skip;
}

struct report *owners_create(struct request *request, struct error *err)
{
	static const struct path_words words = { "Owners of", "Owner", " < " };
	struct breakdown breakdown = {
		.find_rows = find_owner,
		.skip = read_skip_list(request, err),
		.leaf_only = args_flag(&request->args, "leaf-only"),
		.depth = 1,
		.end_mark = "<none>",
	};

	return breakdown.skip ? path_report_create(request, &words, breakdown, err) : NULL;
}
