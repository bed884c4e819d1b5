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

struct symbol_options comparison_symbols(const struct comparison *comparison, enum side_name name,
					 const struct context *context)
{
	const struct symbol_options *own = &comparison->base_settings.symbols;
	struct symbol_options symbols = *context->symbols;

	if (name == SIDE_HEAD)
		return symbols;

	symbols.symfs = own->symfs ? own->symfs : symbols.symfs;
	symbols.symdirs = own->symdirs.count ? own->symdirs : symbols.symdirs;
	symbols.kallsyms = own->kallsyms ? own->kallsyms : symbols.kallsyms;
	symbols.vmlinux = own->vmlinux ? own->vmlinux : symbols.vmlinux;
	symbols.proguard = own->proguard ? own->proguard : symbols.proguard;
	return symbols;
}

bool comparison_add_file(struct comparison *comparison, enum side_name name,
			 const struct context *context, const char *path, const char *title,
			 bool may_stay_alone, struct error *err)
{
	struct side *side = &comparison->sides[name];
	struct symbol_options symbols = comparison_symbols(comparison, name, context);
	struct context own = *context;
	size_t file = side->runs.count ? (*array_last(&side->runs))->file + 1 : 0;

	own.symbols = &symbols;

	struct profile *profile = profile_open(&own, path, err);
	bool ok = profile != NULL;
	for (size_t i = 0; ok && i < profile->run_count; i++) {
		profile_choose_run(profile, i);

		struct run *run =
			run_create(profile, &comparison->report.query, &comparison->plan,
				   name == SIDE_BASE, may_stay_alone && profile->run_count == 1);
		if (title) {
			free(run->path);
			run->path = mem_strdup(title);
		}
		run->file = file;
		array_push(&side->runs, run);
		ok = query_stream_run(profile, i, &run->query, err);
	}
	profile_close(profile);
	return ok;
}

static bool read_sides(struct comparison *comparison, const struct context *context,
		       struct error *err)
{
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++) {
		const string_list *paths = &comparison->sides[name].paths;

		array_for_each (path, paths)
			if (!comparison_add_file(comparison, name, context, *path, NULL,
						 paths->count == 1, err))
				return false;
	}
	return true;
}

/* Inlined calls that only some runs can tell of would look like growth. */
static bool all_know_inlined_calls(const struct comparison *comparison)
{
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++)
		array_for_each (run, &comparison->sides[name].runs)
			if (!(*run)->knows_inlined_calls || (*run)->query.result.failed)
				return false;
	return true;
}

/* A side is one group. Without a base, each file is. */
static void survey_side(struct comparison *comparison, const struct side *side)
{
	struct inlining_survey *survey = &comparison->plan.grouping.inlining;
	bool has_base = comparison->sides[SIDE_BASE].runs.count;
	uint64_t samples = 0;

	array_for_each (run, &side->runs) {
		array_for_each (use, &(*run)->frames)
			inlining_survey_add(survey, (*run)->query.frames, use->frame, use->total);
		samples = saturating_add(samples, run_total(*run)->cost.samples);
		if (run == array_last(&side->runs) || (!has_base && run[1]->file != (*run)->file)) {
			inlining_survey_end_group(survey, samples);
			samples = 0;
		}
	}
}

bool comparison_restart_for_inlining(struct comparison *comparison)
{
	struct run_plan *plan = &comparison->plan;

	if (plan->grouping.inlining.group_count || !all_know_inlined_calls(comparison) ||
	    frame_table_naming(comparison->report.query.frames)->keeps_inlined)
		return false;
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++)
		survey_side(comparison, &comparison->sides[name]);
	if (!inlining_survey_conclude(&plan->grouping.inlining))
		return false;

	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++) {
		array_for_each (run, &comparison->sides[name].runs)
			run_destroy(*run);
		comparison->sides[name].runs.count = 0;
	}
	run_plan_restart(plan);
	return true;
}

bool comparison_read(struct report *report, const struct context *context, const string_list *paths,
		     struct error *err)
{
	struct comparison *comparison = REPORT_OF(struct comparison, report);

	(void)paths;
	if (!read_sides(comparison, context, err))
		return false;
	return !profile_paths_can_be_reread(&comparison->sides[SIDE_BASE].paths) ||
	       !profile_paths_can_be_reread(&comparison->sides[SIDE_HEAD].paths) ||
	       !comparison_restart_for_inlining(comparison) || read_sides(comparison, context, err);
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

static void forget(struct warnings *warnings)
{
	warnings_deinit(warnings);
	*warnings = (struct warnings){ 0 };
}

static size_t count_cut_short(const struct side *side)
{
	size_t count = 0;

	array_for_each (run, &side->runs)
		count += (*run)->was_cut_short;
	return count;
}

/* Both sides may leave a server running. If only the head does, its work may have moved there. */
static void check_survivors(struct comparison *comparison)
{
	size_t in_base = count_cut_short(&comparison->sides[SIDE_BASE]);
	size_t in_head = count_cut_short(&comparison->sides[SIDE_HEAD]);

	if (!in_base && 2 * in_head > comparison->sides[SIDE_HEAD].runs.count)
		warn(&comparison->doubts, WARN_UNLIKE_SURVIVORS);
	else if (in_base + in_head)
		warn(comparison_warnings(comparison), WARN_SURVIVORS, .count = in_base + in_head);
}

bool comparison_conclude(struct comparison *comparison, struct error *err)
{
	const struct side *base = &comparison->sides[SIDE_BASE];
	const struct side *head = &comparison->sides[SIDE_HEAD];

	forget(comparison_warnings(comparison));
	forget(&comparison->doubts);
	forget(&comparison->head_doubts);
	if (!conclude_side(comparison, SIDE_BASE, err) ||
	    !conclude_side(comparison, SIDE_HEAD, err))
		return false;
	array_for_each (run, &head->runs)
		check_run(*run, first_head(comparison), &comparison->head_doubts);
	warnings_merge(&comparison->doubts, &comparison->head_doubts, NULL);
	array_for_each (run, &base->runs)
		check_run(*run, first_head(comparison), &comparison->doubts);
	check_survivors(comparison);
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
