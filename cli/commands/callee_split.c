#include "reports/callee_split.h"
#include "cli/command.h"

const struct command callee_split_command = {
	.name = "callee-split",
	.usage = "DATA SYMFS FUNCTION [options]",
	.summary = "A drop-in for the callee_split.py script",
	.details = "Prints the script's lines, quirks included. Every sample of every event counts "
		   "1, and names\n"
		   "are plain substrings. For new work, use split and owners.",
	.examples = "perfsift callee-split perf.data binary_cache DrawElements --depth 2 --tail-ms "
		    "8000\n"
		    "perfsift callee-split perf.data binary_cache malloc --leaf",
	.options =
		(const struct option[]){
			{ "depth", "N", "levels of callees (default: 1)" },
			{ "thread", "NAME", "only threads whose name contains it" },
			{ "top", "N", "rows to print (default: 40)" },
			{ "tail-ms", "N", "drop samples older than N ms before the last anchor" },
			{ "anchor", "NAME", "for --tail-ms (default: retrace::retraceCall)" },
			{ "leaf", NULL,
			  "match only the leaf, and show the first caller that is no allocator or "
			  "the like" },
			{ "output", "FILE", "write there, whole or not at all", 'o' },
			{ "jobs", "N", "threads to use", 'j' },
			{ 0 },
		},
	.create = callee_split_create,
};
