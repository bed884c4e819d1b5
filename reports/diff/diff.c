#include "reports/diff/diff.h"

#include <math.h>

#include "reports/callers.h"
#include "reports/comparison/sides.h"
#include "reports/diff/findings.h"
#include "reports/layers.h"
#include "reports/owners.h"
#include "reports/split.h"
#include "reports/top/top.h"
#include "reports/wording.h"

static void measure_rows(struct diff *diff, bool has_self)
{
	change_list totals = changes_measure(&diff->comparison, 0, MEASURE_TOTAL);
	change_list own =
		has_self ? changes_measure(&diff->comparison, 0, MEASURE_SELF) : (change_list){ 0 };

	changes_correct(&totals, diff->comparison.alpha);
	changes_correct(&own, diff->comparison.alpha);
	array_extend(&diff->rows, totals.count);
	for (size_t i = 0; i < totals.count; i++)
		diff->rows.items[i].total = totals.items[i];
	for (size_t i = 0; i < own.count; i++)
		diff->rows.items[i].self = own.items[i];
	array_free(&totals);
	array_free(&own);
}

static int larger_first(const struct row_change *a, const struct row_change *b)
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
	return order ? order :
		       change_compare_rows(&a->total, &b->total,
					   comparison_names(&diff->comparison));
}

static const struct row_change *largest_regression(const struct diff *diff)
{
	const struct row_change *largest = NULL;

	array_for_each (row, &diff->rows) {
		const struct row_change *change = &row->total;
		/* Totals have more rows, so the same change must pass a stricter test there. */
		bool has_grown_itself = row->self.is_significant && change_amount(&row->self) > 0;

		if ((change->is_significant || has_grown_itself ||
		     !change_has_known_noise(change)) &&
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

static regression_path follow(const struct diff *diff, struct row_key row)
{
	if (diff->metric.kind != METRIC_CALLERS)
		return regression_path_find(&diff->comparison, &diff->stacks, row,
					    position_of_rows(diff->metric.kind));

	/* All below a caller or an owner is the match, which the user has named. */
	regression_path path =
		regression_path_find(&diff->comparison, &diff->stacks,
				     (struct row_key){ row.ids, 1 }, REGRESSION_ANYWHERE);
	for (size_t i = 0; i < path.count; i++)
		if (path.items[i].frame == row.ids[0])
			path.count = i + 1;
	return path;
}

static bool conclude(struct report *report, struct error *err)
{
	struct diff *diff = REPORT_OF(struct diff, report);
	struct comparison *comparison = &diff->comparison;
	enum metric_kind kind = diff->metric.kind;

	if (!comparison_conclude(comparison, err) || !comparison_check_match(comparison, 0, err))
		return false;
	if (!comparison_can_subtract(comparison)) {
		const struct warning *unlike =
			warnings_find(&comparison->doubts, WARN_UNLIKE_EVENTS);
		AUTO_FREE char *message = unlike ? warning_message(unlike) : NULL;
		return error_set(err, ERROR_USAGE,
				 "costs in different units cannot be compared%s%s",
				 unlike ? ": " : "", unlike ? message : "");
	}

	diff->overall = change_measure(comparison, 0, (struct row_key){ 0 }, MEASURE_TOTAL);
	measure_rows(diff, kind == METRIC_FUNCTIONS);
	if (diff->rows.count)
		qsort_r(diff->rows.items, diff->rows.count, sizeof(*diff->rows.items), compare_rows,
			diff);

	const struct row_change *largest = largest_regression(diff);
	if (largest || comparison->plan.is_for_folded_text)
		diff->stacks = run_take_stacks(&comparison->plan);
	diff->has_grown = largest;
	if (largest)
		diff->regression = follow(diff, largest->row);
	return true;
}

static void deinit(struct report *report)
{
	struct diff *diff = REPORT_OF(struct diff, report);

	array_free(&diff->rows);
	array_free(&diff->regression);
	array_free(&diff->stacks);
	sample_log_destroy(diff->comparison.plan.log);
	comparison_deinit(&diff->comparison);
	layers_deinit(&diff->layers);
}

static bool find_base(struct side *sides, struct error *err)
{
	string_list *before = &sides[SIDE_BASE].paths;
	string_list *after = &sides[SIDE_HEAD].paths;

	if (before->count)
		return true;
	if (after->count != 2)
		return error_set(err, ERROR_USAGE,
				 "diff needs two sides: BEFORE AFTER, or BEFORE... --vs AFTER...");
	array_push(before, after->items[0]);
	after->items[0] = after->items[--after->count];
	return true;
}

static bool refuse_mixed_options(const struct args *args, struct error *err)
{
	static const char *const for_owners[] = { "skip", "no-default-skip", "with-callees",
						  "leaf-only" };
	int paths =
		args_flag(args, "split") + args_flag(args, "callers") + args_flag(args, "owners");
	bool has_layers = args_flag(args, "rules");

	if (paths + has_layers > 1)
		return error_set(err, ERROR_USAGE,
				 "give only one of --split, --callers, --owners and --rules");
	if (args_flag(args, "depth") && !paths)
		return error_set(err, ERROR_USAGE, "--depth needs --split, --callers or --owners");
	if (args_flag(args, "any-frame") && !has_layers)
		return error_set(err, ERROR_USAGE, "--any-frame needs --rules");
	if (args_flag(args, "sort") && (paths || has_layers))
		return error_set(
			err, ERROR_USAGE,
			"--sort is for functions, not --split, --callers, --owners or --rules");
	for (size_t i = 0; i < COUNT_OF(for_owners); i++)
		if (args_flag(args, for_owners[i]) && !args_flag(args, "owners"))
			return error_set(err, ERROR_USAGE, "--%s needs --owners", for_owners[i]);
	return true;
}

/* By whichever of the three options is given. Leaves the metric alone if none is. */
static bool read_path_metric(struct diff *diff, struct request *request, struct error *err)
{
	struct settings *settings = &request->settings;
	const struct args *args = &request->args;
	const char *owners = args_string(args, "owners");
	struct pattern *split, *callers;
	struct metric metric = { .kind = METRIC_CALLERS, .omits_match = true };
	size_t depth = 1;

	if (!args_count(args, "depth", 1, UINT32_MAX, &depth, err) ||
	    !settings_pattern_option(settings, args, "split", PATTERN_FOR_FRAMES, &split, err) ||
	    !settings_pattern_option(settings, args, "callers", PATTERN_FOR_FRAMES, &callers,
				     err) ||

	    (owners && !owners_breakdown(request, owners, &metric.breakdown, err)))
		return false;
	if (split) {
		metric.kind = METRIC_CALLEES;
		metric.breakdown = split_breakdown(split, depth);
	} else if (callers) {
		metric.breakdown = callers_breakdown(callers);
	} else if (!owners) {
		return true;
	}
	metric.breakdown.depth = depth;
	diff->metric = metric;
	diff->noun = split ? "Callee" : callers ? "Caller" : "Owner";
	return true;
}

static bool read_metric(struct diff *diff, struct request *request, struct error *err)
{
	static const char *const orders[] = { "self", "total", NULL };
	const struct args *args = &request->args;
	const char *rules = args_string(args, "rules");
	int ranks_by_total = false;

	diff->metric = (struct metric){ .kind = METRIC_FUNCTIONS, .breakdown = top_breakdown() };
	diff->noun = "Function";
	if (!refuse_mixed_options(args, err) ||
	    !args_choice(args, "sort", orders, &ranks_by_total, err) ||
	    !read_path_metric(diff, request, err) ||
	    (rules && !layers_load(&diff->layers, rules, err)))
		return false;
	if (rules) {
		layers_list_patterns(&diff->layers, &request->settings.used_patterns);
		diff->metric =
			(struct metric){ .kind = METRIC_LAYERS,
					 .breakdown = layers_breakdown(&diff->layers, args) };
		diff->noun = "Layer";
	}
	diff->ranks_by_self = diff->metric.kind == METRIC_FUNCTIONS && !ranks_by_total;
	return true;
}

struct report *diff_create(struct request *request, struct error *err)
{
	static const struct report_file files[] = { { "folded", diff_write_folded },
						    { "flame", diff_write_flame },
						    { 0 } };
	static const struct report_ops ops = { .read = comparison_read,
					       .conclude = conclude,
					       .print = diff_print,
					       .deinit = deinit,
					       .files = files };
	struct diff *diff = comparison_create(sizeof(*diff), &ops);
	struct comparison *comparison = &diff->comparison;

	comparison->plan.metrics = &diff->metric;
	comparison->plan.metric_count = 1;
	comparison->plan.stacks = stack_table_create();
	comparison->plan.is_for_folded_text = args_flag(&request->args, "folded");
	comparison->plan.log = args_flag(&request->args, "flame") ? sample_log_create() : NULL;
	diff->request = request;
	return report_if(&comparison->report, sides_read(comparison, request, err) &&
						      find_base(comparison->sides, err) &&
						      read_metric(diff, request, err));
}
