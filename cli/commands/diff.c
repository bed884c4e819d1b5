#include "reports/diff/diff.h"
#include "cli/command.h"

const struct command diff_command = {
	.name = "diff",
	.usage = "BEFORE AFTER | BEFORE... --vs AFTER... [options]",
	.summary = "What changed between two builds, and is it more than noise?",
	.details = "Rows are ranked by their change in cost, which is the mean over a side's runs. "
		   "Low and\n"
		   "High bound the change. The largest regression is then followed down the call "
		   "tree.",
	.examples =
		"perfsift diff old.data new.data --flame diff.html\n"
		"perfsift diff old/*.data --vs new/*.data --split Renderer::drawFrame\n"
		"perfsift diff old/*.data --vs new/*.data --owners @alloc\n"
		"perfsift diff old.data new.data --base-symfs old/symbols --base-per 600 --per 540",
	.options =
		(const struct option[]){
			{ "sort", "COST", "compare functions by self (default) or total cost" },
			{ "split", "PATTERN", "compare the callees of this function" },
			{ "callers", "PATTERN", "compare its callers" },
			{ "owners", "PATTERN", "compare its owners, as for @alloc" },
			{ "depth", "N", "levels of callees, callers or owners (default: 1)" },
			{ "skip", "PATTERN", "owners pass over these frames too" },
			{ "no-default-skip", NULL, "owners start from an empty skip list" },
			{ "with-callees", NULL, "owners count all that PATTERN calls too" },
			{ "leaf-only", NULL, "owners count only samples whose leaf matches" },
			{ "rules", "FILE", "compare the layers of this rule file",
			  .is_input = true },
			{ "any-frame", NULL, "take the first layer that matches any frame" },
			{ "folded", "FILE", "also write differential folded stacks" },
			{ "flame", "FILE", "also write a red and blue flame graph, as HTML" },
			{ 0 },
		},
	.groups = { &side_options, REPORT_OPTIONS },
	.stands_alone = true,
	.create = diff_create,
};
