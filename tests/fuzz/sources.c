/* The files that hold samples, read by the real commands from the options to the output. */
#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

#include "base/array.h"
#include "lib/simpleperf/reader.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/snapshot_mutator.h"

static const struct question {
	const char *command; /* NULL: as simpleperf_report_lib reads it */
	bool through_pipe;
} questions[] = {
	{ "fold --annotate" },
	{ "samples --format json --lines" },
	{ "info" },
	{ "top --by thread --tail 50%", true },
	{ "tree --fold-recursion --stitch --inline" },
	{ "split a --until-last a --format csv" },
	{ "binaries --format json" },
	{ "export --to pprof -o /dev/null" },
	{ "samples --trace-offcpu on-off-cpu", true },
	{ "pack -o /dev/null" },
	{ "export --to firefox -o /dev/null" },
	{ "owners @alloc --after-first m --jobs 2 --format md" },
	{ "info --format json --strict", true },
	{ "flame --svg --root-by tid -o /dev/null" },
	{ "export --to speedscope -o /dev/null" },
	{ "top --by line --names short --from 10% --to 90%" },
	{ "spans --marker a --list" },
	{ "waits --from 10% --state sleeping,runnable" },
	{ "top --weight field:bytes" },
	{ "flame -o /dev/null --trace-offcpu off-cpu" },
	{ NULL },
};

static void read_as_script(const char *path)
{
	const struct simpleperf_options options = { .off_cpu_mode = MODE_ON_OFF_CPU,
						    .merges_java_methods = true,
						    .names_unknown_addresses = true,
						    .demangles = true };
	struct simpleperf_reader *reader = perfsift_simpleperf_create();
	struct simpleperf_sample samples[256];
	struct simpleperf_batch batch;

	if (perfsift_simpleperf_open(reader, path, &(struct simpleperf_description){ 0 }) &&
	    perfsift_simpleperf_configure(reader, &options)) {
		while (perfsift_simpleperf_read(reader, samples, COUNT_OF(samples), &batch) &&
		       batch.sample_count)
			;
		perfsift_simpleperf_warnings(reader, &(struct simpleperf_bytes){ 0 });
	}
	perfsift_simpleperf_destroy(reader);
}

/* False if the pipe cannot hold it all. */
static bool ask_through_pipe(const char *command, const void *bytes, size_t size)
{
	int ends[2];

	REQUIRE(pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0);
	bool fits = write(ends[1], bytes, size) == (ssize_t)size;
	close(ends[1]);
	if (fits) {
		REQUIRE(dup2(ends[0], STDIN_FILENO) == STDIN_FILENO);
		sandbox_report(command, "-");
	}
	close(ends[0]);
	return fits;
}

static void ask(const struct fuzz_input *input)
{
	const struct question *question = &questions[input->variant];

	if (!question->command)
		read_as_script(sandbox_input(input->bytes, input->size));
	else if (!question->through_pipe ||
		 !ask_through_pipe(question->command, input->bytes, input->size))
		sandbox_report(question->command, sandbox_input(input->bytes, input->size));
}

/* The content tells the format, so these differ mostly in their seeds. */
const struct fuzz_target source_targets[] = {
	{ "recording", ask, COUNT_OF(questions) },
	{ "trace", ask, COUNT_OF(questions) },
	{ "folded", ask, COUNT_OF(questions) },
	{ "script", ask, COUNT_OF(questions) },
	{ "pprof", ask, COUNT_OF(questions) },
	{ "snapshot", ask, COUNT_OF(questions), snapshot_mutate },
	{ 0 },
};
