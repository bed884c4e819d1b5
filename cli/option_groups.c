#include "cli/command.h"

const struct option_group side_options = {
	"Sides (each recording is one run)",
	(const struct option[]){
		{ "vs", NULL,
		  "the recordings before it are the base, and those after it the head" },
		{ "base-per", "N", "the base's own --per" },
		{ "base-symfs", "DIR", "the base's own --symfs" },
		{ "base-symdir", "DIR", "the base's own --symdir" },
		{ "base-kallsyms", "FILE", "the base's own --kallsyms", .is_input = true },
		{ "base-vmlinux", "FILE", "the base's own --vmlinux", .is_input = true },
		{ "base-proguard-mapping", "FILE", "the base's own --proguard-mapping",
		  .is_input = true },
		{ "confidence", "PERCENT", "of intervals and verdicts (default: 95)" },
		{ 0 },
	},
};

const struct option_group output_options = {
	"Output",
	(const struct option[]){
		{ "format", "FORMAT",
		  "text, json, csv or md (default: by -o's extension, else text)" },
		{ "output", "FILE", "write there, whole or not at all", 'o' },
		{ "top", "N",
		  "show N rows and sum the rest (default: 40 in text, else all; 0 is all)" },
		{ "color", "[WHEN]", "always (if bare), never or auto (default)" },
		{ 0 },
	},
};

const struct option_group general_options = {
	"General",
	(const struct option[]){
		{ "quiet", NULL, "print no warnings and no progress", 'q' },
		{ "help", NULL, "print this help", 'h' },
		{ 0 },
	},
};
