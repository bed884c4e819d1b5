/*
 * lookup FILE [SYMFS] <ADDRESSES: prints what DWARF says of each hex address, a line for each:
 *
 *	inner@/src/a.c:3 < outer@/src/a.c:9
 *
 * The companions and the problem go to standard error. Two threads first ask for the addresses in
 * opposite orders, so that answers which depended on order or timing would show.
 */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

#include "symbolize/dwarf/debug_info.h"

struct questions {
	struct debug_info *info;
	ARRAY(uint64_t) addresses;
};

static void *ask_backwards(void *context)
{
	const struct questions *questions = context;
	source_frames frames = { 0 };

	for (size_t i = questions->addresses.count; i-- > 0;)
		debug_info_lookup(questions->info, questions->addresses.items[i], &frames);
	array_free(&frames);
	return NULL;
}

static void print_answers(const struct questions *questions)
{
	source_frames frames = { 0 };

	array_for_each (address, &questions->addresses) {
		debug_info_lookup(questions->info, *address, &frames);
		array_for_each (frame, &frames)
			printf("%s%s@%s:%" PRIu32, frame == frames.items ? "" : " < ",
			       frame->function ? frame->function : "??",
			       frame->file ? frame->file : "??", frame->line);
		putchar('\n');
	}
	array_free(&frames);
}

static void answer(struct debug_info *info)
{
	struct questions questions = { .info = info };
	for (char line[64]; fgets(line, sizeof(line), stdin);)
		array_push(&questions.addresses, strtoull(line, NULL, 16));

	pthread_t other;
	if (pthread_create(&other, NULL, ask_backwards, &questions) != 0)
		abort();
	print_answers(&questions);
	pthread_join(other, NULL);
	array_free(&questions.addresses);

	string_list companions = debug_info_companions(info);
	array_for_each (path, &companions)
		(void)fprintf(stderr, "companion: %s\n", *path);
	if (debug_info_problem(info))
		(void)fprintf(stderr, "problem: %s\n", debug_info_problem(info));
}

int main(int argc, char **argv)
{
	if (argc < 2)
		return 2;

	struct error err;
	struct finder *finder = finder_create(&(struct finder_options){ .symfs = argv[2] });
	struct elf_file *file = elf_file_open(argv[1], &err);
	struct debug_info *info = file ? debug_info_create(file, finder, &err) : NULL;
	int status = info ? 0 : 2;

	if (info)
		answer(info);
	else
		(void)fprintf(stderr, "error: %s\n", err.text);
	debug_info_destroy(info);
	elf_file_close(file);
	finder_destroy(finder);
	return status;
}
