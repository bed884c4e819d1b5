#include "reports/split.h"
#include "cli/command.h"

const struct command split_command = {
	.name = "split",
	.usage = "PATTERN [RECORDING...] [options]",
	.summary = "Where does this function's time go?",
	.details = "A sample counts once, at the outermost frame that matches. Its row is the next "
		   "frames\n"
		   "toward the leaf, ending in <self> where the stack ends sooner.",
	.examples =
		"perfsift split 'CanvasContext::draw' perf.data --thread RenderThread --depth 2\n"
		"perfsift split =main --tail 2s --per 120",
	.first_word = "a pattern",
	.options =
		(const struct option[]){
			{ "depth", "N", "levels of callees (default: 1)" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = split_create,
};
