#include "reports/fold.h"
#include "cli/command.h"

const struct command fold_command = {
	.name = "fold",
	.usage = "[RECORDING...] [options]",
	.summary = "Folded stacks, for flame graph tools",
	.details = "A line is `thread;root;...;leaf WEIGHT`. Lines are sorted and distinct, and "
		   "never cut by --top.",
	.examples = "perfsift fold perf.data --weight samples | flamegraph.pl > out.svg\n"
		    "perfsift fold --weight samples --root-by none --annotate",
	.options =
		(const struct option[]){
			{ "root-by", "WHAT",
			  "start each line with the thread (default), process, tid or none" },
			{ "annotate", NULL, "mark frames: _[k] kernel, _[j] JIT, _[i] inlined" },
			{ 0 },
		},
	.groups = { &shape_options, REPORT_OPTIONS },
	.create = fold_create,
};
