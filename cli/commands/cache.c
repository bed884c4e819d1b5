#include "reports/cache.h"
#include "cli/command.h"

const struct command cache_command = {
	.name = "cache",
	.usage = "[RECORDING...] -o DIR [options]",
	.summary = "Gather the binaries that were hit, to report on another machine",
	.details =
		"Copies them with their debug files, kallsyms, the vDSO, JIT maps and dex files "
		"into\n"
		"the NDK's binary_cache layout. What the folder holds already is kept. Reports "
		"find a\n"
		"folder named binary_cache beside the recording, and any other through --symfs.\n"
		"\n"
		"The exit status is 1 if a file was found but had to be left out.",
	.examples = "perfsift cache perf.data -o binary_cache\n"
		    "perfsift cache before.data after.data --symdir build -o symbols",
	.options =
		(const struct option[]){
			{ "output", "DIR", "the folder to fill or add to", 'o' },
			{ "format", "FORMAT",
			  "of the list of files: text (default), json, csv or md" },
			{ 0 },
		},
	.groups = { &input_options, &symbol_options },
	.stands_alone = true,
	.create = cache_create,
};
