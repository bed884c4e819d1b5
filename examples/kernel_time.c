/*
 * Prints a report as JSON, and then asks a question of its own: in how many samples is each thread
 * in the kernel?
 *
 *	cc kernel_time.c $(pkg-config --cflags --libs perfsift) -o kernel_time
 *	./kernel_time perf.data main
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <perfsift.h>

static void print_kernel_samples(const struct perfsift_columns *columns)
{
	uint64_t *counts = calloc(columns->name_count + 1, sizeof(*counts));

	if (!counts)
		abort();
	for (size_t row = 0; row < columns->rows; row++) {
		uint32_t leaf = columns->stack_frames[columns->stack_starts[columns->stack[row]]];

		if (columns->frames[leaf]->is_kernel)
			counts[columns->thread[row]] += columns->count[row];
	}
	for (size_t name = 0; name < columns->name_count; name++)
		if (counts[name])
			printf("%s: %" PRIu64 " in the kernel\n", columns->names[name],
			       counts[name]);
	free(counts);
}

int main(int argc, char **argv)
{
	if (argc != 3) {
		fputs("usage: kernel_time RECORDING FUNCTION\n", stderr);
		return 2;
	}

	const char *files[] = { argv[1], NULL };
	const char *question[] = { argv[2], "--depth", "2", NULL };
	struct perfsift_profile *profile = perfsift_create();
	struct perfsift_samples *samples = NULL;
	char *json = NULL;
	int failed = perfsift_open(profile, files) < 0 ||
		     perfsift_report(profile, "split", question, &json, NULL) < 0 ||
		     perfsift_select(profile, NULL, &samples) < 0;

	if (failed) {
		fprintf(stderr, "%s\n", perfsift_error(profile));
	} else {
		fputs(json, stdout);
		print_kernel_samples(perfsift_samples_columns(samples));
	}
	perfsift_samples_free(samples);
	perfsift_free(json);
	perfsift_close(profile);
	return failed;
}
