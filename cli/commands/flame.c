#include "reports/flame/flame.h"

#include <strings.h>

#include "cli/command.h"
#include "cli/file_output.h"

static const char *extension(const struct args *args)
{
	return args_flag(args, "svg") ? ".svg" : ".html";
}

static bool names_svg(const char *path)
{
	const char *dot = path ? strrchr(path, '.') : NULL;

	return dot && strcasecmp(dot, ".svg") == 0;
}

static struct report *create(struct invocation *invocation, struct error *err)
{
	struct flame_question question = {
		.is_svg = args_flag(&invocation->args, "svg") ||
			  names_svg(invocation->settings.output_path),
	};

	if (!read_root_by(&invocation->args, &question.root, err) ||
	    !args_number(&invocation->args, "min-percent", true, &question.min_percent, err) ||
	    !check_file_output(invocation, err))
		return NULL;
	return flame_create(&question);
}

const struct command flame_command = {
	.name = "flame",
	.usage = "[RECORDING...] -o FILE [options]",
	.summary = "A flame graph, as one page or a still picture",
	.details =
		"The page needs no network. It has zoom, search, a thread picker and an inverted "
		"view, and stays under 5 MB by leaving out the thinnest frames. A FILE that ends "
		"in .svg is a still picture.",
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
	.create = create,
};
