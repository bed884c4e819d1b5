#include "reports/tree/tree.h"

#include "cli/command.h"

enum { TEXT_MIN_PERCENT = 1 };

static struct report *create(struct invocation *invocation, struct error *err)
{
	const struct args *args = &invocation->args;
	const struct settings *settings = &invocation->settings;
	struct tree_question question = {
		.is_bottom_up = args_flag(args, "bottom-up"),
		.min_percent = settings->format == FORMAT_TEXT && !settings->top_was_given ?
				       TEXT_MIN_PERCENT :
				       0,
		.depth = SIZE_MAX,
	};

	if (!args_count(args, "depth", 1, SIZE_MAX, &question.depth, err) ||
	    !args_number(args, "min-percent", true, &question.min_percent, err))
		return NULL;
	return tree_create(&question);
}

const struct command tree_command = {
	.name = "tree",
	.usage = "[RECORDING...] [options]",
	.summary = "The call tree, top-down or bottom-up",
	.details = "Text leaves out calls below 1% unless --min-percent or --top says otherwise; "
		   "the other formats\n"
		   "have all. --top N keeps the N heaviest calls. Indentation starts again every "
		   "40 levels, behind\n"
		   "the number of levels skipped. JSON rows are flat, with a depth and the index "
		   "of their parent.",
	.examples = "perfsift tree --root Renderer::draw --min-percent 0.2\n"
		    "perfsift tree --bottom-up --depth 3\n"
		    "perfsift tree --fold-recursion --top 60",
	.options =
		(const struct option[]){
			{ "bottom-up", NULL,
			  "start from the leaves, with their callers under them" },
			{ "depth", "N", "levels to show (default: all)" },
			{ 0 },
		},
	.groups = { &shape_options, REPORT_OPTIONS },
	.shows_all_rows = true,
	.create = create,
};
