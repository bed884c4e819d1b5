#include "reports/gate/gate.h"

#include "base/file.h"
#include "base/str.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/output.h"
#include "cli/run.h"

/* The snapshots of --keep. */
struct kept_files {
	char *paths[SIDE_COUNT];
	struct output outputs[SIDE_COUNT];
};

static void show_notice(const char *line)
{
	console_say("%s", line);
}

static void show_output(const char *lines)
{
	AUTO_FREE char *copy = mem_strdup(lines);

	console_say("the command's output ends with:");
	for (char *rest = copy; rest;)
		console_say("| %s", strsep(&rest, "\n"));
}

static bool open_kept(struct kept_files *kept, const char *folder, struct error *err)
{
	static const char *const names[SIDE_COUNT] = { "base.sift", "head.sift" };
	bool ok = file_make_folder(folder, err);

	for (enum side_name name = SIDE_BASE; ok && name < SIDE_COUNT; name++) {
		kept->paths[name] = mem_printf("%s/%s", folder, names[name]);
		ok = output_open(&kept->outputs[name], kept->paths[name], err);
	}
	return ok;
}

static enum exit_code run_keeping(struct invocation *invocation, struct kept_files *kept)
{
	const char *folder = args_string(&invocation->request.args, "keep");
	struct error err;
	struct report *report = invocation_create_report(invocation, &err);

	if (!report || (folder && !open_kept(kept, folder, &err))) {
		report_destroy(report);
		return command_fail(&err);
	}
	gate_set_outlets(
		report,
		(struct pair_outlets){
			.show_progress = invocation->is_quiet ? NULL : console_status,
			.show_notice = invocation->is_quiet ? NULL : show_notice,
			.show_output = show_output,
			.kept = { kept->outputs[SIDE_BASE].file, kept->outputs[SIDE_HEAD].file },
		});

	enum exit_code code = run_created_report(invocation, report);
	for (enum side_name name = SIDE_BASE; folder && code != EXIT_TROUBLE && name < SIDE_COUNT;
	     name++)
		if (!output_commit(&kept->outputs[name], &err))
			code = command_fail(&err);
	return code;
}

static enum exit_code run(struct invocation *invocation)
{
	struct kept_files kept = { 0 };
	enum exit_code code = run_keeping(invocation, &kept);

	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++) {
		output_abandon(&kept.outputs[name]);
		free(kept.paths[name]);
	}
	return code;
}

const struct command gate_command = {
	.name = "gate",
	.usage = "--rules FILE (--base-command CMD --head-command CMD | [BASE... --vs] HEAD...)",
	.summary = "Pass or fail a build on its budgets, for CI",
	.details = "Given two commands, it records them in turns until every rule is settled. "
		   "A rule fails when all of its interval is over the limit, passes when none of "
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
	.examples =
		"perfsift gate --rules gate.ini --base-command old/bench --head-command new/bench\n"
		"perfsift gate --rules budgets.ini perf.data --per 600\n"
		"perfsift gate --rules gate.ini base/*.sift --vs head/*.data --junit gate.xml",
	.options =
		(const struct option[]){
			{ "rules", "FILE", "the rules and their limits", .is_input = true },
			{ "base-command", "CMD", "a line for the shell that runs the base" },
			{ "head-command", "CMD", "and one that runs the head" },
			{ "max-runs", "N", "record at most so many runs a side (default: 100)" },
			{ "max-time", "TIME", "and for at most so long (default: 15min)" },
			{ "keep", "DIR", "leave the runs there, as base.sift and head.sift" },
			{ "call-graph", "KIND",
			  "dwarf (default), or fp for code with frame pointers" },
			{ "frequency", "HZ", "samples a second (default: by the length of a run)",
			  'F' },
			{ "json", "FILE", "also write the verdicts as JSON" },
			{ "junit", "FILE", "also write them as JUnit XML" },
			{ "summary", "FILE",
			  "also append them as Markdown, as to $GITHUB_STEP_SUMMARY" },
			{ "benchmark", "FILE",
			  "also write the head's costs for github-action-benchmark" },
			{ 0 },
		},
	.groups = { &side_options, REPORT_OPTIONS },
	.stands_alone = true,
	.create = gate_create,
	.run = run,
};
