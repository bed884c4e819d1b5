#include "reports/annotate/annotate.h"
#include "cli/command.h"

const struct command annotate_command = {
	.name = "annotate",
	.usage = "PATTERN [RECORDING...] [options]",
	.summary = "Which lines or instructions of this function are slow?",
	.details = "Inlined code counts at its own line, and in the total of the line that calls "
		   "it. A "
		   "function without DWARF is shown as instructions. An output that ends in .html "
		   "is a "
		   "page. --top counts functions.",
	.examples = "perfsift annotate dictFind --source-dir ~/src/redis\n"
		    "perfsift annotate dictFind --asm\n"
		    "perfsift annotate bin:libcodec --asm -o codec.html",
	.first_word = "a pattern",
	.options =
		(const struct option[]){
			{ "asm", NULL, "show instructions, with their source lines between them" },
			{ "source-dir", "DIR", "a folder in which to look for source files" },
			{ "source-map", "OLD=NEW",
			  "sources that were compiled in the folder OLD are in NEW" },
			{ "context", "N",
			  "rows around each hot one (default: 3 lines, or 5 instructions)" },
			{ "min-percent", "P",
			  "a row is hot from P% of its function's total (default: 0.5)" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = annotate_create,
};
