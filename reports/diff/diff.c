#include "reports/diff/diff.h"

#include <math.h>

#include "reports/wording.h"

static change_list measure_own_costs(struct diff *diff, const change_list *totals)
{
	const struct comparison *comparison = diff->comparison;
	uint32_t self_mark = frame_table_mark(comparison->stable, SELF_NAME);
	change_list changes = { 0 };

	array_for_each (total, totals) {
		uint32_t ids[] = { total->row.ids[0], self_mark };
		struct path row = { arena_copy(&diff->self_rows, ids, sizeof(ids)), COUNT_OF(ids) };

		array_push(&changes, change_measure(comparison, 0, row));
	}
	changes_correct(&changes, comparison->alpha);
	return changes;
}

static void measure_rows(struct diff *diff, bool has_self)
{
	change_list totals = changes_measure(diff->comparison, 0, has_self ? 1 : SIZE_MAX);
	change_list own = has_self ? measure_own_costs(diff, &totals) : (change_list){ 0 };

	changes_correct(&totals, diff->comparison->alpha);
	array_extend(&diff->rows, totals.count);
	for (size_t i = 0; i < totals.count; i++)
		diff->rows.items[i].total = totals.items[i];
	for (size_t i = 0; i < own.count; i++)
		diff->rows.items[i].self = own.items[i];
	array_free(&totals);
	array_free(&own);
}

static int larger_first(const struct change *a, const struct change *b)
{
	return COMPARE(fabs(change_amount(b)), fabs(change_amount(a)));
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct diff *diff = context;
	const struct diff_row *a = left;
	const struct diff_row *b = right;
	int order = larger_first(diff_ranked_change(diff, a), diff_ranked_change(diff, b));

	if (!order)
		order = larger_first(&a->total, &b->total);
	return order ? order : change_compare_rows(&a->total, &b->total, diff->comparison->stable);
}

static const struct change *largest_regression(const struct diff *diff)
{
	const struct change *largest = NULL;

	array_for_each (row, &diff->rows) {
		const struct change *change = &row->total;

		if ((change->is_significant || !change_has_known_noise(change)) &&
		    change_amount(change) > (largest ? change_amount(largest) : 0))
			largest = change;
	}
	return largest;
}

/* Where a row starts in the metric's stacks. */
static size_t position_of_rows(enum metric_kind kind)
{
	if (kind == METRIC_FUNCTIONS)
		return REGRESSION_ANYWHERE;
	return kind == METRIC_LAYERS ? 0 : 2; /* callees follow the thread and the match */
}

bool diff_init(struct diff *diff, struct comparison *comparison, bool ranks_by_total,
	       struct error *err)
{
	enum metric_kind kind = comparison->metrics->kind;

	*diff = (struct diff){ comparison, kind == METRIC_FUNCTIONS && !ranks_by_total };
	if (!comparison_check_match(comparison, 0, err))
		return false;
	if (!comparison_can_subtract(comparison)) {
		const struct warning *unlike =
			warnings_find(&comparison->doubts, WARN_UNLIKE_EVENTS);
		AUTO_FREE char *message = unlike ? warning_message(unlike) : NULL;
		return error_set(err, ERROR_USAGE,
				 "costs in different units cannot be compared%s%s",
				 unlike ? ": " : "", unlike ? message : "");
	}

	diff->overall = change_measure(comparison, 0, (struct path){ 0 });
	measure_rows(diff, kind == METRIC_FUNCTIONS);
	if (diff->rows.count)
		qsort_r(diff->rows.items, diff->rows.count, sizeof(*diff->rows.items), compare_rows,
			diff);
	stack_pairs_init(&diff->stacks, comparison, 0);

	const struct change *largest = largest_regression(diff);
	if (largest)
		diff->regression_path = regression_path_find(&diff->stacks, comparison->stable,
							     largest->row, position_of_rows(kind));
	return true;
}

void diff_deinit(struct diff *diff)
{
	array_free(&diff->rows);
	array_free(&diff->regression_path);
	stack_pairs_deinit(&diff->stacks);
	arena_deinit(&diff->self_rows);
}
