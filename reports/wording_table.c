/* The words of every warning. wording_table.h lists the placeholders. */
#include "reports/wording_table.h"

#include "symbolize/frame.h"

/* clang-format off */
static const struct wording wordings[WARN_KIND_COUNT] = {
	/* Those that stand for others. */
	[WARN_SEVERAL] = {
		"{causes:facts}",
		"{causes:remedy}",
	},
	[WARN_STORED] = {
		"{detail}",
	},
	[WARN_STORED_DAMAGE] = {
		"{detail}",
	},
	[WARN_STORED_GAP] = {
		"{detail}",
		"{other_detail}",
	},

	/* Reading a recording. */
	[WARN_UNFINISHED] = {
		"the recorder did not finish this file (was it killed?)",
		"every whole sample was read, but build ids are missing",
	},
	[WARN_FILE_CUT_OFF] = {
		"the recording is cut off at byte {offset} of {total}",
		"every whole sample was read, but build ids and embedded symbols are missing",
	},
	[WARN_DAMAGED_FEATURES] = {
		"the feature table is cut off or damaged",
		"all samples were read, but build ids, event names or embedded symbols may be "
		"missing",
	},
	[WARN_RECORD_CUT_OFF] = {
		"the recording is cut off in the record at byte {offset}",
		"every whole sample before it was read",
	},
	[WARN_TRAILING_BYTES] = {
		"the recording ends at byte {offset}, and what follows was not read",
		"if files were joined, name each of them instead",
	},
	[WARN_STRAY_TEXT] = {
		"text at byte {offset} is not part of the recording and was skipped",
		"keep other output out of the pipe",
	},
	[WARN_CORRUPT_RECORD] = {
		"what stands at byte {offset} is not a record",
		"only the part before it was read",
	},
	[WARN_MISSING_DATA_FILES] = {
		"this is the head of a `perf record --threads` directory, and data.0 is not "
		"beside it",
	},
	[WARN_THROTTLED] = {
		"the kernel paused sampling {count} time{count:|s}, so costs may be too low",
		"record with a lower frequency",
	},
	[WARN_SHORT_RECORDS] = {
		"skipped {count} record{count:|s} too short for what should be in it",
	},
	[WARN_STRAY_SAMPLES] = {
		"skipped {count} sample{count:|s} of no event that the recording lists",
	},
	[WARN_OUT_OF_ORDER] = {
		"{count} record{count:|s} came later than the recorder's rounds promise",
		"names may be off where a process changed just then",
	},
	[WARN_UNKNOWN_PARTS] = {
		"skipped {count} record{count:|s} of unknown type, probably from a newer recorder",
	},
	[WARN_HARDWARE_TRACE] = {
		"its hardware trace (Intel PT, ETM) is not decoded",
		"turn it into samples with `perf inject --itrace`",
	},
	[WARN_LOST_SAMPLES] = {
		"the recorder lost {count} sample{count:|s} ({count:share}%)",
		"record with a lower frequency or a larger buffer (-m)",
	},
	[WARN_LOST_RECORDS] = {
		"the recorder lost {count} sample{count:|s} ({count:share}%), and perhaps some "
		"maps among them",
		"record with a lower frequency or a larger buffer (-m)",
	},
	[WARN_DAMAGED_WRAPPING] = {
		"{detail}",
		"only the part before that was read",
	},
	[WARN_CORRUPT_COMPRESSION] = {
		"the compressed data {detail}",
		"only the part before that was read",
	},

	/* Binaries and their names. */
	[WARN_MISSING_MAPS] = {
		"the recording lacks the memory maps for {percent}% of the samples, so their code "
		"has no names",
		"start the program under the recorder, or attach while its main thread is alive",
	},
	[WARN_LOST_MAPS] = {
		"the recorder lost the memory maps for {percent}% of the samples, so their code has "
		"no names",
		"record with a larger buffer (-m)",
	},
	[WARN_OTHER_BUILD] = {
		"{path} has build id {name}, but {other_name} was recorded",
		"point --symfs or --symdir at the files that ran",
	},
	[WARN_DAMAGED_BINARY] = {
		"{path}: {detail}",
		"point --symfs or --symdir at the files that ran",
	},
	[WARN_DAMAGED_PLAIN_FILE] = {
		"{path}: {detail}",
		"put a whole and readable copy in the --symfs",
	},
	[WARN_FORBIDDEN_BINARY] = {
		"{path}: {detail}",
		"run as a user who may read it, or point --symdir at a copy",
	},
	[WARN_UNPLACED_MODULE] = {
		"{path}: {detail}",
		"pass --kallsyms with a copy of /proc/kallsyms from the recorded boot",
	},
	[WARN_REFUSED_BINARY] = {
		"{path} was not used: {causes:facts}",
		"{causes:remedy}",
	},
	[WARN_MISSING_BINARY] = {
		"{path} was not found",
		"point --symfs or --symdir at the files that ran",
	},
	[WARN_MISSING_DELETED_BINARY] = {
		"{path} was not found",
		"put a copy under that name in a --symdir, or record with --buildid-mmap",
	},
	[WARN_MISSING_MODULE] = {
		"{path} was not found",
		"pass --kallsyms with a copy of /proc/kallsyms from the recorded boot",
	},
	[WARN_MISSING_PLAIN_FILE] = {
		"{path} was not found",
		"put it in the --symfs",
	},
	[WARN_STRIPPED_BINARY] = {
		"{path} is stripped",
		"install its debug package, set DEBUGINFOD_URLS, or point --symdir at an "
		"unstripped build",
	},
	[WARN_STRIPPED_UNSERVED] = {
		"{path} is stripped",
		"install its debug package, or point --symdir at an unstripped build",
	},
	[WARN_STRIPPED_VDSO] = {
		"{path} is stripped",
		"install the kernel's debug package",
	},
	[WARN_UNVERIFIED_BINARY] = {
		"{path} was taken from this machine with no build id to check it by",
		"record with --buildid-mmap",
	},
	[WARN_UNVERIFIABLE_BINARY] = {
		"{path} was taken from this machine with no build id to check it by",
		"link it with --build-id",
	},
	[WARN_DAMAGED_DEBUG_INFO] = {
		"{path}: {detail}",
		"some inline frames and lines are missing",
	},
	[WARN_NO_DEBUG_INFO] = {
		"{path} has no DWARF",
		"for inline frames and lines, build with -g or install its debug package",
	},
	[WARN_NO_DEBUG_INFO_AT_ALL] = {
		"{path} has no DWARF",
	},
	[WARN_SERVER_FAILED] = {
		"symbols were not downloaded from {detail}",
		"check the server, or take it out of DEBUGINFOD_URLS",
	},
	[WARN_NO_DEBUGINFOD] = {
		"DEBUGINFOD_URLS is not used: {detail}",
		"install libdebuginfod, with a build of perfsift that supports it",
	},
	[WARN_MISSING_PERF_MAP] = {
		"{path} was not found, so generated code has no names",
		"have the runtime write a perf map (node --perf-basic-prof, jcmd PID "
		"Compiler.perfmap) and keep it in /tmp or the --symfs",
	},
	[WARN_PARTIAL_PERF_MAP] = {
		"{path} does not list all the generated code",
		"have the runtime write it throughout the run, or at its end "
		"(-XX:+DumpPerfMapAtExit)",
	},
	[WARN_DAMAGED_JITDUMP] = {
		"{path}: {detail}",
		"keep the jitdump at its path, or put it in the --symfs",
	},
	[WARN_MISSING_JITDUMP] = {
		"{path} was not found",
		"keep the jitdump at its path, or put it in the --symfs",
	},
	[WARN_JITDUMP_CLOCK] = {
		"{path} is on another clock, so addresses that it reuses have no names",
		"record with -k mono",
	},
	[WARN_AMBIGUOUS_MAPPING] = {
		"some Java names are guesses: the mapping gives several methods one name, such "
		"as '{name}' in {other_name}, and the last one listed stands for all",
		"keep their names with -keepclassmembernames",
	},
	[WARN_KERNEL_NOT_FOUND] = {
		"no symbols of the recorded kernel were found",
		"give its --kallsyms or --vmlinux",
	},
	[WARN_KERNEL_UNREADABLE] = {
		"kernel frames have no names ({path}: {detail})",
		"pass --kallsyms with a copy of /proc/kallsyms from the recorded machine, or "
		"--vmlinux",
	},
	[WARN_KERNEL_UNNAMED] = {
		"kernel frames have no names, since no symbols of the recorded kernel were found",
		"pass --kallsyms with a copy of /proc/kallsyms from the recorded machine, or "
		"--vmlinux",
	},
	[WARN_KERNEL_UNANCHORED] = {
		"nothing shows where the recorded kernel lay in memory, so names from {path} are "
		"wrong if it lay elsewhere",
		"record as root, or with kernel.kptr_restrict set to 0",
	},
	[WARN_KERNEL_UNVERIFIED] = {
		"the recording does not name its kernel, so names come from the running one, "
		"whose code starts and ends at the recorded addresses",
		"if it was made elsewhere, pass --kallsyms",
	},
	[WARN_KERNEL_SOURCE_REFUSED] = {
		"{path} is not used: {detail}",
	},
	[WARN_KERNEL_SOURCE_OTHER_BUILD] = {
		"{path} is not used: its build id is {name}, and the recorded kernel's is "
		"{other_name}",
	},
	[WARN_KERNEL_SOURCE_ABSENT] = {
		"{path} is not used: there is no such file",
	},

	/* Why the finder refused a file: causes of WARN_REFUSED_BINARY. */
	[WARN_FILE_UNFIT] = {
		"{detail}",
		"point --symfs or --symdir at the files that ran",
	},
	[WARN_FILE_DELETED] = {
		"the file that ran was deleted, and no build id shows that this is the same",
		"put a copy of the file that ran in a --symfs",
	},
	[WARN_FILE_OF_OTHER_INODE] = {
		"its inode is not that of the file that ran, and no build id shows that it is "
		"the same",
		"put a copy of that file in a --symfs",
	},
	[WARN_FILE_OUTSIDE_SYMFS] = {
		"--symfs was given, and no build id shows that this machine's file is the one "
		"that ran",
		"put the file that ran in the --symfs",
	},
	[WARN_FILE_OF_OTHER_MACHINE] = {
		"the recording comes from another machine or kernel and has no build id for it",
		"if this is the file that ran, pass --symfs /",
	},
	[WARN_FILE_OF_OTHER_LAYOUT] = {
		"it has the build id of the file that ran, but its code lies elsewhere",
		"point --symdir at the symbols from after the code was rewritten",
	},
	[WARN_FILE_NEWER] = {
		"it was written after the recording, which has no build id for it",
		"if it has not changed, pass --symfs /",
	},
	[WARN_FILE_AMBIGUOUS] = {
		"--symdir holds several files of this name, and the recording has no build id to "
		"choose by",
		"name a narrower --symdir",
	},
	[WARN_VDSO_UNVERIFIED] = {
		"nothing shows that this machine's vDSO is the one that ran",
		"run `perfsift cache` on the recorded machine, and pass that as --symfs",
	},

	/* Folded text, traces and snapshots. */
	[WARN_TEXT_DAMAGED] = {
		"{detail}",
		"the lines before that count",
	},
	[WARN_TEXT_CUT_OFF] = {
		"the text is cut off in line {offset}",
		"the lines before it count",
	},
	[WARN_SKIPPED_LINES] = {
		"{count} line{count:|s} without a count above the first stack, taken for a title",
		"a comment starts with #",
	},
	[WARN_SCRIPT_TITLE] = {
		"{count} line{count:|s} above the first sample {count:was|were} skipped",
	},
	[WARN_SCRIPT_LINES] = {
		"{count} line{count:|s}, from line {offset} on, {count:is|are} neither a sample nor a frame",
		"keep other output out of the text",
	},
	[WARN_PPROF_ADDRESSES] = {
		"{count} of its {total} addresses have no name",
		"`pprof -proto PROGRAM FILE` adds them",
	},
	[WARN_ROUNDED_COUNTS] = {
		"some counts have fractions, and were rounded",
	},
	[WARN_FRACTIONAL_COUNTS] = {
		"some counts have fractions, so all weights are in millionths",
	},
	[WARN_DAMAGED_SNAPSHOT] = {
		"{detail}",
		"the samples before that count",
	},
	[WARN_DAMAGED_SNAPSHOT_SAMPLES] = {
		"the snapshot's samples are damaged, first in the section at byte {offset}",
		"those of its whole sections count",
	},
	[WARN_MERGED_WINDOW] = {
		"one window was cut from {count} merged recordings, whose clocks may differ",
		"for a window in each, give it to `pack`, or keep them apart",
	},
	[WARN_TRACE_CUT_OFF] = {
		"the trace is cut off after byte {offset}",
		"the samples before that count, but names stand last in a trace, and some or all "
		"are missing",
	},
	[WARN_UNDECODED_RECORDS] = {
		"{count} record{count:|s} could not be decoded",
		"the rest count",
	},
	[WARN_NO_INLINE_FRAMES] = {
		"it holds no inline frames",
		"{causes:remedy}",
	},
	[WARN_NO_LINES] = {
		"it holds no files and lines",
		"{causes:remedy}",
	},
	[WARN_FROM_FOLDED] = {
		"it is folded text",
		"use the recording that the text was made from",
	},
	[WARN_FROM_SCRIPT] = {
		"it is the text of perf script",
		"use the recording, or `perf script --inline -F +srcline`",
	},
	[WARN_FROM_PPROF] = {
		"it is a pprof file",
		"build the program with debug information",
	},
	[WARN_FROM_TRACE] = {
		"it is a trace",
		"use the perf.data that the trace was made from",
	},
	[WARN_FROM_SNAPSHOT] = {
		"it was packed without them",
		"pack the recording again with --inline and --lines",
	},

	/* Selections, stacks and ranges. */
	[WARN_NO_SAMPLES] = {
		"the recording has no samples",
		"record for longer, or at a higher frequency",
	},
	[WARN_EMPTY_SELECTION] = {
		"none of the {count} samples is in the chosen event, window and selection "
		"(`perfsift info` shows what there is){detail}",
	},
	[WARN_DOMINANT_SAMPLE] = {
		"one sample dominates, with a period of {count} ({count:share}% of the total)",
		"--weight samples counts each alike",
	},
	[WARN_MIXED_MODES] = {
		"{name} and {other_name} were added up, though they count different modes of the CPU",
		"record all with the same rights and modifiers",
	},
	[WARN_OTHER_EVENTS] = {
		"this is {name} alone",
		"--event chooses among the others: {detail}",
	},
	[WARN_NO_CALL_GRAPH] = {
		"the samples have no call stacks",
		"record with -g or --call-graph dwarf",
	},
	[WARN_MANGLED_NAMES] = {
		"{count} C++ name{count:|s} could not be demangled: {detail}",
	},
	[WARN_NO_LLVM_DEMANGLER] = {
		"{count} C++ name{count:|s} could not be demangled: {detail}",
		"those of clang 18 and later need a perfsift that was built --with-llvm-demangler",
	},
	[WARN_FOLDED_FUNCTIONS] = {
		"{count} name{count:|s} shown {count:is|are each} one of several for the same code: "
		"{detail}",
		"a pattern finds it by any of them, and its cost is that of all",
	},
	[WARN_CALLEES_LEFT_OUT] = {
		"{percent}% of the cost under {name} is in functions that it calls, and is left out",
		"--with-callees counts it",
	},
	[WARN_REGEX_LIMIT] = {
		"{name} took too many steps on some names, which count as no match",
		"make it simpler",
	},
	[WARN_BROKEN_STACKS] = {
		"{count} stack{count: is|s are} broken ({count:share}%), so any cost with callees could "
		"be up to {percent}% of the total higher than shown: {causes:counted}",
	},
	[WARN_BROKEN_UNMATCHED] = {
		"{count} stack{count: is|s are} broken ({count:share}%), so the match could be as high "
		"as {other_percent}% rather than {percent}%: {causes:counted}",
	},
	[WARN_BROKEN_FILTERED] = {
		"{count} broken stack{count:|s} ({count:share}%) may have lost {name}, so the selection "
		"could have as many as {other_count} samples: {causes:counted}",
	},
	[WARN_BROKEN_COPY_TOO_SMALL] = {
		"the stack copy was too small",
		"record with --call-graph dwarf,65528, or try --stitch",
	},
	[WARN_BROKEN_MISSING_BINARY] = {
		"a binary is missing",
		"point --symfs or --symdir at it",
	},
	[WARN_BROKEN_NO_CFI] = {
		"some code has no unwind information",
		"build it with -fasynchronous-unwind-tables or frame pointers",
	},
	[WARN_BROKEN_DEPTH_LIMIT] = {
		"the kernel's depth limit was reached",
		"raise the sysctl kernel.perf_event_max_stack and any N in --call-graph fp,N"
		", or record with --call-graph dwarf,65528",
	},
	[WARN_BROKEN_NO_FRAME_POINTER] = {
		"some code keeps no frame pointer",
		"record with --call-graph dwarf, or build it with -fno-omit-frame-pointer",
	},
	[WARN_BROKEN_IN_JIT] = {
		"generated code has neither frame pointers nor unwind data",
		"have the runtime keep frame pointers, as with java -XX:+PreserveFramePointer",
	},
	[WARN_BROKEN_LBR_OVERFLOW] = {
		"the CPU keeps only the last 16 or 32 calls",
		"record with --call-graph dwarf",
	},
	[WARN_BROKEN_ON_DEVICE] = {
		"simpleperf's unwinder stopped early",
		"keep unwind tables in the app's libraries; Java needs Android 9 or later",
	},
	[WARN_BROKEN_EXEC_OR_EXIT] = {
		"a process has no user stack during execve and exit",
	},
	[WARN_BROKEN_NOT_COPIED] = {
		"the callers were on another stack, or on a page that was not in memory",
		"record with frame pointers, by -g",
	},
	[WARN_BROKEN_KERNEL_ONLY] = {
		"only kernel callers were recorded",
		"record without --kernel-callchains",
	},
	[WARN_BROKEN_IN_KERNEL] = {
		"the kernel's own unwinder stopped early",
		"use a kernel with CONFIG_UNWINDER_ORC or CONFIG_FRAME_POINTER",
	},
	[WARN_BROKEN_BY_NO_MAP] = {
		"the recording has no map of the code",
	},
	[WARN_BROKEN_IN_INPUT] = {
		"they have no root in the text",
		"report on the recording that it was made from, to learn why",
	},
	[WARN_SAMPLED_MARKER] = {
		"sampling misses short calls, and a missed marker joins two ranges into one "
		"({count} of its {total} hits had only one sample)",
		"--marker-event and --within are exact",
	},
	[WARN_SHARED_MARKER] = {
		"several threads hit the marker, and end each other's ranges",
		"--marker-thread picks one, and --marker-scope thread gives each its own",
	},
	[WARN_FILLING_MARKER] = {
		"its thread is barely seen outside the marker, so pauses of over {amount:duration} are "
		"taken to part its calls, though some may lie inside one",
		"a recording with waits tells: `perfsift record --off-cpu`, or simpleperf "
		"--trace-offcpu",
	},
	[WARN_UNPAIRED_EVENTS] = {
		"{count} begin event{count:|s} with no end and {other_count} end "
		"event{other_count:|s} with no begin are in no range",
	},
	[WARN_RANGES_WITH_LOSS] = {
		"{count} range{count:|s} in which records were lost, perhaps markers among them, "
		"{count:is|are} left out",
		"record with a larger buffer (-m), or with fewer events",
	},
	[WARN_EMPTY_RANGES] = {
		"none of the {count} samples of {path} is inside the ranges",
	},
	[WARN_RANGES_OUTSIDE_WINDOW] = {
		"none of the {count} samples of {path} is inside the ranges",
		"they all lie outside the window",
	},
	[WARN_NO_SLOW_RANGE] = {
		"none of the {count} samples of {path} is inside the ranges",
		"no range is that slow, and the longest lasts {amount:ms} ms",
	},
	[WARN_EMPTY_FILE_RANGES] = {
		"none of the {count} samples of {path} is inside the ranges",
		"if the file has another clock, --span-offset={detail} starts its first range at "
		"the first sample",
	},
	[WARN_EMPTY_THREAD_RANGES] = {
		"none of the {count} samples of {path} is inside the ranges",
		"a range with a tid holds only that thread's samples; if the file has another "
		"clock, --span-offset={detail} starts its first range at the first sample",
	},

	/* Gathering binaries. */
	[WARN_NOT_CACHED] = {
		"{path} is left out: {detail}",
		"gather into an empty folder, or record with --buildid-mmap",
	},
	[WARN_NOT_CACHED_AMBIGUOUS] = {
		"{path} is left out: another file ran from that path too",
		"record with --buildid-mmap",
	},
	[WARN_NOT_CACHED_UNREADABLE] = {
		"{path} is left out: {detail}",
	},

	/* Reports. */
	[WARN_UNEXPECTED_BINARY] = {
		"{name} was expected to be {other_name}, but {detail}",
	},
	[WARN_DUPLICATE_SONAME] = {
		"{name} ran as {detail}",
		"if only one was meant to, check LD_LIBRARY_PATH and the run paths",
	},
	[WARN_NO_ANCHOR] = {
		"the anchor {name} is in no sample, so --tail-ms keeps every sample",
		"name another with --anchor",
	},
	[WARN_PAST_ANCHOR] = {
		"--tail-ms sets no upper bound, so {count} sample{count:|s} after the last "
		"anchor counted too",
		"`perfsift split --tail --until-last` leaves teardown out",
	},
	[WARN_UNLIKE_EVENTS] = {
		"{path} has {name}{detail} and {other_path} has {other_name}{other_detail}",
		"record the same event, or choose it with --event",
	},
	[WARN_UNLIKE_UNWINDING] = {
		"the call graph is {name} in {path} and {other_name} in {other_path}",
		"record both with the same --call-graph",
	},
	[WARN_UNLIKE_CPUS] = {
		"{path} was recorded on {name} and {other_path} on {other_name}",
		"record both on one machine",
	},
	[WARN_UNLIKE_WINDOWS] = {
		"the window is {name} in {path} and {other_name} in {other_path}",
		"pack or read both with the same window",
	},
	[WARN_UNLIKE_SELECTIONS] = {
		"{path} was packed with {name} and {other_path} with {other_name}",
		"pack or read both with the same selection",
	},
	[WARN_UNLIKE_RATES] = {
		"{path} was sampled at {name} and {other_path} at {other_name}",
		"leave out --weight samples",
	},
	[WARN_UNLIKE_SURVIVORS] = {
		"only the head command leaves processes running, whose further work is not counted",
		"end the command with `wait`",
	},
	[WARN_UNLIKE_BINARY_NAMES] = {
		"{name} has names in {path} and hardly any in {other_path}",
		"give each side its symbols, with --base-symfs and --symfs",
	},
	[WARN_UNLIKE_LOSS] = {
		"{percent}% of the samples are lost in {path}, and {other_percent}% in "
		"{other_path}",
		"record with a larger buffer (-m) or at a lower frequency",
	},
	[WARN_UNLIKE_STACKS] = {
		"{percent}% of the stacks are broken in {path}, and {other_percent}% in {other_path}",
		"build and record both sides alike; `perfsift info` gives the causes",
	},
	[WARN_UNLIKE_NAMES] = {
		"{percent}% of the frames have no name in {path}, and {other_percent}% in "
		"{other_path}",
		"give each side its symbols, with --base-symfs and --symfs",
	},
	[WARN_EMPTY_RUN] = {
		"{path} has no selected samples",
		"check that the program ran, and the selection",
	},
	[WARN_UNKNOWN_SAMPLES] = {
		"{path} has weights but no number of samples, so its sampling noise is unknown",
		"give several runs, or recordings or snapshots",
	},
	[WARN_REPEATED_RUN] = {
		"{path} counts as several runs, which makes the noise look smaller than it is",
		"name it once",
	},
	[WARN_SINGLE_RUN] = {
		"with one run a side, the noise between runs is unmeasured",
		"record five or so, and name them all",
	},
	[WARN_TOO_LARGE] = {
		"the export will be {amount:bytes}, and browsers cannot load more than about 512 "
		"MB",
		"narrow it with --thread, --from and --to, or export to pprof",
	},
	[WARN_THINNED_WAITS] = {
		"to keep the export small, waits have a sample only every {amount:duration} and "
		"so look too short",
		"select fewer threads, or use --trace-offcpu on-cpu",
	},
	[WARN_TIMELESS_SAMPLES] = {
		"the export leaves out {count:grouped} sample{count:|s} without a time",
		"pprof and speedscope keep those",
	},
	[WARN_STALE_RULE] = { "{path}:{offset}: [{name}]: {detail}" },
	[WARN_IDLE_PATTERN] = {
		"{path}:{offset}: [{name}]: {detail}",
		"it guards nothing, so mend or remove it",
	},
	[WARN_UNEXPLAINED_TIME] = {
		"the head takes {high:duration} by the clock and the base {low:duration}, which its "
		"cost does not explain",
		"it may wait more or use fewer threads; a rule with measure = elapsed decides that",
	},
	[WARN_LOST_WORK] = {
		"the head costs {percent}% less than the base{detail}",
		"check that it still does all of its work",
	},
	[WARN_SURVIVORS] = {
		"in {count} of the runs the command left processes running, which were ended",
		"end the command with `wait` to count all their work",
	},
	[WARN_RULE_VANISHED] = {
		"[{name}] matches only in the base",
		"if its function was renamed or inlined, match the new name too, or give --inline",
	},
	[WARN_UNMATCHED_RULE] = {
		"{path}: no sample went to {detail}",
		"such a rule matches nothing here, or only stacks that another takes first",
	},
	[WARN_UNREADABLE_MEMBER] = {
		"{detail}",
		"the others are compared without it",
	},
	[WARN_UNKNOWN_SAMPLE_COUNT] = {
		"folded text does not say how many samples it stands for, so each count is taken "
		"for samples",
		"if they are periods, noise can pass for a difference",
	},
	[WARN_FEW_MEMBERS] = {
		"there are not two members to compare",
	},
	[WARN_NOTHING_CULLED] = {
		"--cull {name} is in no selected sample{detail}",
	},
	[WARN_WITHIN] = {
		"this covers only the {detail}",
	},
	[WARN_ROUNDED_COSTS] = {
		"this format holds whole numbers, and rounding has changed the costs by "
		"{percent}% of their total",
		"weigh by period, or leave out --per",
	},
	[WARN_CUT_RANGES] = {
		"the window cuts through {count} range{count:|s}, whose duration counts whole "
		"and whose cost only in part",
	},
	[WARN_SLOW_OFF_CPU] = {
		"slow ranges last {amount:duration} longer, and CPU time explains only "
		"{low:duration} of that; the rest is waiting, which was not recorded",
		"record with `perfsift record --off-cpu`, or with simpleperf --trace-offcpu",
	},
	[WARN_ALL_RANGES_SLOW] = {
		"every range is slower than {amount:duration}, so there is nothing to compare",
		"they last from {low:duration} to {high:duration}",
	},
	[WARN_ALL_RANGES_USUAL] = {
		"no range is slower than {amount:duration}, so there is nothing to compare",
		"they last from {low:duration} to {high:duration}",
	},
	[WARN_NO_WAIT_STATES] = {
		"for {count:share}% of the waits the recording does not say whether the thread slept "
		"or was preempted",
		"record with `perfsift record --off-cpu`, or with -e sched:sched_switch",
	},
	[WARN_NO_WAIT_STACKS] = {
		"{count:share}% of the waits have no stack, since not every context switch was sampled",
		"record with `perfsift record --off-cpu`, or with -e sched:sched_switch and no -F",
	},
	[WARN_WAITS_BEGAN_EARLIER] = {
		"{percent}% of the waiting began before the recording, and so has no stack",
		"start recording before the threads block, or look at them now with `gdb -p`",
	},
	[WARN_NO_WAKERS] = {
		"wakeups were not recorded, so wakers are unknown, and the time from a wakeup to "
		"running counts as sleep",
		"record with `perfsift record --off-cpu` as root, or with -e sched:sched_waking",
	},
	[WARN_TOO_FEW_SAMPLES] = {
		"no row has {count} samples of {name}",
		"record for longer, or try --by binary, --sort total or a lower --min-samples",
	},

	/* Lines and instructions. */
	[WARN_NAMELESS_COST] = {
		"[{name}] has {percent}% of the cost, and is many functions without names",
		"--unresolved function tells them apart, and the debug package of {path} names "
		"them",
	},
	[WARN_NO_NAMELESS_DETAIL] = {
		"the input does not tell nameless code apart that finely",
		"use the recording, or pack it with that --unresolved",
	},
	[WARN_NO_SOURCE_LINES] = {
		"{path} has no DWARF for the function, so it has no source lines",
		"build with -g, or install its debug package",
	},
	[WARN_NO_SOURCE_LINES_AT_ALL] = {
		"{path} has no source lines for the function",
	},
	[WARN_NO_STORED_LINES] = {
		"the input has no lines for {name:short}",
		"annotate the recording itself, or pack it with --lines where its DWARF is",
	},
	[WARN_NO_ADDRESSES] = {
		"a snapshot has no addresses, so lines are shown instead of instructions",
		"annotate the recording itself",
	},
	[WARN_MISSING_SOURCE] = {
		"the source {path} was not found",
		"give its folder with --source-dir, or map it with --source-map OLD=NEW",
	},
	[WARN_SOURCE_NOT_DOWNLOADED] = {
		"the source {path} was not downloaded: {detail}",
		"check the servers in DEBUGINFOD_URLS, or give its folder with --source-dir",
	},
	[WARN_UNLIKE_SOURCE] = {
		"{path} is not named like a source file, so it was not read",
		"give its folder with --source-dir",
	},
	[WARN_UNREADABLE_SOURCE] = {
		"the source {path}: {detail}",
		"give the folder of a readable copy with --source-dir",
	},
	[WARN_OTHER_SOURCE] = {
		"{path} is not the source that was compiled ({detail}), so its text is left out",
		"give the folder of that version with --source-dir",
	},
	[WARN_NEWER_SOURCE] = {
		"the source {path} has changed since the binary was built, so its text may not "
		"fit the lines",
		"give the folder of the compiled version with --source-dir",
	},
	[WARN_NO_CODE_IN_FILE] = {
		"no file that was found for {path} holds its code, so only addresses are shown",
		"point --symfs or --symdir at the file that ran",
	},
	[WARN_NO_CODE_IN_MEMORY] = {
		"generated code is not in the recording, so only addresses are shown",
		"have the runtime write a jitdump",
	},
	[WARN_NO_KERNEL_CODE] = {
		"the kernel's code was not found, so only addresses are shown",
		"give its image with --vmlinux, or install its debug package",
	},
	[WARN_NO_MODULE_CODE] = {
		"kernel modules and BPF programs, such as {path}, are not disassembled, so only "
		"addresses are shown",
	},
	[WARN_NO_JAVA_CODE] = {
		"the Java code of {path} is not disassembled, so only addresses are shown",
	},
	[WARN_DAMAGED_JIT_CODE] = {
		"{path}: {detail}, so only addresses are shown",
	},
	[WARN_FUNCTION_TOO_LONG] = {
		"a function of {path} is over the limit of {amount:bytes}, so only addresses are "
		"shown",
	},
	[WARN_NO_DISASSEMBLER] = {
		"{path}: {detail}, so only addresses are shown",
	},
	[WARN_UNDECODED] = {
		"{count} instruction{count:|s} of {name:short} did not decode, and {count:is|are}"
		" shown as bytes",
		"a later Capstone may know them, or they are data",
	},

	/* Commands. */
	[WARN_BATCH_TITLE] = {
		"{path}:{offset}: '{detail:short}' names no command, and is taken for a title",
		"start a comment with #",
	},
	[WARN_SUMMARY_CUT] = {
		"{path} would pass GitHub's limit of 1 MiB, and has only what fits",
		"give the gate a step of its own",
	},
};
/* clang-format on */

const struct wording *wording_of(enum warning_kind kind)
{
	return &wordings[kind];
}
