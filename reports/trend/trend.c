#include "reports/trend/trend.h"

#include <strings.h>

#include "base/str.h"
#include "reports/comparison/sides.h"
#include "reports/trend/trend_print.h"

/* The runs of one file are one point, unless it was packed from snapshots with labels. */
static void list_points(struct trend *trend)
{
	const struct side *all = &trend->comparison.sides[SIDE_HEAD];

	for (size_t i = 0; i < all->runs.count; i++) {
		const struct run *run = all->runs.items[i];
		const char *label =
			run->label ? run->label : profile_title(all->paths.items[run->file]);

		if (!i || run->file != all->runs.items[i - 1]->file ||
		    !str_equal(label, array_last(&trend->points)->label))
			array_push(&trend->points,
				   (struct trend_point){ .label = label, .first_run = i });
		array_last(&trend->points)->run_count++;
	}
}

static bool check_units(const struct trend *trend, struct error *err)
{
	const struct side *all = &trend->comparison.sides[SIDE_HEAD];
	const char *unit = comparison_event(&trend->comparison)->unit;

	array_for_each (run, &all->runs)
		if (!str_equal(run_total(*run)->event.unit, unit))
			return error_set(err, ERROR_USAGE, "%s counts %s, and %s counts %s",
					 profile_title((*run)->path), run_total(*run)->event.unit,
					 profile_title(all->runs.items[0]->path), unit);
	return gate_rules_check_unit(&trend->rules, unit, err);
}

/* Returns whether the rule has found anything, or may rightly find nothing. */
static bool check_rule(struct trend *trend, struct rule_history *history)
{
	const struct gate_rule *rule = history->rule;
	struct comparison *comparison = &trend->comparison;
	AUTO_FREE char *lack = NULL;
	struct error err;

	if (!history->course.stretches.count)
		lack = gate_rule_find_lack(rule, comparison->sides[SIDE_HEAD].runs.items[0]);
	if (!lack && (rule->measures_elapsed || gate_rule_is_of_sets(rule) ||
		      comparison_check_match(comparison, rule->metric, &err)))
		return true;
	history->fault = arena_strdup(&trend->texts, lack ? lack : err.text);
	warn(comparison_warnings(comparison), WARN_STALE_RULE, .path = trend->rules.file.path,
	     .offset = rule->line, .name = rule->name, .detail = history->fault);
	return false;
}

static bool conclude(struct report *report, struct error *err)
{
	struct trend *trend = REPORT_OF(struct trend, report);
	bool has_found = false;

	if (!comparison_conclude(&trend->comparison, err) || !check_units(trend, err))
		return false;
	/* The points themselves show the noise. */
	warnings_drop(comparison_warnings(&trend->comparison), WARN_UNKNOWN_SAMPLES);
	warnings_drop(comparison_warnings(&trend->comparison), WARN_SINGLE_RUN);
	list_points(trend);
	array_for_each (rule, &trend->rules.list) {
		array_push(&trend->histories, history_find(trend, rule));
		has_found |= check_rule(trend, array_last(&trend->histories));
	}
	return has_found || error_set(err, ERROR_NO_MATCH, "no rule finds anything to measure");
}

static void print(struct report *report)
{
	const struct trend *trend = REPORT_OF(struct trend, report);

	if (trend->is_html)
		trend_write_html(trend, report->view.out);
	else if (report->view.format == FORMAT_JSON)
		trend_write_json(trend, report->view.out);
	else
		trend_write_tables(trend, &report->view);
}

static void deinit(struct report *report)
{
	struct trend *trend = REPORT_OF(struct trend, report);

	array_for_each (history, &trend->histories)
		history_deinit(history);
	array_free(&trend->histories);
	array_free(&trend->points);
	arena_deinit(&trend->texts);
	comparison_deinit(&trend->comparison);
	gate_rules_deinit(&trend->rules);
}

static bool read_options(struct trend *trend, struct request *request, struct error *err)
{
	const struct args *args = &request->args;
	const char *dot = request->output_path ? strrchr(request->output_path, '.') : NULL;

	if (!args_flag(args, "rules") || !request->names_recordings)
		return error_set(err, ERROR_USAGE,
				 "trend needs rules and snapshots: perfsift trend --rules FILE "
				 "SNAPSHOT... [options]");
	if (args_flag(args, "html") && args_flag(args, "format"))
		return error_set(err, ERROR_USAGE, "give --html or --format, not both");
	trend->is_html = args_flag(args, "html") ||
			 (dot && strcasecmp(dot, ".html") == 0 && !args_flag(args, "format"));
	trend->shows_table = args_flag(args, "table");
	return sides_read(&trend->comparison, request, err) &&
	       gate_rules_plan(&trend->rules, args_string(args, "rules"), RULES_FOR_TREND,
			       &request->settings, &trend->comparison.plan, err);
}

struct report *trend_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = {
		.read = comparison_read, .conclude = conclude, .print = print, .deinit = deinit
	};
	struct trend *trend = comparison_create(sizeof(*trend), &ops);

	/* What is left of a damaged snapshot would look like a step down. */
	request->settings.is_strict = true;
	return report_if(&trend->comparison.report, read_options(trend, request, err));
}
