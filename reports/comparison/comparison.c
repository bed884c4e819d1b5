#include "reports/comparison/comparison.h"

#include "base/str.h"
#include "profile/open.h"
#include "query/query_result.h"
#include "reports/comparison/comparability.h"
#include "reports/shared/range_scope.h"

void *comparison_create(size_t size, const struct report_ops *ops)
{
	struct comparison *comparison = report_create(size, ops, (struct projection){ 0 });

	frame_grouping_init(&comparison->plan.grouping, BY_STABLE_NAME);
	return comparison;
}

void comparison_deinit(struct comparison *comparison)
{
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++) {
		array_for_each (run, &comparison->sides[name].runs)
			run_destroy(*run);
		array_free(&comparison->sides[name].runs);
		array_free(&comparison->sides[name].paths);
	}
	frame_grouping_deinit(&comparison->plan.grouping);
	stack_table_destroy(comparison->plan.stacks);
	settings_deinit(&comparison->base_settings);
	warnings_deinit(&comparison->doubts);
	warnings_deinit(&comparison->head_doubts);
}

static bool read_side(struct comparison *comparison, enum side_name name,
		      const struct context *context, struct error *err)
{
	struct side *side = &comparison->sides[name];
	bool ok = true;

	for (size_t file = 0; ok && file < side->paths.count; file++) {
		struct profile *profile = profile_open(context, side->paths.items[file], err);

		ok = profile != NULL;
		for (size_t i = 0; ok && i < profile->run_count; i++) {
			bool is_alone = side->paths.count == 1 && profile->run_count == 1;

			profile_choose_run(profile, i);
			array_push(&side->runs,
				   run_create(profile, &comparison->report.query, &comparison->plan,
					      name == SIDE_BASE, is_alone));
			ok = query_stream_run(profile, i, &(*array_last(&side->runs))->query, err);
		}
		profile_close(profile);
	}
	return ok;
}

bool comparison_read(struct report *report, const struct context *context, const string_list *paths,
		     struct error *err)
{
	struct comparison *comparison = REPORT_OF(struct comparison, report);
	const struct symbol_options *own = &comparison->base_settings.symbols;
	struct symbol_options symbols = *context->symbols;
	struct context of_base = *context;

	(void)paths;
	symbols.symfs = own->symfs ? own->symfs : symbols.symfs;
	symbols.symdirs = own->symdirs.count ? own->symdirs : symbols.symdirs;
	symbols.kallsyms = own->kallsyms ? own->kallsyms : symbols.kallsyms;
	symbols.vmlinux = own->vmlinux ? own->vmlinux : symbols.vmlinux;
	symbols.proguard = own->proguard ? own->proguard : symbols.proguard;
	of_base.symbols = &symbols;
	return read_side(comparison, SIDE_BASE, &of_base, err) &&
	       read_side(comparison, SIDE_HEAD, context, err);
}

static const struct run *first_head(const struct comparison *comparison)
{
	return comparison->sides[SIDE_HEAD].runs.items[0];
}

static void check_run(const struct run *run, const struct run *model, struct warnings *doubts)
{
	if (!run_total(run)->cost.samples)
		warn(doubts, WARN_EMPTY_RUN, .path = profile_title(run->path));
	else if (run_total(model)->cost.samples)
		comparability_check(run, model, doubts);
}

static bool conclude_side(struct comparison *comparison, enum side_name name, struct error *err)
{
	struct warnings *warnings = comparison_warnings(comparison);
	struct interner paths = { 0 };
	bool ok = true;

	array_for_each (each, &comparison->sides[name].runs) {
		struct run *run = *each;

		range_scope_warn_if_unstated(&run->query);
		warnings_merge(warnings, &run->query.result.warnings, profile_title(run->path));
		if (run->query.result.failed) {
			*err = run->query.result.error;
			ok = false;
			break;
		}
		if (run->is_uncounted)
			warn(warnings, WARN_UNKNOWN_SAMPLES, .path = profile_title(run->path));
		if (interner_find_string(&paths, run->path) != INTERNER_ABSENT)
			warn(warnings, WARN_REPEATED_RUN, .path = run->path);
		interner_add_string(&paths, run->path);
	}
	interner_deinit(&paths);
	return ok;
}

bool comparison_conclude(struct comparison *comparison, struct error *err)
{
	const struct side *base = &comparison->sides[SIDE_BASE];
	const struct side *head = &comparison->sides[SIDE_HEAD];

	if (!conclude_side(comparison, SIDE_BASE, err) ||
	    !conclude_side(comparison, SIDE_HEAD, err))
		return false;
	array_for_each (run, &head->runs)
		check_run(*run, first_head(comparison), &comparison->head_doubts);
	warnings_merge(&comparison->doubts, &comparison->head_doubts, NULL);
	array_for_each (run, &base->runs)
		check_run(*run, first_head(comparison), &comparison->doubts);
	warnings_merge(comparison_warnings(comparison), &comparison->doubts, NULL);

	if (base->runs.count < 2 && head->runs.count < 2)
		warn(comparison_warnings(comparison), WARN_SINGLE_RUN);
	return true;
}

const struct event_slot *comparison_event(const struct comparison *comparison)
{
	return &run_total(first_head(comparison))->event;
}

bool comparison_can_subtract(const struct comparison *comparison)
{
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++)
		array_for_each (run, &comparison->sides[name].runs)
			if (!str_equal(run_total(*run)->event.unit,
				       comparison_event(comparison)->unit))
				return false;
	return comparison->sides[SIDE_BASE].runs.count;
}

bool comparison_check_match(struct comparison *comparison, size_t metric, struct error *err)
{
	const struct metric *question = &comparison->plan.metrics[metric];
	struct query_result patterns = { 0 };
	bool has_seen = false;
	bool has_matched = false;

	query_result_check_pattern(&patterns, question->breakdown.match);
	query_result_check_pattern(&patterns, question->thread);
	warnings_merge(comparison_warnings(comparison), &patterns.warnings, NULL);
	query_result_deinit(&patterns);

	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++) {
		array_for_each (run, &comparison->sides[name].runs) {
			has_seen |= (*run)->tables[metric].whole.cost.samples > 0;
			has_matched |= (*run)->tables[metric].rows.matched.cost.samples > 0;
		}
	}
	if (has_matched)
		return true;

	const struct pattern *culprit = has_seen ? question->breakdown.match : question->thread;
	if (!culprit)
		return error_set(err, ERROR_NO_MATCH, "no run has a selected sample");

	AUTO_FREE char *suggestion =
		matcher_suggest(culprit, comparison->report.query.frames, !has_seen);
	return error_set(err, ERROR_NO_MATCH, "%s%s matches nothing in any run%s",
			 has_seen ? "" : "the thread ", pattern_describe(culprit), suggestion);
}

static double units_of_work(const struct side *side)
{
	return side->per > 0 ? side->per : 1;
}

static struct estimate estimate_row(const struct side *side, size_t metric, struct row_key row,
				    enum row_measure measure, bool as_share)
{
	AUTO_FREE struct reading *readings = mem_zeroed(side->runs.count, sizeof(*readings));

	for (size_t i = 0; i < side->runs.count; i++) {
		const struct run *run = side->runs.items[i];
		const struct sums *whole = &run->tables[metric].whole;
		const struct sums *part = row_table_sums(&run->tables[metric].rows, row, measure);

		readings[i] = as_share ? reading_of_share(part, whole) :
					 reading_of_cost(part, whole, units_of_work(side));
		readings[i].is_uncounted = run->is_uncounted;
	}
	return estimate_from_runs(readings, side->runs.count);
}

struct estimate side_cost(const struct side *side, size_t metric, struct row_key row,
			  enum row_measure measure)
{
	return estimate_row(side, metric, row, measure, false);
}

struct estimate side_share(const struct side *side, size_t metric, struct row_key row)
{
	return estimate_row(side, metric, row, MEASURE_TOTAL, true);
}

struct sums side_sums(const struct side *side, size_t metric, struct row_key row,
		      enum row_measure measure)
{
	struct sums all = { 0 };

	array_for_each (run, &side->runs) {
		struct sums sums = *row_table_sums(&(*run)->tables[metric].rows, row, measure);

		sums.blocks = NULL;
		sums_merge(&all, &sums);
	}
	return all;
}

struct cost side_total(const struct side *side)
{
	struct cost total = { 0 };

	array_for_each (run, &side->runs)
		cost_add(&total, run_total(*run)->cost);
	return total;
}

double side_scale(const struct side *side)
{
	return 1 / (units_of_work(side) * (double)side->runs.count);
}
