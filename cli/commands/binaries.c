#include "reports/binaries/binaries.h"
#include "cli/command.h"

const struct command binaries_command = {
	.name = "binaries",
	.usage = "[RECORDING...] [options]",
	.summary = "Which binaries really ran, and where did their names come from?",
	.details = "Gives each binary's recorded path, build id, SONAME and share, and the files "
		   "that\n"
		   "supplied its symbols and unwind data, or every place tried and why each was "
		   "refused.\n"
		   "A library that ran from two paths or builds is flagged.\n"
		   "\n"
		   "The NAME of --expect is a SONAME, file name or path, with or without its "
		   "version. The\n"
		   "exit status is 1 if another object of that name ran, or none did.",
	.examples = "perfsift binaries perf.data\n"
		    "perfsift binaries --expect libgame.so=build/libgame.so",
	.options =
		(const struct option[]){
			{ "expect", "NAME=WHICH",
			  "fail unless NAME ran from this path, or with this build id" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = binaries_create,
};
