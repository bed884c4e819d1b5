#include <sys/stat.h>

#include "base/str.h"
#include "cli/command.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/sides.h"
#include "cli/signals.h"
#include "reports/gate/gate_print.h"

static const char *const FILE_OPTIONS[] = { "json", "junit", "benchmark", NULL };
static void (*const FILE_WRITERS[])(const struct gate *, FILE *) = {
	gate_write_json,
	gate_write_junit,
	gate_write_benchmark,
};

static enum exit_code exit_code_of(const struct gate *gate)
{
	static const enum exit_code codes[] = {
		[GATE_PASS] = EXIT_DONE,
		[GATE_INCONCLUSIVE] = EXIT_CANNOT_TELL,
		[GATE_FAIL] = EXIT_NO,
	};
	return codes[gate->verdict];
}

static bool load_rules(struct gate_rules *rules, const struct sides *sides, struct error *err)
{
	const char *path = args_string(&sides->invocation->args, "rules");

	if (!path)
		return error_set(err, ERROR_USAGE, "gate needs rules: perfsift gate %s",
				 gate_command.usage);
	return gate_rules_load(rules, path, sides->paths[SIDE_BASE].count, err);
}

static bool check_summary(const struct invocation *invocation, const struct outputs *outputs,
			  struct error *err)
{
	const char *path = args_string(&invocation->args, "summary");

	if (path && str_equal(path, "-"))
		return error_set(err, ERROR_USAGE,
				 "--summary appends to a file; --format md prints it");
	if (path && outputs_replace(outputs, path))
		return error_set(err, ERROR_USAGE, "--summary %s: another output goes there", path);
	return invocation_check_output(invocation, path, err);
}

static bool append_summary(const struct gate *gate, const char *path, struct error *err)
{
	FILE *file = fopen(path, "ae");
	struct stat old;

	if (!file)
		return error_errno(err, "%s: cannot write", path);

	size_t used = fstat(fileno(file), &old) == 0 ? (size_t)old.st_size : 0;
	if (!gate_write_summary(gate, file, saturating_sub(STEP_SUMMARY_MAX_BYTES, used)))
		warn(&gate->comparison->warnings, WARN_SUMMARY_CUT, .path = path);

	bool ok = !ferror(file);
	return (fclose(file) == 0 && ok) || error_errno(err, "%s: cannot write", path);
}

static bool write_all(const struct gate *gate, const struct invocation *invocation,
		      struct outputs *outputs, struct error *err)
{
	const char *summary = args_string(&invocation->args, "summary");

	signals_set_pipe_exit_code(exit_code_of(gate));
	if (summary && !append_summary(gate, summary, err))
		return false;
	for (size_t i = 0; i < COUNT_OF(FILE_WRITERS); i++)
		if (outputs->extras[i].file)
			FILE_WRITERS[i](gate, outputs->extras[i].file);
	if (!outputs_commit_extras(outputs, err))
		return false;
	if (!outputs->report.file)
		return true;

	struct view view = settings_view(&invocation->settings, outputs->report.file);
	gate_print(gate, &view);
	return output_commit(&outputs->report, err);
}

static enum exit_code run(struct invocation *invocation)
{
	struct error err;
	struct sides sides;
	struct gate_rules rules = { 0 };
	struct outputs outputs = { 0 };
	struct gate gate = { 0 };

	/* What is left of a damaged recording costs less than the whole, and would pass. */
	invocation->settings.is_strict = true;

	bool ok = sides_init(&sides, invocation, &err) && load_rules(&rules, &sides, &err) &&
		  outputs_open(&outputs, invocation, FILE_OPTIONS, &err) &&
		  check_summary(invocation, &outputs, &err) &&
		  sides_measure(&sides, rules.metrics.items, rules.metrics.count, &err) &&
		  gate_judge(&gate, &sides.comparison, &rules, &err) &&
		  write_all(&gate, invocation, &outputs, &err);
	enum exit_code code = sides_finish(&sides, ok, &err);

	if (ok)
		code = exit_code_of(&gate);
	outputs_abandon(&outputs);
	gate_deinit(&gate);
	sides_deinit(&sides);
	gate_rules_deinit(&rules);
	return code;
}

const struct command gate_command = {
	.name = "gate",
	.usage = "--rules FILE [BASE... --vs] HEAD... [options]",
	.summary = "Pass or fail a build on its budgets, for CI",
	.details = "A rule fails when all of its interval is over the limit, passes when none of "
		   "it is, and\n"
		   "is inconclusive otherwise. The exit status is 0 for a pass, 1 for a failure, "
		   "and 3 when\n"
		   "the gate cannot tell. Damaged input is refused. A rule file has a section for "
		   "each rule:\n\n"
		   "  [allocation on the render thread]\n"
		   "  match = @alloc\n"
		   "  thread = RenderThread\n"
		   "  measure = total\n"
		   "  max-increase = 10%\n"
		   "  max-share = 12%\n"
		   "  max = 0.4ms",
	.examples = "perfsift gate --rules budgets.ini perf.data --per 600\n"
		    "perfsift gate --rules gate.ini base/*.sift --vs head/*.data --junit gate.xml",
	.options =
		(const struct option[]){
			{ "rules", "FILE", "the rules and their limits", .is_input = true },
			{ "json", "FILE", "also write the verdicts as JSON" },
			{ "junit", "FILE", "also write them as JUnit XML" },
			{ "summary", "FILE",
			  "also append them as Markdown, as to $GITHUB_STEP_SUMMARY" },
			{ "benchmark", "FILE",
			  "also write the head's costs for github-action-benchmark" },
			{ 0 },
		},
	.groups = { &side_options, REPORT_OPTIONS },
	.run = run,
};
