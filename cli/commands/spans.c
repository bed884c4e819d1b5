#include "reports/spans/spans.h"
#include "cli/command.h"

const struct command spans_command = {
	.name = "spans",
	.usage = "[RECORDING...] --within FILE | --marker PATTERN | --marker-event NAME | "
		 "--begin-event NAME --end-event NAME [options]",
	.summary = "What does a frame or request cost, and what do the slow ones do?",
	.details = "For each name of a range: how many there are, how long they last and what they "
		   "cost. "
		   "A sample counts for every range that it is in. With --slower-than, the slow "
		   "ranges are set against the others: "
		   "first by whether the thread that ends them ran, lacked a CPU or slept, and "
		   "then by function. "
		   "For frames, take one and a half times the display's period.",
	.examples = "perfsift spans --marker eglSwapBuffers --slower-than 25ms\n"
		    "perfsift spans --marker-event probe_server:handle --marker-scope thread\n"
		    "perfsift spans --begin-event sys_enter_fsync --end-event sys_exit_fsync "
		    "--sort time\n"
		    "perfsift spans --within nvtx.csv --span-offset 8123.5s --span =frame",
	.options =
		(const struct option[]){
			{ "slowest", "N", "how many of the slowest ranges to show (default: 5)" },
			{ "list", NULL, "show the ranges themselves, slowest first, up to --top" },
			{ "sort", "ORDER", "list them by duration (default) or in order of time" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = spans_create,
};
