#include "reports/tree/tree.h"
#include "cli/command.h"

const struct command tree_command = {
	.name = "tree",
	.usage = "[RECORDING...] [options]",
	.summary = "The call tree, top-down or bottom-up",
	.details = "Text leaves out calls below 1% unless --min-percent or --top says otherwise; "
		   "the other formats have all. --top N keeps the N heaviest calls. After every 40 "
		   "levels the indentation starts again, and +40 marks the lines. JSON rows are "
		   "flat, with a depth and the index of their parent.",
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
	.create = tree_create,
};
