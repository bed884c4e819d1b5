#include "reports/gate/gate.h"
#include "cli/command.h"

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
	.stands_alone = true,
	.create = gate_create,
};
