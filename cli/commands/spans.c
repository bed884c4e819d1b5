#include "reports/spans/spans.h"
#include "cli/command.h"

const struct command spans_command = {
	.name = "spans",
	.usage = "[RECORDING...] --within FILE | --marker PATTERN | --marker-event NAME [options]",
	.summary = "What does a frame or request cost, and what do the slow ones do?",
	.details =
		"For each name of a range: how many there are, how long they last and what they "
		"cost.\n"
		"A sample counts for every range that it is in. With --slower-than, the functions "
		"that cost\n"
		"more in a slow range than in the others are ranked.",
	.examples = "perfsift spans --marker eglSwapBuffers --slower-than 16.7ms\n"
		    "perfsift spans --marker-event probe_server:handle --marker-scope thread\n"
		    "perfsift spans --within nvtx.csv --span-offset 8123.5s --span =frame",
	.options =
		(const struct option[]){
			{ "slowest", "N", "how many of the slowest ranges to show (default: 5)" },
			{ "list", NULL, "show the ranges themselves, slowest first, up to --top" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = spans_create,
};
