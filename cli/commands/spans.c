#include "reports/spans/spans.h"

#include "cli/command.h"

enum { SLOWEST_SHOWN = 5 };

static struct report *create_spans(struct invocation *invocation, struct error *err)
{
	const struct settings *settings = &invocation->settings;
	struct spans_question question = { SLOWEST_SHOWN, args_flag(&invocation->args, "list") };

	if (!ranges_are_requested(&settings->ranges)) {
		error_format(err, ERROR_USAGE,
			     "spans needs ranges: --within FILE.csv, --marker PATTERN or "
			     "--marker-event NAME");
		return NULL;
	}
	if (!args_count(&invocation->args, "slowest", 0, SIZE_MAX, &question.slowest, err))
		return NULL;
	return spans_create(&question);
}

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
	.create = create_spans,
};
