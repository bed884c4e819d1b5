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
	const struct request *request;
	struct pair_options pairs;
	struct pair_outlets outlets;
};

static bool records_itself(const struct gate_report *self)
{
	return self->pairs.commands[SIDE_HEAD];
}

void gate_set_outlets(struct report *report, struct pair_outlets outlets)
{
	REPORT_OF(struct gate_report, report)->outlets = outlets;
}

static bool read_runs(struct report *report, const struct context *context,
		      const string_list *paths, struct error *err)
{
	struct gate_report *self = REPORT_OF(struct gate_report, report);
	struct pair_job job = { .request = self->request,
				.context = context,
				.options = &self->pairs,
				.outlets = self->outlets,
				.comparison = &self->comparison,
				.rules = &self->rules };

	return records_itself(self) ? pairs_record(&job, &self->gate, err) :
				      comparison_read(report, context, paths, err);
}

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

	if (!records_itself(self) && (!comparison_conclude(&self->comparison, err) ||
				      !gate_judge(&self->gate, &self->comparison, &self->rules,
						  self->comparison.alpha, err)))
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
	pair_options_deinit(&self->pairs);
}

static bool load_rules(struct gate_report *self, struct request *request, struct error *err)
{
	struct comparison *comparison = &self->comparison;
	const char *path = args_string(&request->args, "rules");
	bool has_base = comparison->sides[SIDE_BASE].paths.count || records_itself(self);

	if (!path)
		return error_set(err, ERROR_USAGE,
				 "gate needs rules: perfsift gate --rules FILE [BASE... --vs] "
				 "HEAD... [options]");
	comparison->report.shows_own_progress = records_itself(self);
	return gate_rules_plan(&self->rules, path,
			       has_base ? RULES_FOR_COMPARING : RULES_FOR_BUDGETS,
			       &request->settings, &comparison->plan, err);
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
	static const struct report_ops ops = { .read = read_runs,
					       .conclude = conclude,
					       .print = print,
					       .deinit = deinit,
					       .files = files };
	struct gate_report *self = comparison_create(sizeof(*self), &ops);

	/* What is left of a damaged recording costs less than the whole, and would pass. */
	request->settings.is_strict = true;
	self->request = request;
	self->summary_path = args_string(&request->args, "summary");

	bool ok = pair_options_read(&self->pairs, request, err) &&
		  sides_read(&self->comparison, request, err) && load_rules(self, request, err);
	return report_if(&self->comparison.report, ok);
}
