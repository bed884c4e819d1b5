#include "profile/sources/recording_source.h"

#include "base/str.h"
#include "ingest/container.h"
#include "ingest/event_names.h"
#include "profile/sources/recording_pass.h"
#include "symbolize/diagnosis.h"

struct recording_source {
	struct source source;
	struct recording_reading reading;
};

static struct recording_source *from_source(struct source *source)
{
	return CONTAINER_OF(source, struct recording_source, source);
}

static void update_counts(struct recording_source *self)
{
	struct source *source = &self->source;
	struct recording *recording = self->reading.recording;
	const struct recording_counts *counts = &recording_header(recording)->counts;

	for (size_t i = 0; i < source->events.count; i++)
		source->events.items[i].samples = recording_samples_of(recording, i);
	source->times = counts->sample_times;
	source->sample_records = counts->sample_records;
	source->lost = recording_lost(recording);
}

static bool index_recording(struct source *source, uint64_t keep_last, unsigned workers,
			    struct error *err)
{
	struct recording_source *self = from_source(source);
	bool ok = recording_reading_index(&self->reading, keep_last, workers, err);

	update_counts(self);
	return ok;
}

static bool read_recording(struct source *source, struct pass *pass, struct error *err)
{
	struct recording_source *self = from_source(source);
	bool ok = recording_reading_run(&self->reading, pass, err);

	update_counts(self);
	return ok;
}

static void warn_of_recording(struct source *source, struct warnings *warnings)
{
	struct recording_reading *reading = &from_source(source)->reading;

	recording_warn(reading->recording, reading->malformed, warnings);
	symbolizer_warn(source->symbolizer, warnings);
}

static void deinit_recording(struct source *source)
{
	symbolizer_destroy(source->symbolizer);
	recording_close(from_source(source)->reading.recording);
}

static const struct source_ops recording_ops = { index_recording, read_recording, warn_of_recording,
						 deinit_recording };

static const char *call_graph_of(const struct event *event)
{
	if (event->sample_type & PERF_SAMPLE_BRANCH_STACK &&
	    event->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK)
		return "lbr";
	if (event->sample_type & PERF_SAMPLE_STACK_USER)
		return "dwarf";
	return event->sample_type & PERF_SAMPLE_CALLCHAIN ||
			       (event->is_wait && !event->is_derived) ?
		       "fp" :
		       "none";
}

static void describe_events(struct source *source, const struct events *events)
{
	array_for_each (event, &events->list) {
		bool has_rate = !event->is_wait && !event->is_added_counter;

		source->has_times |= event->time_offset != 0;
		array_push(&source->events,
			   (struct source_event){
				   .name = event->name,
				   .family = event_name_across_cores(event->name, &source->arena),
				   .unit = event_unit(event),
				   .call_graph = call_graph_of(event),
				   .frequency = has_rate && event->uses_frequency ?
							event->period_or_frequency :
							0,
				   .period = has_rate && !event->uses_frequency ?
						     event->period_or_frequency :
						     0,
				   .measures_running = event_measures_running(event),
				   .starts_wait = event->starts_wait,
				   .is_wait = event->is_wait,
				   .is_derived = event->is_derived,
				   .is_added_counter = event->is_added_counter,
			   });
	}
}

static void describe_machine(struct source *source, const struct recording_facts *facts)
{
	AUTO_FREE char *cpus = facts->cpu_count ? mem_printf("%u", facts->cpu_count) : NULL;

	source_add_fact(source, "recorder_version", "Recorder", facts->recorder_version);
	source_add_fact(source, "command_line", "Command", facts->command_line);
	source_add_fact(source, "app", "App", facts->app_package);
	source_add_fact(source, "device", "Device", facts->device);
	source_add_fact(source, "host", "Host", facts->hostname);
	source_add_fact(source, "kernel", "Kernel", facts->kernel_release);
	source_add_fact(source, "arch", "Architecture", facts->machine);
	source_add_fact(source, "cpu_model", "CPU", facts->cpu_model);
	source_add_fact(source, "cpus", "CPUs", cpus);
	source_add_fact(source, "clock", "Clock", facts->clock);
}

/* The folder that a `binary_cache` would share with the recording; NULL for standard input. */
static char *folder_of(const char *file, bool is_directory)
{
	if (str_equal(file, "-"))
		return NULL;

	int length = (int)(path_basename(file) - file);
	if (is_directory)
		return mem_printf("%.*s..", length, file);
	return length ? mem_strndup(file, (size_t)length - 1) : mem_strdup(".");
}

static struct source *open_recording(struct input *input, const char *file,
				     const struct source_options *options, struct error *err)
{
	struct recording *recording = recording_open(input, file, options->progress, err);
	if (!recording)
		return NULL;

	struct header *header = recording_header(recording);
	struct recording_source *self = mem_zeroed(1, sizeof(*self));
	struct source *source = &self->source;
	AUTO_FREE char *folder = folder_of(file, header->is_directory);

	source->ops = &recording_ops;
	source->format = header->facts.by_simpleperf ? "simpleperf" : "perf";
	source->frames = options->frames;
	source->symbolizer = symbolizer_create(header, folder, options->symbols, options->frames);
	self->reading =
		(struct recording_reading){ recording, source->symbolizer, options->progress };
	describe_events(source, &header->events);
	describe_machine(source, &header->facts);
	update_counts(self);
	return source;
}

const struct source_kind recording_source_kind = { container_recognizes, open_recording };
