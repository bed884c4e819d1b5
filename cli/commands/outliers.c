#include "reports/outliers/outliers.h"
#include "cli/command.h"

const struct command outliers_command = {
	.name = "outliers",
	.usage = "RECORDING... [options]",
	.summary = "Which of many ranks, hosts or threads differs, and where",
	.details = "Compares its members, which are recordings, processes or threads. Those that "
		   "differ by no more than sampling noise form a class. Each member outside the "
		   "largest class is shown with the call path in which it differs from that class. "
		   "A member differs when a call path has a different share of its cost, when its "
		   "total is 1.5 times higher or lower, or when it has no samples. One that cannot "
		   "be read is named and left out, unless --strict.",
	.examples = "perfsift outliers rank-*.sift --label '\\d+'\n"
		    "perfsift outliers rank-*.sift --cull MPI_Barrier --stats\n"
		    "perfsift outliers perf.data --by thread --thread worker",
	.options =
		(const struct option[]){
			{ "by", "WHAT",
			  "a member is a recording (default), a process or a thread" },
			{ "label", "REGEX",
			  "label a recording with the match, or its first group, in the file "
			  "name" },
			{ "cull", "PATTERN",
			  "drop the stacks that contain it, such as a barrier, and say how much" },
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
