#include "lib/simpleperf/from_recording.h"

#include <libgen.h>

#include "base/str.h"
#include "ingest/recording.h"
#include "lib/simpleperf/file_order.h"
#include "lib/simpleperf/recording_facts.h"
#include "lib/simpleperf/spelling.h"
#include "lib/simpleperf/stack_reader.h"
#include "symbolize/diagnosis.h"
#include "symbolize/symbolizer_setup.h"

struct recorded_samples {
	struct simpleperf_source source;
	struct id_tables *tables;
	struct recording *recording;
	struct header *header;
	char *folder; /* where a binary_cache would be; NULL for simpleperf, which looks for none */
	/* The event under which waits count as running time; NULL if there is no off-CPU mode. */
	const struct event *clock_event;
	/* perf leaves its samples unsorted, so only simpleperf's come in the order of the file. */
	struct file_order file_order;
	struct time_order time_order;
	struct map text_by_name; /* plus one, by the address of a thread's name */

	const struct source_settings *settings;
	struct symbol_options symbol_options;
	struct naming naming;
	struct frame_table *frames;
	struct symbolizer *symbolizer;
	struct resolver *resolver;
	struct stack_reader *stacks;
};

static struct recorded_samples *from_source(struct simpleperf_source *source)
{
	return CONTAINER_OF(source, struct recorded_samples, source);
}

static void describe(struct simpleperf_source *source, struct source_description *description)
{
	struct recorded_samples *self = from_source(source);

	recording_describe(self->header, description);
	description->numbers.traces_off_cpu = self->clock_event != NULL;
}

static void drop_symbolizer(struct recorded_samples *self)
{
	if (!self->symbolizer)
		return;
	stack_reader_destroy(self->stacks);
	resolver_destroy(self->resolver);
	symbolizer_destroy(self->symbolizer);
	frame_table_destroy(self->frames);
}

static void configure(struct simpleperf_source *source, const struct source_settings *settings)
{
	struct recorded_samples *self = from_source(source);

	drop_symbolizer(self);
	self->settings = settings;
	self->symbol_options = (struct symbol_options){ .symfs = settings->options.symfs,
							.kallsyms = settings->options.kallsyms,
							.proguard = settings->proguard };
	self->frames = frame_table_create(&self->naming);
	self->symbolizer = symbolizer_create(self->header, self->folder, &self->symbol_options,
					     self->frames, NULL);
	self->resolver = resolver_create(
		self->symbolizer, recording_processes(self->recording),
		(struct resolver_options){ .counts = true, .keeps_addresses = true });
	self->stacks =
		stack_reader_create(self->symbolizer, self->resolver, settings, self->tables);
}

static bool is_reported(const struct recorded_samples *self, const struct raw_sample *raw)
{
	const struct event *event = raw->event;
	uint32_t mode = self->settings->options.off_cpu_mode;

	if (event->is_added_counter)
		return false;
	if (!self->clock_event)
		return !event->is_derived;
	/* simpleperf knows only the waits that began with a sample, and have ended. */
	if (event->is_wait)
		return mode != MODE_ON_CPU && !raw->wait->wait.gaps;
	return mode != MODE_OFF_CPU && event == self->clock_event;
}

static uint32_t event_index_of(const struct recorded_samples *self, const struct event *event)
{
	if (!self->clock_event)
		return event->index;
	return self->settings->options.off_cpu_mode == MODE_MIXED ? self->clock_event->index :
								    event->index;
}

static const char *name_or_default(const char *name, int32_t pid)
{
	if (name)
		return name;
	return pid ? SIMPLEPERF_UNKNOWN : "swapper";
}

static const char *thread_name_of(const struct task *task, int32_t pid)
{
	return name_or_default(task->thread_name ? task->thread_name : task->process_name, pid);
}

static uint32_t text_of_name(struct recorded_samples *self, const char *name)
{
	uint64_t *text_plus_one = map_at(&self->text_by_name, (uintptr_t)name);

	if (!*text_plus_one)
		*text_plus_one = (uint64_t)id_tables_text(self->tables, name) + 1;
	return (uint32_t)*text_plus_one - 1;
}

static void add_payload(struct recorded_samples *self, const struct raw_sample *raw,
			struct simpleperf_sample *sample)
{
	const struct events *events = &self->header->events;
	struct buffer *payload = &self->tables->payload;

	sample->payload_offset = (uint32_t)payload->size;
	for (size_t i = 0; raw->counters.count && i < raw_sample_counter_count(raw); i++) {
		struct simpleperf_counter counter;
		raw_sample_counter(raw, i, &counter.count, &counter.id);

		const struct event *event = events_find(events, counter.id);
		if (!event)
			continue;
		counter.event = event->index;
		buffer_append(payload, &counter, sizeof(counter));
		sample->counter_count++;
	}
	if (events->list.items[sample->event].format && raw->event->sample_type & PERF_SAMPLE_RAW) {
		buffer_append(payload, raw->raw, raw->raw_size);
		sample->tracing_size = (uint32_t)raw->raw_size;
	}
}

static bool convert(struct recorded_samples *self, const struct raw_sample *raw,
		    struct simpleperf_sample *sample)
{
	const struct sampled_thread *thread = resolver_thread(self->resolver, raw);

	*sample = (struct simpleperf_sample){
		.time = raw->time,
		.period = raw->weight,
		.addr = raw_sample_data_address(raw),
		.version = raw->version,
		.pid = (uint32_t)raw->pid,
		.tid = (uint32_t)raw->tid,
		.cpu = raw->cpu == CPU_UNKNOWN ? 0 : (uint32_t)raw->cpu,
		.in_kernel = raw->cpu_mode == PERF_RECORD_MISC_KERNEL ||
			     raw->cpu_mode == PERF_RECORD_MISC_GUEST_KERNEL,
		.thread_name = text_of_name(self, thread_name_of(&thread->task, raw->pid)),
		.process_name =
			text_of_name(self, name_or_default(thread->task.process_name, raw->pid)),
		.event = event_index_of(self, raw->event),
	};
	if (!stack_reader_read(self->stacks, raw, thread, sample))
		return false;
	add_payload(self, raw, sample);
	return true;
}

static enum source_step next(struct simpleperf_source *source, struct simpleperf_sample *sample,
			     struct error *err)
{
	struct recorded_samples *self = from_source(source);
	enum time_order_result result;
	struct raw_sample raw;

	while ((result = self->header->orders_by_time ?
				 time_order_next(&self->time_order, &raw, err) :
				 file_order_next(&self->file_order, &raw, err)) ==
	       TIME_ORDER_SAMPLE)
		if (is_reported(self, &raw) && convert(self, &raw, sample))
			return SOURCE_SAMPLE;

	bool ok = recording_check_inputs(self->recording, err) && result == TIME_ORDER_END &&
		  binary_lease_check(finder_lease(self->symbolizer->finder), err) &&
		  symbolizer_check(self->symbolizer, err);
	return ok ? SOURCE_END : SOURCE_FAILED;
}

static void find_thread(struct simpleperf_source *source, int32_t tid, uint64_t version,
			struct buffer *list)
{
	struct processes *processes = recording_processes(from_source(source)->recording);
	int32_t pid = processes_pid_of(processes, tid, version);

	if (!pid && tid)
		return;

	struct task task = processes_find(processes, pid, tid, version);
	text_list_add_number(list, (uint32_t)pid);
	text_list_add(list, thread_name_of(&task, pid));
}

static void list_symbol(const struct recorded_samples *self, struct buffer *list, uint64_t start,
			uint64_t size, const char *raw)
{
	AUTO_FREE char *name = self->settings->options.demangles ? simpleperf_demangle(raw) : NULL;

	text_list_add_number(list, start);
	text_list_add_number(list, size);
	text_list_add(list, name ? name : raw);
}

/* A file that can be found has all the symbols. The recording has only those that were hit. */
static void list_symbols(struct simpleperf_source *source, const char *path, struct buffer *list)
{
	struct recorded_samples *self = from_source(source);
	struct catalog *catalog = &self->header->catalog;
	const struct embedded_file *embedded = catalog_notes(catalog, path).embedded;
	const struct recorded_binary *binary;
	size_t count = 0;

	for (size_t i = 0; !count && (binary = catalog_binary_at(catalog, i)); i++) {
		const struct symtab *table =
			str_equal(binary->path, path) ?
				image_symbols(symbolizer_image(self->symbolizer, binary)) :
				NULL;
		const struct symbol *symbols = table ? symtab_symbols(table, &count) : NULL;

		for (size_t at = 0; at < count; at++)
			list_symbol(self, list, symbols[at].start, symbols[at].size,
				    symbols[at].name);
	}
	if (!count && embedded)
		array_for_each (symbol, &embedded->symbols)
			list_symbol(self, list, symbol->vaddr, symbol->size, symbol->name);
}

static void add_warnings(struct simpleperf_source *source, struct warnings *warnings)
{
	struct recorded_samples *self = from_source(source);

	recording_warn(self->recording,
		       self->time_order.malformed + self->file_order.raw.reader.malformed,
		       warnings);
	symbolizer_warn(self->symbolizer, warnings);
}

static void destroy(struct simpleperf_source *source)
{
	struct recorded_samples *self = from_source(source);

	drop_symbolizer(self);
	file_order_deinit(&self->file_order);
	time_order_deinit(&self->time_order);
	map_deinit(&self->text_by_name);
	recording_close(self->recording);
	free(self->folder);
	free(self);
}

static bool counts_time(const struct event *event)
{
	return event_measures_running(event) && str_equal(event_unit(event), "ns");
}

/* perf has no --trace-offcpu. A clock, and waits that have stacks, amount to the same. */
static const struct event *find_clock_event(const struct header *header)
{
	const struct event *clock = NULL;
	bool has_waits = header->facts.traces_off_cpu;

	array_for_each (event, &header->events.list) {
		has_waits |= !header->facts.by_simpleperf &&
			     (event->starts_wait || (event->is_wait && !event->is_derived));
		if (!clock && counts_time(event))
			clock = event;
	}
	return has_waits ? clock : NULL;
}

static bool start(struct recorded_samples *self, const char *path, struct error *err)
{
	struct header *header = self->header = recording_header(self->recording);
	size_t count;

	self->clock_event = find_clock_event(header);
	if (header->facts.traces_off_cpu && !self->clock_event)
		return error_set(err, ERROR_UNSUPPORTED,
				 "it was recorded with --trace-offcpu, but with neither cpu-clock "
				 "nor task-clock");
	if (!recording_index(self->recording, UINT64_MAX, err))
		return false;

	struct block **blocks = recording_blocks(self->recording, &count);
	if (header->orders_by_time)
		time_order_init(&self->time_order, header, blocks, count,
				(struct time_range){ .to = UINT64_MAX });
	else
		file_order_init(&self->file_order, header, blocks, count);

	AUTO_FREE char *copy = mem_strdup(path);
	if (!header->facts.by_simpleperf)
		self->folder = mem_printf("%s%s", dirname(copy), header->is_directory ? "/.." : "");
	return true;
}

struct simpleperf_source *source_from_recording(struct input *input, const char *path,
						struct id_tables *tables, struct error *err)
{
	struct recording *recording = recording_open(input, path, NULL, err);
	if (!recording)
		return NULL;

	struct recorded_samples *self = mem_zeroed(1, sizeof(*self));
	self->source = (struct simpleperf_source){ .describe = describe,
						   .configure = configure,
						   .next = next,
						   .find_thread = find_thread,
						   .list_symbols = list_symbols,
						   .add_warnings = add_warnings,
						   .destroy = destroy };
	self->tables = tables;
	self->recording = recording;
	if (start(self, path, err))
		return &self->source;
	destroy(&self->source);
	return NULL;
}
