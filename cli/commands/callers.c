#include "reports/callers.h"
#include "cli/command.h"

const struct command callers_command = {
	.name = "callers",
	.usage = "PATTERN [RECORDING...] [options]",
	.summary = "Who calls this function?",
	.details = "A sample counts once, at the innermost frame that matches. Its row is the next "
		   "frames\n"
		   "toward the root, ending in <root> where the stack ends sooner.",
	.examples = "perfsift callers =memcpy --depth 3\n"
		    "perfsift callers Mutex::lock --lines",
	.first_word = "a pattern",
	.options =
		(const struct option[]){
			{ "depth", "N", "levels of callers (default: 1)" },
			{ "lines", NULL, "add the file and line of each call, from DWARF" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = callers_create,
};
