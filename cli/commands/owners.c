#include "reports/owners.h"
#include "cli/command.h"

const struct command owners_command = {
	.name = "owners",
	.usage = "PATTERN [RECORDING...] [options]",
	.summary = "Whose code causes the time in malloc, memcpy or locks?",
	.details = "From the leaf, frames are passed over while they match PATTERN or the skip "
		   "list, which is\n"
		   "all the built-in sets. The sample counts if one of them matched PATTERN, and "
		   "its owner is\n"
		   "the first frame left. All that an allocator calls is passed over too.\n\n"
		   "Frame pointers skip the caller of a function that keeps none, as libc's memcpy "
		   "and malloc\n"
		   "often do; the owner shown is then one level too high. Record with --call-graph "
		   "dwarf.",
	.examples = "perfsift owners @alloc perf.data --tail 8s --until-last retrace::retraceCall\n"
		    "perfsift owners memcpy --skip util:: --depth 2 --lines",
	.first_word = "a pattern",
	.options =
		(const struct option[]){
			{ "depth", "N", "show N frames: the owner and its callers (default: 1)" },
			{ "skip", "PATTERN", "pass over these frames too" },
			{ "no-default-skip", NULL, "start from an empty skip list" },
			{ "with-callees", NULL,
			  "count all that PATTERN calls too, as @alloc always does" },
			{ "leaf-only", NULL, "count only samples whose leaf itself matches" },
			{ "lines", NULL, "add the file and line of each call, from DWARF" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = owners_create,
};
