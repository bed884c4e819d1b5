#include "reports/flame/flame.h"
#include "cli/command.h"

static const char *extension(const struct args *args)
{
	return args_flag(args, "svg") ? ".svg" : ".html";
}

const struct command flame_command = {
	.name = "flame",
	.usage = "[RECORDING...] -o FILE [options]",
	.summary = "A flame graph, as one page or a still picture",
	.details = "The page needs no network. It carries the stacks, so its search, its table of "
		   "functions and their callees, callers and owners are those of the commands, for "
		   "any "
		   "thread and window. A FILE that ends in .svg is a still picture.",
	.examples = "perfsift flame perf.data -o flame.html\n"
		    "perfsift flame --inline --root drawFrame --root-by none -o frame.svg",
	.options =
		(const struct option[]){
			{ "root-by", "WHAT",
			  "start each stack with the thread (default), process, tid or none" },
			{ "svg", NULL, "write a still picture, whatever the output is called" },
			{ 0 },
		},
	.groups = { &shape_options, REPORT_OPTIONS },
	.extension = extension,
	.create = flame_create,
};
