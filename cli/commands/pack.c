#include "reports/pack.h"
#include "cli/command.h"

static const char *extension(const struct args *args)
{
	(void)args;
	return ".sift";
}

const struct command pack_command = {
	.name = "pack",
	.usage = "[RECORDING...] -o FILE.sift [options]",
	.summary = "A small snapshot with names, which needs no binaries",
	.details = "Every report gives the same answer from a snapshot as from its recordings. It "
		   "keeps every event, each sample's time and the program's inlined calls, but no "
		   "addresses, and lines only "
		   "when asked to. Several recordings or snapshots go into one, and stay separate "
		   "runs there.",
	.examples = "perfsift pack perf.data -o run.sift\n"
		    "perfsift pack perf.data --no-time --tail 10s -o baseline.sift\n"
		    "perfsift pack rank-*.sift -o job.sift",
	.options =
		(const struct option[]){
			{ "output", "FILE", "write there, whole or not at all", 'o' },
			{ "label", "TEXT", "a name for its runs, such as a commit" },
			{ "unresolved", "BY",
			  "keep nameless code apart by binary, function (default) or address" },
			{ "no-time", NULL, "keep only the totals of each stack in each thread" },
			{ "lines", NULL, "keep each frame's file and line, from DWARF" },
			KEEP_ARGUMENTS_OPTION,
			{ 0 },
		},
	.groups = { &input_options, &symbol_options, &selection_options, &window_options,
		    &range_options },
	.extension = extension,
	.writes_snapshot = true,
	.create = pack_create,
};
