#include "query/settings.h"

const struct option_group input_options = {
	"Input",
	(const struct option[]){
		{ "input", "FILE",
		  "a recording, the same as giving it without -i; - is standard input", 'i' },
		{ "strict", NULL, "refuse damaged input rather than read what is left of it" },
		{ "jobs", "N", "threads to use (default: the CPUs available, up to 8)", 'j' },
		{ 0 },
	},
};

const struct option_group symbol_options = {
	"Symbols",
	(const struct option[]){
		{ "symfs", "DIR",
		  "a binary_cache or a sysroot (default: binary_cache beside the recording)" },
		{ "symdir", "DIR", "a folder to search recursively, by build id" },
		{ "kallsyms", "FILE", "the recorded kernel's /proc/kallsyms", .is_input = true },
		{ "vmlinux", "FILE", "the recorded kernel's image", .is_input = true },
		{ "proguard-mapping", "FILE", "a ProGuard or R8 map, for Java names",
		  .is_input = true },
		{ "show-art-frames", NULL, "keep ART's own frames next to Java ones" },
		{ "inline", NULL, "expand inlined calls, from DWARF" },
		{ "stitch", NULL,
		  "complete cut stacks from a thread's deeper samples, if all agree on the "
		  "callers" },
		{ 0 },
	},
};

const struct option_group name_options = {
	"Names",
	(const struct option[]){
		{ "names", "STYLE",
		  "full (default), short (no parameters; overloads merge) or raw" },
		{ "unresolved", "BY",
		  "tell nameless code apart by binary (default), function or address" },
		{ "rename", "OLD=NEW", "replace this text in the names of functions" },
		{ 0 },
	},
};

const struct option_group selection_options = {
	"Selection (repeat an option for \"or\")",
	(const struct option[]){
		{ "pid", "LIST", "these processes, such as 12,20-29" },
		{ "tid", "LIST", "these threads" },
		{ "cpu", "LIST", "these CPUs" },
		{ "thread", "PATTERN", "threads of this name" },
		{ "thread-of", "PATTERN", "threads that ever run this function" },
		{ "exclude-thread", "PATTERN", "not the threads of this name" },
		{ "process", "PATTERN", "processes of this name" },
		{ "event", "NAME", "this event (default: the first that has samples)" },
		{ "focus", "PATTERN", "keep only the stacks that contain it" },
		{ "ignore", "PATTERN", "drop the stacks that contain it" },
		{ "hide", "PATTERN", "remove these frames from every stack" },
		{ "only", "PATTERN", "remove all other frames from every stack" },
		{ "trace-offcpu", "MODE",
		  "on-cpu, off-cpu, on-off-cpu or mixed-on-off-cpu (default)" },
		{ "state", "LIST",
		  "time in these states: running, runnable, sleeping, uninterruptible, unknown" },
		{ "unfinished-waits", "HOW",
		  "keep (default) or drop waits with no recorded start, end or stack" },
		{ 0 },
	},
};

const struct option_group shape_options = {
	"Shape",
	(const struct option[]){
		{ "root", "PATTERN",
		  "keep the stacks that contain it, from its outermost match down" },
		{ "fold-recursion", NULL,
		  "show a function, or a cycle of up to 8, once where it repeats" },
		{ "min-percent", "P", "count calls below P% of the total with their caller" },
		{ 0 },
	},
};

const struct option_group window_options = {
	"Window (a time is 1.5s, 200ms or 10%)",
	(const struct option[]){
		{ "from", "TIME", "start this long after the first sample" },
		{ "to", "TIME", "end this long after the first sample" },
		{ "tail", "TIME", "start this long before the window's end" },
		{ "until-last", "PATTERN",
		  "end at the last sample, of any thread, that contains it" },
		{ "after-first", "PATTERN", "start at the first sample that contains it" },
		{ 0 },
	},
};

const struct option_group weight_options = {
	"Weight",
	(const struct option[]){
		{ "weight", "KIND", "period (default), samples, or field:NAME of a tracepoint" },
		{ "per", "N|range",
		  "divide shown costs by N units of work, or by the number of ranges" },
		{ 0 },
	},
};

const struct option_group range_options = {
	"Ranges (keep only the samples inside)",
	(const struct option[]){
		{ "within", "FILE", "ranges from CSV: name, start, end and perhaps tid",
		  .is_input = true },
		{ "span-offset", "TIME", "add this to the file's times; may be negative" },
		{ "marker", "PATTERN", "ranges from one call of this function to the next" },
		{ "marker-event", "NAME",
		  "ranges from one hit of this tracepoint or probe to the next" },
		{ "begin-event", "NAME", "ranges from this tracepoint or probe..." },
		{ "end-event", "NAME", "...to this one, in the same thread" },
		{ "marker-thread", "PATTERN", "only these threads' hits count" },
		{ "marker-scope", "WHOSE",
		  "a range covers its process (default), thread (default for pairs) or all" },
		{ "span", "PATTERN", "only the ranges of this name" },
		{ "slower-than", "TIME",
		  "only the ranges that last longer; `spans` compares them with the rest" },
		{ 0 },
	},
};
