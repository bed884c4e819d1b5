/*
 * The Firefox Profiler's Gecko format. Its samples have no weights: each stands for one interval.
 * So a wait becomes the samples that a wall-clock profiler would have taken during it, and a
 * marker with its exact times.
 */
#include "base/str.h"
#include "reports/export/gecko_tables.h"
#include "reports/export/writers.h"

enum {
	GECKO_VERSION = 24,
	MARKER_IS_INTERVAL = 1,
	NANOSECONDS_PER_MILLISECOND = 1000000,
};

struct firefox_writer {
	const struct stack_report *source;
	const struct machine_facts *machine;
	struct json json;
	bool weights_are_times;
	uint64_t interval;
	uint64_t wait_interval; /* longer only where there would be too many samples */
	uint64_t timeless;	/* samples that were left out */
};

static bool is_timed_wait(const struct firefox_writer *writer, const struct timed_sample *sample)
{
	return writer->weights_are_times &&
	       stack_report_origin(writer->source, sample->origin)->is_wait;
}

static void choose_intervals(struct firefox_writer *writer, const track_list *tracks)
{
	struct cost running = { 0 };
	uint64_t waiting = 0;

	array_for_each (track, tracks) {
		struct spool_reader reader = track_open(track, writer->source);

		for (struct timed_sample sample; spool_reader_next(&reader, &sample);) {
			if (!is_timed_wait(writer, &sample))
				cost_add(&running, (struct cost){ 1, sample.weight });
			else if (sample.time < TIME_MADE_UP)
				waiting = saturating_add(waiting, sample.weight);
		}
	}
	writer->interval = writer->weights_are_times && running.samples ?
				   MAX(running.weight / running.samples, 1) :
				   NANOSECONDS_PER_MILLISECOND;
	writer->wait_interval = MAX(writer->interval, waiting / FIREFOX_WAIT_SAMPLES_MAX);
	if (!running.samples)
		writer->interval = writer->wait_interval;
}

/* In milliseconds. Appending the decimals is exact, and many times faster than a double. */
static void write_time(struct json *json, const char *key, uint64_t nanoseconds)
{
	uint64_t fraction = nanoseconds % NANOSECONDS_PER_MILLISECOND;

	json_unsigned(json, key, nanoseconds / NANOSECONDS_PER_MILLISECOND);
	if (fraction)
		putc_unlocked('.', json->out);
	for (; fraction; fraction %= NANOSECONDS_PER_MILLISECOND) {
		fraction *= 10;
		putc_unlocked('0' + (int)(fraction / NANOSECONDS_PER_MILLISECOND), json->out);
	}
}

/* The viewer takes text for an id too. */
static void write_id(struct json *json, const char *key, const struct task_numbers *numbers,
		     struct task_id task)
{
	if (task_numbers_get(numbers, task))
		json_string(json, key, task_numbers_text(numbers, task).text);
	else
		json_signed(json, key, task.id);
}

static void write_sample(struct json *json, uint32_t stack, uint64_t time)
{
	json_begin_array(json, NULL);
	json_unsigned(json, NULL, stack);
	write_time(json, NULL, time);
	json_unsigned(json, NULL, 0);
	json_end_array(json);
}

/* At the ticks of one clock, so that short waits count in proportion too. */
static void write_wait(struct firefox_writer *writer, uint32_t stack,
		       const struct timed_sample *wait, uint64_t latest_time)
{
	uint64_t step = writer->wait_interval;
	uint64_t end = saturating_add(wait->time, wait->weight);

	for (uint64_t tick = saturating_add(wait->time, (step - wait->time % step) % step);
	     tick < end && !ferror_unlocked(writer->json.out); tick = saturating_add(tick, step))
		write_sample(&writer->json, stack, MIN(tick, latest_time));
}

static void write_samples(struct firefox_writer *writer, const struct track *track,
			  struct gecko_tables *tables)
{
	static const char *const columns[] = { "stack", "time", "responsiveness", NULL };
	struct spool_reader reader = track_open(track, writer->source);

	gecko_begin_table(&writer->json, "samples", columns);
	for (struct timed_sample sample; spool_reader_next(&reader, &sample);) {
		if (sample.time >= TIME_MADE_UP)
			writer->timeless++;
		else if (is_timed_wait(writer, &sample))
			write_wait(writer, gecko_tables_stack(tables, &sample), &sample,
				   spool_reader_next_time(&reader));
		else
			write_sample(&writer->json, gecko_tables_stack(tables, &sample),
				     sample.time);
	}
	gecko_end_table(&writer->json);
}

static void write_markers(struct firefox_writer *writer, const struct track *track,
			  struct gecko_tables *tables)
{
	static const char *const columns[] = { "name",	   "startTime", "endTime", "phase",
					       "category", "data",	NULL };
	struct json *json = &writer->json;
	struct spool_reader reader = track_open(track, writer->source);

	gecko_begin_table(json, "markers", columns);
	for (struct timed_sample sample; spool_reader_next(&reader, &sample);) {
		if (sample.time >= TIME_MADE_UP || !is_timed_wait(writer, &sample))
			continue;
		json_begin_array(json, NULL);
		json_unsigned(json, NULL, interner_add_string(&tables->strings, "Off-CPU"));
		write_time(json, NULL, sample.time);
		write_time(json, NULL, saturating_add(sample.time, sample.weight));
		json_unsigned(json, NULL, MARKER_IS_INTERVAL);
		json_unsigned(json, NULL, GECKO_OFF_CPU);
		json_null(json, NULL);
		json_end_array(json);
	}
	gecko_end_table(json);
}

static void write_thread(struct firefox_writer *writer, const struct track *track)
{
	struct json *json = &writer->json;
	struct gecko_tables tables = { .source = writer->source };

	json_begin_object(json, NULL);
	write_id(json, "tid", &writer->source->tids, track->tid);
	write_id(json, "pid", &writer->source->pids, track->pid);
	json_string(json, "name", track->name);
	write_markers(writer, track, &tables);
	write_samples(writer, track, &tables);
	gecko_tables_write(&tables, json);
	json_unsigned(json, "registerTime", 0);
	json_null(json, "unregisterTime");
	json_string(json, "processType", "default");
	json_end_object(json);
	gecko_tables_deinit(&tables);
}

static void write_empty_array(struct json *json, const char *key)
{
	json_begin_array(json, key);
	json_end_array(json);
}

static void write_meta(struct firefox_writer *writer)
{
	const struct stack_report *source = writer->source;
	AUTO_FREE char *subject = stack_report_subject(source);
	struct json *json = &writer->json;

	json_begin_object(json, "meta");
	write_time(json, "interval", writer->interval);
	json_unsigned(json, "processType", 0);
	json_string(json, "product",
		    writer->machine->command_line ? writer->machine->command_line : subject);
	json_string(json, "device", writer->machine->device);
	json_unsigned(json, "stackwalk", 1);
	json_unsigned(json, "debug", 0);
	json_unsigned(json, "gcpoison", 0);
	json_unsigned(json, "asyncstack", 1);
	json_unsigned(json, "startTime", 0);
	json_null(json, "shutdownTime");
	json_unsigned(json, "version", GECKO_VERSION);
	json_bool(json, "presymbolicated", true);
	gecko_write_categories(json);
	write_empty_array(json, "markerSchema");
	json_string(json, "abi", writer->machine->arch);
	json_end_object(json);
}

static void add_warnings(const struct firefox_writer *writer, struct warnings *warnings)
{
	if (writer->wait_interval > writer->interval)
		warn(warnings, WARN_THINNED_WAITS, .amount = writer->wait_interval);
	if (writer->timeless)
		warn(warnings, WARN_TIMELESS_SAMPLES, .count = writer->timeless);
}

void firefox_write(struct stack_report *source, const struct machine_facts *machine,
		   const track_list *tracks, FILE *out)
{
	struct firefox_writer writer = {
		source, machine, { out }, str_equal(report_total(&source->report)->event.unit, "ns")
	};
	struct json *json = &writer.json;

	choose_intervals(&writer, tracks);

	json_begin_object(json, NULL);
	write_meta(&writer);
	write_empty_array(json, "libs");
	json_begin_array(json, "threads");
	array_for_each (track, tracks)
		write_thread(&writer, track);
	json_end_array(json);
	write_empty_array(json, "processes");
	write_empty_array(json, "pausedRanges");
	json_end_object(json);

	add_warnings(&writer, &source->report.query.result.warnings);
}
