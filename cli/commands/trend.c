#include "reports/trend/trend.h"
#include "cli/command.h"

const struct command trend_command = {
	.name = "trend",
	.usage = "--rules FILE SNAPSHOT... [options]",
	.summary = "At which commits did each rule's cost change?",
	.details =
		"Give a snapshot for each commit, oldest first, with one run in it or several. It "
		"is "
		"named by `pack --label`, or else by its file. The rules are those of `gate`, and "
		"need no limits. A step is named by the first commit after it. Cost that has grown "
		"over many commits is a creep, and one run that is unlike its neighbours a spike.",
	.examples = "perfsift trend --rules gate.ini history/*.sift\n"
		    "perfsift trend --rules gate.ini history/*.sift -o trend.html",
	.options =
		(const struct option[]){
			{ "rules", "FILE", "what to measure", .is_input = true },
			{ "table", NULL,
			  "show every point's costs, as CSV does, and no sparklines" },
			{ "html", NULL, "write a page with charts, as for -o FILE.html" },
			{ "confidence", "PERCENT", "that no change is chance (default: 95)" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.stands_alone = true,
	.create = trend_create,
};
