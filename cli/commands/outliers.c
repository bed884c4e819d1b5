#include "reports/outliers/outliers.h"
#include "cli/command.h"

const struct command outliers_command = {
	.name = "outliers",
	.usage = "RECORDING... [options]",
	.summary = "Which of many ranks, hosts or threads differs, and where",
	.details =
		"Members that differ by no more than sampling noise form a class. Each one outside "
		"the largest class is shown with the call path where it parts from that class. A "
		"member differs when a call path has another share in it, when its total cost is "
		"1.5 times higher or lower, or when it has no samples. One that cannot be read is "
		"named and left out, unless --strict.",
	.examples = "perfsift outliers rank-*.sift --label '\\d+'\n"
		    "perfsift outliers rank-*.sift --cull MPI_Barrier --stats\n"
		    "perfsift outliers perf.data --by thread --thread worker",
	.options =
		(const struct option[]){
			{ "by", "WHAT",
			  "a member is a recording (default), a process or a thread" },
			{ "label", "REGEX",
			  "call a recording what this, or its first group, finds in the file "
			  "name" },
			{ "cull", "PATTERN",
			  "drop the stacks that hold it, such as a barrier, and say how much" },
			{ "stats", NULL, "give figures for each class" },
			{ "min-difference", "P",
			  "shares must differ by P percentage points (default: 10)" },
			{ "ignore-totals", NULL,
			  "compare only shares, as for recordings of unequal length" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.stands_alone = true,
	.create = outliers_create,
};
