#include "reports/samples.h"
#include "cli/command.h"

const struct command samples_command = {
	.name = "samples",
	.usage = "[RECORDING...] [options]",
	.summary = "Every sample of every event, in order of time",
	.details = "Text is that of `perf script`. JSON is a line for each sample, with its frames "
		   "leaf first.",
	.examples = "perfsift samples --tail 10ms\n"
		    "perfsift samples --format json | jq -r '.frames[0].function'",
	.options =
		(const struct option[]){
			{ "lines", NULL, "add each frame's file and line to the JSON, from DWARF" },
			{ "top", "N", "stop after N samples" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.shows_all_rows = true,
	.create = samples_create,
};
