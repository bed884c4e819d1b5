#include "reports/gate/gate.h"

#include <sys/stat.h>

#include "reports/comparison/sides.h"
#include "reports/gate/gate_files.h"
#include "reports/gate/gate_print.h"

/* What GitHub takes from one step. */
enum { STEP_SUMMARY_MAX_BYTES = 1 << 20 };

struct gate_report {
	struct comparison comparison;
	struct gate_rules rules;
	struct gate gate;
	const char *summary_path;
};

static struct gate *gate_of(struct report *report)
{
	return &REPORT_OF(struct gate_report, report)->gate;
}

static bool conclude(struct report *report, struct error *err)
{
	static const enum report_status statuses[] = {
		[GATE_PASS] = REPORT_OK,
		[GATE_INCONCLUSIVE] = REPORT_INCONCLUSIVE,
		[GATE_FAIL] = REPORT_CHECK_FAILED,
	};
	struct gate_report *self = REPORT_OF(struct gate_report, report);

	if (!comparison_conclude(&self->comparison, err) ||
	    !gate_judge(&self->gate, &self->comparison, &self->rules, err))
		return false;
	report->status = statuses[self->gate.verdict];
	return true;
}

static void write_json(struct report *report, FILE *out)
{
	gate_write_json(gate_of(report), out);
}

static void write_junit(struct report *report, FILE *out)
{
	gate_write_junit(gate_of(report), out);
}

static void write_benchmark(struct report *report, FILE *out)
{
	gate_write_benchmark(gate_of(report), out);
}

static void append_summary(struct report *report, FILE *out)
{
	const char *path = REPORT_OF(struct gate_report, report)->summary_path;
	struct stat old;
	size_t used = fstat(fileno(out), &old) == 0 ? (size_t)old.st_size : 0;

	if (!gate_write_summary(gate_of(report), out, saturating_sub(STEP_SUMMARY_MAX_BYTES, used)))
		warn(&report->query.result.warnings, WARN_SUMMARY_CUT, .path = path);
}

static void print(struct report *report)
{
	if (report->view.format == FORMAT_JSON)
		write_json(report, report->view.out);
	else
		gate_print(gate_of(report), &report->view);
}

static void deinit(struct report *report)
{
	struct gate_report *self = REPORT_OF(struct gate_report, report);

	gate_deinit(&self->gate);
	comparison_deinit(&self->comparison);
	gate_rules_deinit(&self->rules);
}

static bool load_rules(struct gate_report *self, const char *path, struct error *err)
{
	struct comparison *comparison = &self->comparison;

	if (!path)
		return error_set(err, ERROR_USAGE,
				 "gate needs rules: perfsift gate --rules FILE [BASE... --vs] "
				 "HEAD... [options]");
	if (!gate_rules_load(&self->rules, path, comparison->sides[SIDE_BASE].paths.count, err))
		return false;
	comparison->plan.metrics = self->rules.metrics.items;
	comparison->plan.metric_count = self->rules.metrics.count;
	return true;
}

struct report *gate_create(struct request *request, struct error *err)
{
	/* The summary comes first, so that the others have its warning. */
	static const struct report_file files[] = {
		{ "summary", append_summary, .appends = true },
		{ "json", write_json },
		{ "junit", write_junit },
		{ "benchmark", write_benchmark },
		{ 0 },
	};
	static const struct report_ops ops = { .read = comparison_read,
					       .conclude = conclude,
					       .print = print,
					       .deinit = deinit,
					       .files = files };
	struct gate_report *self = comparison_create(sizeof(*self), &ops);

	/* What is left of a damaged recording costs less than the whole, and would pass. */
	request->settings.is_strict = true;
	self->summary_path = args_string(&request->args, "summary");

	bool ok = sides_read(&self->comparison, request, err) &&
		  load_rules(self, args_string(&request->args, "rules"), err);
	array_for_each (rule, &self->rules.list)
		if (rule->match)
			array_push(&request->settings.used_patterns, rule->match);
	return report_if(&self->comparison.report, ok);
}
