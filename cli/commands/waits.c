#include "reports/waits/waits.h"
#include "cli/command.h"

const struct command waits_command = {
	.name = "waits",
	.usage = "[RECORDING...] [options]",
	.summary = "Why were threads not running, and who woke them?",
	.details =
		"A row is a function of the program's own code, found as by `owners`, and the call "
		"that it blocked in. Waits for locks, disks and a CPU come first, with the "
		"sleeps of busy threads. Pools that idle for the whole recording are summed in "
		"the last row. Below the table are the callers and wakers of the first rows.\n\n"
		"Record with `perfsift record --off-cpu`, or with simpleperf --trace-offcpu.",
	.examples = "perfsift waits perf.data\n"
		    "perfsift waits --thread RenderThread --state runnable --depth 3",
	.options =
		(const struct option[]){
			{ .name = "depth",
			  .value = "N",
			  .help = "frames of each path (default: 1)" },
			{ .name = "skip",
			  .value = "PATTERN",
			  .help = "pass over these frames too" },
			{ .name = "no-default-skip", .help = "pass over only the kernel's" },
			{ .name = "lines",
			  .help = "add the file and line of each call, from DWARF" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = waits_create,
};
