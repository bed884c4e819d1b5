#include "reports/export/fold.h"

#include "cli/commands/export/family.h"

static struct report *create(struct invocation *invocation, struct error *err)
{
	static const char *const roots[] = { "thread", "process", "tid", "none", NULL };
	int root = ROOT_THREAD;
	double min_percent = 0;

	if (!args_choice(&invocation->args, "root-by", roots, &root, err) ||
	    !args_number(&invocation->args, "min-percent", true, &min_percent, err))
		return NULL;
	return fold_create(&(struct fold_question){
		(enum fold_root)root, args_flag(&invocation->args, "annotate"), min_percent });
}

const struct command fold_command = {
	.name = "fold",
	.usage = "[RECORDING...] [options]",
	.summary = "Folded stacks, for flame graph tools",
	.details = "A line is `thread;root;...;leaf WEIGHT`. Lines are sorted and distinct, and "
		   "never cut by --top.",
	.examples = "perfsift fold perf.data | flamegraph.pl > out.svg\n"
		    "perfsift fold --weight samples --root-by none --annotate",
	.options =
		(const struct option[]){
			{ "root-by", "WHAT",
			  "start each line with the thread (default), process, tid or none" },
			{ "annotate", NULL, "mark frames: _[k] kernel, _[j] JIT, _[i] inlined" },
			{ 0 },
		},
	.groups = { &shape_options, REPORT_OPTIONS },
	.create = create,
};
