#include "query/broken_stacks.h"

/* A cause is named if it explains this share of the broken stacks. `info` lists them all. */
enum { BROKEN_PERCENT = 5, CAUSE_PERCENT = 10 };

enum warning_kind truncation_warning(enum truncation truncation)
{
	static const enum warning_kind kinds[TRUNCATION_COUNT] = {
		[TRUNCATION_COPY_TOO_SMALL] = WARN_BROKEN_COPY_TOO_SMALL,
		[TRUNCATION_MISSING_BINARY] = WARN_BROKEN_MISSING_BINARY,
		[TRUNCATION_NO_CFI] = WARN_BROKEN_NO_CFI,
		[TRUNCATION_DEPTH_LIMIT] = WARN_BROKEN_DEPTH_LIMIT,
		[TRUNCATION_NO_FRAME_POINTER] = WARN_BROKEN_NO_FRAME_POINTER,
		[TRUNCATION_IN_JIT] = WARN_BROKEN_IN_JIT,
		[TRUNCATION_LBR_OVERFLOW] = WARN_BROKEN_LBR_OVERFLOW,
		[TRUNCATION_ON_DEVICE] = WARN_BROKEN_ON_DEVICE,
		[TRUNCATION_EXEC_OR_EXIT] = WARN_BROKEN_EXEC_OR_EXIT,
		[TRUNCATION_NOT_COPIED] = WARN_BROKEN_NOT_COPIED,
		[TRUNCATION_KERNEL_ONLY] = WARN_BROKEN_KERNEL_ONLY,
		[TRUNCATION_IN_KERNEL] = WARN_BROKEN_IN_KERNEL,
		[TRUNCATION_IN_INPUT] = WARN_BROKEN_IN_INPUT,
		[TRUNCATION_NO_MAP] = WARN_BROKEN_BY_NO_MAP,
	};
	return kinds[truncation];
}

/* Under --root, all that is selected has every caller that is shown. */
static struct cost broken_cost(const struct query *query)
{
	return query->selection.root ? (struct cost){ 0 } : query->result.stacks.broken;
}

bool broken_stacks_matter(const struct query *query)
{
	struct cost total = query_result_total(&query->result)->cost;
	struct cost broken = broken_cost(query);

	return percent_of(broken.samples, total.samples) > BROKEN_PERCENT ||
	       percent_of(broken.weight, total.weight) > BROKEN_PERCENT;
}

struct cost broken_stacks_ceiling(const struct query *query, struct match_cost matched)
{
	struct cost broken = broken_cost(query);

	cost_add(&matched.all,
		 (struct cost){ .samples = saturating_sub(broken.samples, matched.broken.samples),
				.weight = saturating_sub(broken.weight, matched.broken.weight) });
	return matched.all;
}

static int compare_causes(const void *left, const void *right)
{
	const struct warning *a = left, *b = right;
	return a->count != b->count ? COMPARE(b->count, a->count) : COMPARE(a->kind, b->kind);
}

static void add_with_causes(struct warnings *warnings, struct warning warning,
			    const struct stack_tally *tally)
{
	struct warning causes[TRUNCATION_COUNT];
	size_t count = 0;

	for (enum truncation cause = 0; cause < TRUNCATION_COUNT; cause++)
		if (truncation_is_broken(cause))
			causes[count++] = (struct warning){ .kind = truncation_warning(cause),
							    .count = tally->samples[cause] };
	qsort(causes, count, sizeof(*causes), compare_causes);
	warning.count = stack_tally_broken(tally);
	while (count > 1 && percent_of(causes[count - 1].count, warning.count) < CAUSE_PERCENT)
		count--;
	warning.causes = causes;
	warning.cause_count = count;
	warnings_add(warnings, &warning, NULL);
}

/* --focus and --root keep a stack by its callers, so they drop broken ones that had those too. */
static bool warn_of_filter(struct query *query)
{
	struct query_result *result = &query->result;
	uint64_t selected = stack_tally_all(&result->stacks);
	uint64_t all = saturating_add(selected, stack_tally_all(&result->filtered_stacks));
	uint64_t dropped = stack_tally_broken(&result->filtered_stacks);

	if ((!query->selection.focus && !query->selection.root) ||
	    percent_of(dropped, all) <= BROKEN_PERCENT ||
	    (broken_stacks_matter(query) && dropped < stack_tally_broken(&result->stacks)))
		return false;
	add_with_causes(&result->warnings,
			(struct warning){ .kind = WARN_BROKEN_FILTERED,
					  .name = pattern_describe(query->selection.root ?
									   query->selection.root :
									   query->selection.focus),
					  .total = all,
					  .other_count = saturating_add(selected, dropped) },
			&result->filtered_stacks);
	return true;
}

void broken_stacks_warn(struct query *query, const struct match_cost *matched)
{
	struct query_result *result = &query->result;
	uint64_t weight = query_result_total(result)->cost.weight;
	struct warning warning = { .kind = WARN_BROKEN_STACKS,
				   .total = stack_tally_all(&result->stacks),
				   .percent = percent_of(result->stacks.broken.weight, weight) };

	warnings_drop(&result->warnings, WARN_BROKEN_STACKS);
	if (warn_of_filter(query) || !broken_stacks_matter(query))
		return;
	if (matched && matched->broken.samples < result->stacks.broken.samples) {
		warning.kind = WARN_BROKEN_UNMATCHED;
		warning.percent = percent_of(matched->all.weight, weight);
		warning.other_percent =
			percent_of(broken_stacks_ceiling(query, *matched).weight, weight);
	}
	add_with_causes(&result->warnings, warning, &result->stacks);
}
