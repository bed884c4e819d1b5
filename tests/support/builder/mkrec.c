/*
 * mkrec: writes the recording that a script describes. It shares no code with ingest/, so that
 * the two check each other.
 *
 *	mkrec OUTPUT [SETTING...] <<-EOF
 *		binary /bin/game main draw malloc
 *		comm game
 *		mmap /bin/game
 *		sample main draw malloc times=3
 *		sample main period=5 tid=101
 *	EOF
 *
 * A line is a verb, then words, KEY=VALUE pairs and flags. "Double quotes" keep a word or a value
 * whole and literal, with \n, \xNN, \" and \\. # starts a comment. Numbers are C literals, and
 * lists have commas. Whatever a verb does not take is an error.
 *
 * SETTINGS
 *	pipe		  perf's pipe mode
 *	threads		  OUTPUT is a directory, as of perf record --threads
 *	killed		  no data size and no feature table
 *	simpleperf	  symbols and event names are embedded; file=1 picks the older feature
 *	big-endian	  with word=32, the feature bitmap is of 32-bit words
 *	arch=x86_64
 *	attr-size=128	  bytes of each attr; stated-size=N is what its size field says
 *	names=desc	  perf's event names: desc, none, or in a pipe update or type
 *	compress=81	  or 83: zstd records of that type. block=N flushes the compressor every N
 *			  bytes of input, and slice=N puts at most N bytes into each record.
 *	symfs=DIR	  where perf's symbols go, as ELF files, kallsyms and tmp/perf-PID.map.
 *			  The default is binary_cache beside OUTPUT, where perfsift looks anyway.
 *
 * DECLARATIONS
 *	event NAME [type= config=] [ids=LIST] [period=1000 | freq=N] [fields=LIST] [flags=LIST]
 *	      [read=LIST] [branches=LIST] [regs=MASK] [intr-regs=MASK] [clockid=] [max-stack=]
 *		Events precede records; with none there is a cpu-clock. The nth has the id 10n.
 *		events.c names the items of each list. +item and -item edit the default, which is
 *		fields=identifier,ip,tid,time,cpu,period,callchain flags=sample_id_all.
 *		format=NAME:TYPE,... gives a tracepoint fields, of types such as u64, s32 and p64.
 *	binary PATH NAME... [kind=elf] [base=] [size=] [offset=] [vaddr=] [build-id=HEX] [missing]
 *		Functions of 0x100 bytes from base + 0x100 on. Kinds: elf, kernel (the default for
 *		[kernel.kallsyms]), module, dex, jit, map (perf-PID.map). `missing` stores no names.
 *		An ADDRESS is a number, NAME (0x10 into it), NAME+OFFSET or NAME@BASENAME.
 *	set [pid=100] [tid=pid] [cpu=0] [event=NAME] [step=1000]
 *		Defaults for the records that follow.
 *	meta KEY VALUE			simpleperf's meta_info
 *	feature NUMBER DATA...		adds or replaces a feature
 *	build-id PATH HEX [padded]	an entry of the build id feature; padded omits the length
 *
 * RECORDS
 *	All take pid= tid= cpu= event= id= misc= time=, where the time defaults to the previous one
 *	plus the step. times=N repeats the line, `plain` keeps a record out of the zstd stream, and
 *	split=N sends it in SPLIT records of N bytes, which a record above 64 KiB needs anyway.
 *
 *	sample ADDRESS...	A stack, root first. Context markers are added.
 *		period= ip=
 *		chain=LIST	the chain as stored, instead: addresses, user, kernel, guest
 *		deferred=COOKIE	the user part follows in a `deferred` record
 *		read=LIST	running totals, of the events from this one on; read-ids=LIST
 *		branches=LIST	from, to, from, to...
 *		regs=LIST	user registers in the mask's order; abi=2
 *		raw=DATA stack=DATA aux=DATA	with commas; valid=N bytes of the stack
 *		values=LIST	of a tracepoint's fields; context=N is its common_flags
 *	deferred COOKIE ADDRESS...
 *	mmap PATH [start= size= pgoff= prot=] [build-id=HEX] [name=] [v1]
 *		MMAP2, or with v1 MMAP. The defaults are those of the declared binary.
 *	comm NAME [exec]
 *	fork [ppid=] [ptid=], exit
 *	switch in|out [wide] [preempt]
 *	lost COUNT, lost-samples COUNT
 *	ksymbol NAME start= size= [remove]
 *	round
 *	kallsyms [pad=N]	simpleperf's, of all kernel and module binaries, plus N other lines
 *	event-id NAME ID	simpleperf's
 *	record TYPE DATA...	any other record; size=N overrides its size field
 *
 * THE FILE ITSELF
 *	bytes DATA...	outside any record
 *	hole SIZE	zeros that take no disk space
 *	stream N	with `threads`: what follows goes to data.N
 *	mark		prints the current offset
 *
 * DATA items are u8:N u16:N u32:N u64:ADDRESS zero:COUNT text:TEXT file:PATH, and str:TEXT for
 * perf's counted, padded string.
 */
#include <stdio.h>

#include "base/str.h"
#include "tests/support/builder/builder.h"

static void do_set(struct builder *b, struct line *line)
{
	b->defaults = builder_origin(b, line);
	b->step = line_number(line, "step", b->step);
}

static void do_bytes(struct builder *b, struct line *line)
{
	AUTO_BYTES struct bytes data = builder_bytes(b);

	while (line_has_word(line))
		put_data(b, line, &data, line_word(line));
	stream_write_plain(&b->stream, &data.buffer);
}

static void do_hole(struct builder *b, struct line *line)
{
	stream_skip(&b->stream, parse_number(line, line_word(line)));
}

static void do_mark(struct builder *b, struct line *line)
{
	(void)line;
	printf("%llu\n", (unsigned long long)stream_offset(&b->stream));
}

static const struct verb {
	const char *name;
	void (*run)(struct builder *b, struct line *line);
	bool writes; /* so the header must be there */
} verbs[] = {
	{ "event", declare_event, false },
	{ "binary", declare_binary, false },
	{ "meta", declare_meta, false },
	{ "build-id", declare_build_id, true },
	{ "feature", declare_feature, true },
	{ "set", do_set, true },
	{ "sample", write_sample, true },
	{ "deferred", write_deferred, true },
	{ "mmap", write_mmap, true },
	{ "comm", write_comm, true },
	{ "fork", write_fork, true },
	{ "exit", write_exit, true },
	{ "switch", write_switch, true },
	{ "lost", write_lost, true },
	{ "lost-samples", write_lost_samples, true },
	{ "ksymbol", write_ksymbol, true },
	{ "round", write_round, true },
	{ "kallsyms", write_kallsyms, true },
	{ "event-id", write_event_id, true },
	{ "record", write_any_record, true },
	{ "bytes", do_bytes, true },
	{ "hole", do_hole, true },
	{ "stream", container_switch_stream, true },
	{ "mark", do_mark, true },
};

static const struct verb *find_verb(struct line *line)
{
	const char *name = line_word(line);

	for (size_t i = 0; i < COUNT_OF(verbs); i++) {
		if (str_equal(verbs[i].name, name))
			return &verbs[i];
	}
	die(line, "unknown verb '%s'", name);
}

static void run_line(struct builder *b, struct line *line)
{
	for (uint64_t left = line_number(line, "times", 1); left; left--) {
		line_rewind(line);
		line_text(line, "times", NULL);
		const struct verb *verb = find_verb(line);
		if (verb->writes)
			container_start(b);
		b->plain = line_flag(line, "plain");
		b->split = line_number(line, "split", 0);
		verb->run(b, line);
		line_finish(line);
	}
}

static struct settings read_settings(struct builder *b, int count, char **arguments)
{
	AUTO_LINE struct line line = { 0 };
	const char *output = arguments[0];
	const char *beside = arena_printf(&b->strings, "%.*sbinary_cache",
					  (int)(path_basename(output) - output), output);

	for (int i = 1; i < count; i++)
		line_add(&line, arguments[i]);
	struct settings settings = {
		.output = output,
		.symfs = line_text(&line, "symfs", beside),
		.arch = line_text(&line, "arch", "x86_64"),
		.names = line_text(&line, "names", "desc"),
		.pipe = line_flag(&line, "pipe"),
		.threads = line_flag(&line, "threads"),
		.killed = line_flag(&line, "killed"),
		.simpleperf = line_flag(&line, "simpleperf"),
		.old_file_feature = line_number(&line, "file", 2) == 1,
		.word_bits = line_number(&line, "word", 64),
		.attr_size = line_number(&line, "attr-size", 128),
		.stream.big_endian = line_flag(&line, "big-endian"),
		.stream.compressed_type = line_number(&line, "compress", 0),
		.stream.block = line_number(&line, "block", 50000),
		.stream.slice = line_number(&line, "slice", 60000),
	};
	settings.stated_attr_size = line_number(&line, "stated-size", settings.attr_size);
	line_finish(&line);
	return settings;
}

int main(int argc, char **argv)
{
	struct builder b = { .defaults = { .pid = 100, .tid = 100 }, .step = 1000 };
	AUTO_FREE char *text = NULL;
	size_t capacity = 0;

	if (argc < 2)
		die(NULL, "usage: mkrec OUTPUT [SETTING...] <SCRIPT");
	b.settings = read_settings(&b, argc - 1, argv + 1);
	for (size_t number = 1; getline(&text, &capacity, stdin) > 0; number++) {
		AUTO_LINE struct line line = { .number = number };
		line_split(&line, text);
		if (line_has_word(&line))
			run_line(&b, &line);
	}
	container_finish(&b);
	if (!b.settings.simpleperf)
		symfs_write(&b);
	builder_deinit(&b);
	return 0;
}
