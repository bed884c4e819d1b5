#include "reports/gate/blame.h"

enum { ROWS_MAX = 5 };

static struct sample_rows find_callee(struct classifier *classifier, const struct sample *sample)
{
	const uint32_t *frames = sample->frames;
	size_t at = matcher_innermost(&classifier->match, frames, sample->depth);

	if (at == sample->depth)
		return (struct sample_rows){ 0 };
	for (path_start(classifier, frames[at]); at && !path_is_full(classifier); at--)
		if (!frame_grouper_is_piece(&classifier->grouper, frames[at - 1], frames[at]))
			path_append(classifier, frames[at - 1]);
	return path_finish(classifier, !path_is_full(classifier));
}

struct breakdown blame_callees_breakdown(const struct pattern *match)
{
	return (struct breakdown){
		.find_rows = find_callee, .match = match, .depth = 1, .end_mark = SELF_MARK
	};
}

static bool can_be_blamed(struct classifier *classifier, uint32_t frame)
{
	const struct frame_key *key = &frame_table_get(classifier->match.frames, frame)->key;

	return !matcher_test(&classifier->skip, frame) && key->raw && !(key->flags & FRAME_MARK);
}

static struct sample_rows find_blamed(struct classifier *classifier, const struct sample *sample)
{
	const uint32_t *frames = sample->frames;
	size_t searched = classifier->breakdown->leaf_only ? 1 : sample->depth;
	size_t at = 0;

	if (classifier->match.pattern &&
	    matcher_innermost(&classifier->match, frames, searched) == searched)
		return (struct sample_rows){ 0 };
	while (at < sample->depth && !can_be_blamed(classifier, frames[at]))
		at++;
	if (at == sample->depth)
		at = 0;
	path_start(classifier, frames[at]);
	if (at)
		path_append(classifier, frames[at - 1]);
	return path_finish(classifier, false);
}

struct breakdown blame_breakdown(const struct pattern *match, bool is_self,
				 const struct pattern *libraries)
{
	return (struct breakdown){
		.find_rows = find_blamed, .match = match, .skip = libraries, .leaf_only = is_self
	};
}

static int most_grown_first(const void *left, const void *right, void *stable)
{
	int order = COMPARE(change_amount(right), change_amount(left));
	return order ? order : change_compare_rows(left, right, stable);
}

static int largest_first(const void *left, const void *right, void *stable)
{
	const struct row_change *a = left;
	const struct row_change *b = right;
	int order = COMPARE(b->contrast.head.mean, a->contrast.head.mean);

	return order ? order : change_compare_rows(a, b, stable);
}

struct blame blame_find(const struct comparison *comparison, size_t metric, bool takes_largest)
{
	change_list all = changes_measure(comparison, metric, MEASURE_TOTAL);
	struct blame blame = { 0 };

	changes_correct(&all, comparison->alpha);
	array_for_each (row, &all)
		if (comparison_can_subtract(comparison) && row->is_significant &&
		    change_amount(row) > 0)
			array_push(&blame.rows, *row);
	blame.has_grown = blame.rows.count;
	array_for_each (row, &all)
		if (!blame.has_grown && takes_largest && row->samples[SIDE_HEAD])
			array_push(&blame.rows, *row);
	array_free(&all);
	if (blame.rows.count)
		qsort_r(blame.rows.items, blame.rows.count, sizeof(*blame.rows.items),
			blame.has_grown ? most_grown_first : largest_first,
			comparison_names(comparison));
	blame.rows.count = MIN(blame.rows.count, (size_t)ROWS_MAX);
	return blame;
}
