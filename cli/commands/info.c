#include "reports/info/info.h"
#include "cli/command.h"

const struct command info_command = {
	.name = "info",
	.usage = "[RECORDING...] [options]",
	.summary = "What was recorded, and how far can it be trusted?",
	.details = "Lists every event and thread, draws activity over time so that a window can be "
		   "chosen, and\n"
		   "gives the lost samples, broken stacks and unresolved frames, each with its "
		   "remedy.",
	.examples = "perfsift info perf.data\n"
		    "perfsift info --thread RenderThread --from 2s --to 3s",
	.groups = { REPORT_OPTIONS },
	.create = info_create,
};
