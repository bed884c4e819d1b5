#include "profile/sources/recording_source.h"

#include "base/mapping.h"
#include "base/str.h"
#include "ingest/container.h"
#include "profile/sources/recording_pass.h"
#include "symbolize/diagnosis.h"
#include "symbolize/elf/finder.h"
#include "symbolize/symbolizer_setup.h"

struct recording_source {
	struct profile profile;
	struct recording_reading reading;
};

static struct recording_source *from_profile(struct profile *profile)
{
	return CONTAINER_OF(profile, struct recording_source, profile);
}

static void update_counts(struct recording_source *self)
{
	struct profile *profile = &self->profile;
	struct recording *recording = self->reading.recording;
	const struct recording_counts *counts = &recording_header(recording)->counts;

	for (size_t i = 0; i < profile->events.count; i++)
		profile->events.items[i].samples = recording_samples_of(recording, i);
	profile->times = counts->sample_times;
	profile->sample_records = counts->sample_records;
	profile->lost = recording_lost(recording);
	profile->loss_times = &recording_header(recording)->loss_times;
}

/* A file that has changed explains any other error, so its own replaces that. */
static bool check_files(struct recording_source *self, struct error *err)
{
	if (mapping_has_lost_pages())
		recording_reading_await_kernel(&self->reading);
	/* While the kernel is loading another pass is to come, and that checks the binaries. */
	return (self->reading.kernel_loader ||
		binary_lease_check(finder_lease(self->profile.symbolizer->finder), err)) &&
	       recording_check_inputs(self->reading.recording, err) &&
	       (!mapping_has_lost_pages() ||
		error_set(err, ERROR_IO,
			  "it or a binary became unreadable while it was being read"));
}

static bool index_recording(struct profile *profile, uint64_t keep_last, unsigned workers,
			    struct error *err)
{
	struct recording_source *self = from_profile(profile);
	bool ok = recording_reading_index(&self->reading, keep_last, workers, err);

	update_counts(self);
	return check_files(self, err) && ok;
}

static bool read_recording(struct profile *profile, struct pass *pass, struct error *err)
{
	struct recording_source *self = from_profile(profile);
	bool ok = recording_reading_run(&self->reading, pass, err) &&
		  symbolizer_check(profile->symbolizer, err);

	update_counts(self);
	return check_files(self, err) && ok;
}

static void warn_of_recording(struct profile *profile, struct warnings *warnings)
{
	struct recording_reading *reading = &from_profile(profile)->reading;

	recording_warn(reading->recording, reading->malformed, warnings);
	symbolizer_warn(profile->symbolizer, warnings);
}

static void deinit_recording(struct profile *profile)
{
	recording_reading_await_kernel(&from_profile(profile)->reading);
	symbolizer_destroy(profile->symbolizer);
	recording_close(from_profile(profile)->reading.recording);
}

static const struct source_ops recording_ops = { index_recording, read_recording, warn_of_recording,
						 deinit_recording };

/* A timer cannot be precise, whatever was asked. Faults and tracepoints say where they happen. */
static bool has_skid(const struct event *event)
{
	if (event->is_wait || event->type == PERF_TYPE_TRACEPOINT)
		return false;
	if (event->type == PERF_TYPE_SOFTWARE)
		return event->config == PERF_COUNT_SW_CPU_CLOCK ||
		       event->config == PERF_COUNT_SW_TASK_CLOCK;
	return !event->is_precise;
}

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

static const char *const *name_fields(const struct event *event, struct arena *arena)
{
	const char *names[EVENT_FIELDS_LIMIT];

	for (size_t i = 0; i < event->field_count; i++)
		names[i] = event->fields[i].name;
	return arena_copy(arena, names, event->field_count * sizeof(*names));
}

static void describe_events(struct profile *profile, const struct events *events)
{
	array_for_each (event, &events->list) {
		bool has_rate = !event->is_wait && !event->is_added_counter;

		profile->has_times |= event->layout.time != 0;
		array_push(&profile->events,
			   (struct profile_event){
				   .name = event->name,
				   .unit = event_unit(event),
				   .call_graph = call_graph_of(event),
				   .frequency = has_rate && event->uses_frequency ?
							event->period_or_frequency :
							0,
				   .period = has_rate && !event->uses_frequency ?
						     event->period_or_frequency :
						     0,
				   .fields = name_fields(event, &profile->arena),
				   .field_count = event->field_count,
				   .has_skid = has_skid(event),
				   .measures_running = event_measures_running(event),
				   .starts_wait = event->starts_wait,
				   .is_wait = event->is_wait,
				   .is_derived = event->is_derived,
				   .is_added_counter = event->is_added_counter,
			   });
	}
}

static void describe_machine(struct profile *profile, const struct recording_facts *facts)
{
	AUTO_FREE char *cpus = facts->cpu_count ? mem_printf("%u", facts->cpu_count) : NULL;

	profile_add_fact(profile, "recorder_version", "Recorder", facts->recorder_version);
	profile_add_fact(profile, "command_line", "Command", facts->command_line);
	profile_add_fact(profile, "app", "App", facts->app_package);
	profile_add_fact(profile, "device", "Device", facts->device);
	profile_add_fact(profile, "host", "Host", facts->hostname);
	profile_add_fact(profile, "kernel", "Kernel", facts->kernel_release);
	profile_add_fact(profile, "arch", "Architecture", facts->machine);
	profile_add_fact(profile, "cpu_model", "CPU", facts->cpu_model);
	profile_add_fact(profile, "cpus", "CPUs", cpus);
	profile_add_fact(profile, "clock", "Clock", facts->clock);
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

static struct profile *open_recording(struct input *input, const char *file,
				      const struct context *context, struct error *err)
{
	struct recording *recording = recording_open(input, file, context->progress, err);
	if (!recording)
		return NULL;

	struct header *header = recording_header(recording);
	struct recording_source *self = mem_zeroed(1, sizeof(*self));
	struct profile *profile = &self->profile;
	AUTO_FREE char *folder = folder_of(file, header->is_directory);

	profile->ops = &recording_ops;
	profile->format = header->facts.by_simpleperf ? "simpleperf" : "perf";
	profile->frames = context->frames;
	profile->nameless_detail = NAMELESS_BY_ADDRESS;
	profile->symbolizer = symbolizer_create(header, folder, context->symbols, context->frames,
						context->binaries);
	self->reading =
		(struct recording_reading){ recording, profile->symbolizer, context->progress };
	describe_events(profile, &header->events);
	describe_machine(profile, &header->facts);
	update_counts(self);
	return profile;
}

const struct source_kind recording_source_kind = { container_recognizes, open_recording };
