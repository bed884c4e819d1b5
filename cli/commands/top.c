#include "reports/top/top.h"
#include "cli/command.h"

const struct command top_command = {
	.name = "top",
	.usage = "[RECORDING...] [options]",
	.summary = "Self and total cost by function, binary, thread, process, file or line",
	.details = "Self is the cost of the samples that end in a row. Total counts each sample "
		   "that holds the\n"
		   "row once, however deep the recursion. By thread or process, those of one name "
		   "share a row; by tid or pid, each has its own.\n"
		   "--event A,B shows events side by side, ranked by the first. They show self "
		   "cost, or with\n"
		   "--sort total their total cost, and so does --ratio.",
	.examples = "perfsift top\n"
		    "perfsift top --by binary --sort total\n"
		    "perfsift top --by line --focus Physics::step\n"
		    "perfsift top --event cycles,instructions\n"
		    "perfsift top --ratio L1-dcache-load-misses/L1-dcache-loads",
	.options =
		(const struct option[]){
			{ "by", "WHAT",
			  "function (default), binary, file, line, thread, process, tid, pid or "
			  "recording" },
			{ "sort", "COST", "self (default) or total" },
			{ "no-children", NULL,
			  "self cost only, which is faster: callers are not resolved" },
			{ "ratio", "A/B", "rank by event A's summed periods divided by event B's" },
			{ "min-samples", "N",
			  "give a ratio only for rows with N samples of B (default: 10)" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = top_create,
};
