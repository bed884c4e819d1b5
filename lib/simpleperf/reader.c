#include "lib/simpleperf/reader.h"

#include "base/job.h"
#include "base/workers.h"
#include "ingest/container.h"
#include "lib/simpleperf/from_recording.h"
#include "lib/simpleperf/from_trace.h"
#include "profile/sources/trace_file.h"
#include "reports/wording.h"

/* A batch ends early past this, which keeps its 32-bit positions from overflowing. */
enum { BATCH_BYTES_LIMIT = 64 << 20 };

struct simpleperf_reader {
	struct job job;
	struct simpleperf_source *source;
	struct id_tables tables;
	struct source_description description;
	struct source_settings settings;
	struct arena paths;
	struct buffer answer;
	struct error error;
	const char *path;
};

/* The arguments of a call, on their way to its worker. Each call sets those that it has. */
struct reader_call {
	struct simpleperf_reader *reader;
	const char *path;
	const struct simpleperf_options *options;
	struct simpleperf_sample *samples;
	size_t capacity;
	size_t count;
};

struct simpleperf_reader *perfsift_simpleperf_create(void)
{
	return mem_zeroed(1, sizeof(struct simpleperf_reader));
}

void perfsift_simpleperf_destroy(struct simpleperf_reader *reader)
{
	if (reader->source)
		reader->source->destroy(reader->source);
	id_tables_deinit(&reader->tables);
	buffer_deinit(&reader->description.command);
	buffer_deinit(&reader->description.meta_info);
	buffer_deinit(&reader->description.events);
	buffer_deinit(&reader->description.build_ids);
	proguard_destroy(reader->settings.proguard);
	arena_deinit(&reader->paths);
	buffer_deinit(&reader->answer);
	free(reader);
}

const char *perfsift_simpleperf_error(const struct simpleperf_reader *reader)
{
	return reader->error.text;
}

static bool run(struct reader_call *call,
		bool (*work)(void *context, unsigned worker, struct error *err))
{
	call->reader->answer.size = 0;
	return workers_run_job(&call->reader->job, work, call, &call->reader->error);
}

static struct simpleperf_source *open_source(const char *path, struct id_tables *tables,
					     struct error *err)
{
	struct input *input = input_open(path, err);
	if (!input)
		return NULL;

	size_t size;
	const uint8_t *head = input_head(input, &size);
	if (container_recognizes(head, size))
		return source_from_recording(input, path, tables, err);
	if (size >= strlen(TRACE_MAGIC) && memcmp(head, TRACE_MAGIC, strlen(TRACE_MAGIC)) == 0)
		return source_from_trace(input, tables, err);
	input_close(input);
	error_format(err, ERROR_UNSUPPORTED,
		     "neither a recording of simpleperf or perf, nor simpleperf's protobuf trace");
	return NULL;
}

static bool open_file(void *context, unsigned worker, struct error *err)
{
	struct simpleperf_reader *reader = ((struct reader_call *)context)->reader;

	(void)worker;
	reader->source = open_source(reader->path, &reader->tables, err);
	return reader->source || error_wrap(err, "%s", reader->path);
}

bool perfsift_simpleperf_open(struct simpleperf_reader *reader, const char *path,
			      struct simpleperf_description *description)
{
	struct source_description *parts = &reader->description;

	reader->path = arena_strdup(&reader->paths, path);
	if (!run(&(struct reader_call){ .reader = reader }, open_file))
		return false;

	reader->source->describe(reader->source, parts);
	text_list_add(&reader->answer, parts->arch);
	text_list_add(&reader->answer, parts->clock);
	*description = parts->numbers;
	description->machine = bytes_of_buffer(&reader->answer);
	description->command = bytes_of_buffer(&parts->command);
	description->meta_info = bytes_of_buffer(&parts->meta_info);
	description->events = bytes_of_buffer(&parts->events);
	description->build_ids = bytes_of_buffer(&parts->build_ids);
	return true;
}

static const char *keep_path(struct simpleperf_reader *reader, const char *path)
{
	return path ? arena_strdup(&reader->paths, path) : NULL;
}

static bool apply_options(void *context, unsigned worker, struct error *err)
{
	const struct reader_call *call = context;
	const struct simpleperf_options *options = call->options;
	struct simpleperf_reader *reader = call->reader;
	struct source_settings settings = { .options = *options };

	(void)worker;
	if (options->proguard_count) {
		settings.proguard =
			proguard_read(options->proguard_paths, options->proguard_count, err);
		if (!settings.proguard)
			return false;
	}
	settings.options.symfs = keep_path(reader, options->symfs);
	settings.options.kallsyms = keep_path(reader, options->kallsyms);
	settings.options.proguard_paths = NULL;
	proguard_destroy(reader->settings.proguard);
	reader->settings = settings;
	reader->source->configure(reader->source, &reader->settings);
	return true;
}

bool perfsift_simpleperf_configure(struct simpleperf_reader *reader,
				   const struct simpleperf_options *options)
{
	return run(&(struct reader_call){ .reader = reader, .options = options }, apply_options);
}

static bool read_batch(void *context, unsigned worker, struct error *err)
{
	struct reader_call *call = context;
	struct simpleperf_source *source = call->reader->source;
	const struct id_tables *tables = &call->reader->tables;

	(void)worker;
	while (call->count < call->capacity &&
	       tables->payload.size + tables->new_chain_frames.size < BATCH_BYTES_LIMIT) {
		enum source_step step = source->next(source, &call->samples[call->count], err);

		if (step != SOURCE_SAMPLE)
			return step == SOURCE_END || error_wrap(err, "%s", call->reader->path);
		call->count++;
	}
	return true;
}

bool perfsift_simpleperf_read(struct simpleperf_reader *reader, struct simpleperf_sample *samples,
			      size_t capacity, struct simpleperf_batch *batch)
{
	struct reader_call call = { .reader = reader, .samples = samples, .capacity = capacity };

	if (!run(&call, read_batch))
		return false;
	batch->sample_count = call.count;
	id_tables_take_news(&reader->tables, batch);
	return true;
}

void perfsift_simpleperf_thread(struct simpleperf_reader *reader, int32_t tid, uint64_t version,
				struct simpleperf_bytes *list)
{
	reader->answer.size = 0;
	reader->source->find_thread(reader->source, tid, version, &reader->answer);
	*list = bytes_of_buffer(&reader->answer);
}

static bool list_symbols(void *context, unsigned worker, struct error *err)
{
	const struct reader_call *call = context;
	struct simpleperf_reader *reader = call->reader;

	(void)worker;
	(void)err;
	reader->source->list_symbols(reader->source, call->path, &reader->answer);
	return true;
}

bool perfsift_simpleperf_symbols(struct simpleperf_reader *reader, const char *path,
				 struct simpleperf_bytes *list)
{
	bool ok = run(&(struct reader_call){ .reader = reader, .path = path }, list_symbols);

	*list = bytes_of_buffer(&reader->answer);
	return ok;
}

/* Their remedies are left out: they name options of the program, which a script does not have. */
static bool list_warnings(void *context, unsigned worker, struct error *err)
{
	struct simpleperf_reader *reader = ((struct reader_call *)context)->reader;
	struct warnings warnings = { 0 };

	(void)worker;
	(void)err;
	reader->source->add_warnings(reader->source, &warnings);
	if (reader->settings.proguard)
		proguard_warn(reader->settings.proguard, &warnings);
	array_for_each (warning, &warnings.list)
		text_list_add(&reader->answer, warning_fact(warning, &warnings.arena));
	warnings_deinit(&warnings);
	return true;
}

bool perfsift_simpleperf_warnings(struct simpleperf_reader *reader, struct simpleperf_bytes *list)
{
	bool ok = run(&(struct reader_call){ .reader = reader }, list_warnings);

	*list = bytes_of_buffer(&reader->answer);
	return ok;
}
