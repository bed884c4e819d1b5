#include "lib/simpleperf/from_trace.h"

#include "base/numbers.h"
#include "base/str.h"
#include "profile/sources/trace_file.h"

struct traced_samples {
	struct simpleperf_source source;
	struct id_tables *tables;
	struct trace trace;
	const struct source_settings *settings;
	size_t position;
	struct map open_waits;	   /* by tid: the position of the wait's sample, plus one */
	ARRAY(uint32_t) frame_ids; /* by location, plus one */
	ARRAY(uint32_t) stack;
};

static struct traced_samples *from_source(struct simpleperf_source *source)
{
	return CONTAINER_OF(source, struct traced_samples, source);
}

static const char *name_or_unknown(const char *name)
{
	return name ? name : SIMPLEPERF_UNKNOWN;
}

/* One more event than the trace lists stands for all that it does not. */
static void describe(struct simpleperf_source *source, struct source_description *description)
{
	const struct trace *trace = &from_source(source)->trace;

	for (size_t i = 0; i <= trace->events.count; i++) {
		text_list_add(
			&description->events,
			name_or_unknown(i < trace->events.count ? trace->events.items[i] : NULL));
		text_list_add(&description->events, NULL);
	}
	description->numbers.traces_off_cpu = trace->traces_off_cpu;
}

static void configure(struct simpleperf_source *source, const struct source_settings *settings)
{
	from_source(source)->settings = settings;
}

static uint32_t name_function(struct traced_samples *self, const struct trace_binary *binary,
			      uint32_t symbol)
{
	const struct source_settings *settings = self->settings;
	const string_list *names =
		settings->options.demangles ? &binary->demangled_symbols : &binary->symbols;
	const char *name = name_or_unknown(symbol < names->count ? names->items[symbol] : NULL);
	AUTO_FREE char *original =
		settings->proguard ? proguard_restore(settings->proguard, name) : NULL;

	return id_tables_text(self->tables, original ? original : name);
}

/* Scripts tell functions apart by their addresses, so each gets a made-up mapping of its own. */
static uint32_t add_frame(struct traced_samples *self, const struct trace_location *location)
{
	static const struct trace_binary no_binary = { 0 };
	const struct trace_binary *listed = trace_find_binary(&self->trace, location->binary_id);
	const struct trace_binary *binary = listed ? listed : &no_binary;
	uint64_t number = location->symbol < binary->symbols.count ? location->symbol + 1 : 0;
	struct simpleperf_mapping mapping = { .start = number ? number : binary->symbols.count,
					      .end = 1,
					      .pgoff = number };
	struct simpleperf_frame frame = { .vaddr_in_file = location->vaddr, .symbol_len = 1 };

	frame.dso_name = id_tables_text(self->tables, name_or_unknown(binary->path));
	frame.symbol_name = name_function(self, binary, location->symbol);
	frame.mapping = id_tables_mapping(self->tables, mapping);
	return id_tables_add_frame(self->tables, frame);
}

static void read_stack(struct traced_samples *self, uint32_t stack)
{
	struct interned locations = self->trace.stacks.entries.items[stack];

	self->stack.count = 0;
	for (size_t i = 0; i < locations.size / sizeof(uint32_t); i++) {
		uint32_t location = ((const uint32_t *)locations.bytes)[i];
		uint32_t *known = &self->frame_ids.items[location];

		if (!*known)
			*known = add_frame(self,
					   self->trace.locations.entries.items[location].bytes) +
				 1;
		array_push(&self->stack, *known - 1);
	}
}

/* False for a sample without frames. */
static bool convert(struct traced_samples *self, const struct trace_entry *entry, uint64_t period,
		    struct simpleperf_sample *sample)
{
	const struct trace *trace = &self->trace;
	const struct trace_thread *thread = trace_find_thread(trace, entry->tid);
	int32_t pid = thread ? thread->pid : entry->tid;
	const struct trace_thread *process = trace_find_thread(trace, pid);
	bool is_mixed = trace->traces_off_cpu && self->settings->options.off_cpu_mode == MODE_MIXED;

	read_stack(self, entry->stack);
	if (!self->stack.count)
		return false;
	*sample = (struct simpleperf_sample){
		.time = entry->time,
		.period = period,
		.pid = (uint32_t)pid,
		.tid = (uint32_t)entry->tid,
		.event = is_mixed ? 0 : MIN(entry->event, (uint32_t)trace->events.count),
		.leaf = self->stack.items[0],
		.callers =
			id_tables_chain(self->tables, self->stack.items + 1, self->stack.count - 1),
	};
	sample->thread_name =
		id_tables_text(self->tables, name_or_unknown(thread ? thread->name : NULL));
	sample->process_name =
		id_tables_text(self->tables, name_or_unknown(process ? process->name : NULL));
	return true;
}

static bool starts_wait(const struct trace *trace, const struct trace_entry *entry)
{
	const char *event =
		entry->event < trace->events.count ? trace->events.items[entry->event] : NULL;

	return trace->traces_off_cpu && event && strstr(event, "sched_switch");
}

/* Gives the wait that the entry ends, if there is one. */
static bool end_wait(struct traced_samples *self, const struct trace_entry *entry,
		     struct simpleperf_sample *sample)
{
	uint64_t open = map_get(&self->open_waits, (uint32_t)entry->tid);

	if (!open || entry->event == TRACE_SWITCH_OUT)
		return false;
	*map_at(&self->open_waits, (uint32_t)entry->tid) = 0;

	const struct trace_entry *wait = &self->trace.entries.items[open - 1];
	return convert(self, wait, MAX(saturating_sub(entry->time, wait->time), (uint64_t)1),
		       sample);
}

static enum source_step next(struct simpleperf_source *source, struct simpleperf_sample *sample,
			     struct error *err)
{
	struct traced_samples *self = from_source(source);
	const struct trace *trace = &self->trace;
	uint32_t mode = trace->traces_off_cpu ? self->settings->options.off_cpu_mode : MODE_ON_CPU;

	(void)err;
	while (self->position < trace->entries.count) {
		const struct trace_entry *entry = &trace->entries.items[self->position];

		if (end_wait(self, entry, sample))
			return SOURCE_SAMPLE;
		self->position++;
		if (entry->event >= TRACE_SWITCH_OUT)
			continue;
		if (!starts_wait(trace, entry)) {
			if (mode != MODE_OFF_CPU && convert(self, entry, entry->weight, sample))
				return SOURCE_SAMPLE;
		} else if (mode != MODE_ON_CPU) {
			*map_at(&self->open_waits, (uint32_t)entry->tid) = self->position;
		}
	}
	return SOURCE_END;
}

static void find_thread(struct simpleperf_source *source, int32_t tid, uint64_t version,
			struct buffer *list)
{
	const struct trace_thread *thread = trace_find_thread(&from_source(source)->trace, tid);

	(void)version;
	if (thread) {
		text_list_add_number(list, (uint32_t)thread->pid);
		text_list_add(list, name_or_unknown(thread->name));
	}
}

/* A trace does not say where a symbol is. */
static void list_symbols(struct simpleperf_source *source, const char *path, struct buffer *list)
{
	(void)source;
	(void)path;
	(void)list;
}

static void add_warnings(struct simpleperf_source *source, struct warnings *warnings)
{
	trace_warn_of_damage(&from_source(source)->trace, warnings);
}

static void destroy(struct simpleperf_source *source)
{
	struct traced_samples *self = from_source(source);

	trace_deinit(&self->trace);
	map_deinit(&self->open_waits);
	array_free(&self->frame_ids);
	array_free(&self->stack);
	free(self);
}

struct simpleperf_source *source_from_trace(struct input *input, struct id_tables *tables,
					    struct error *err)
{
	struct traced_samples *self = mem_zeroed(1, sizeof(*self));

	self->source = (struct simpleperf_source){ .describe = describe,
						   .configure = configure,
						   .next = next,
						   .find_thread = find_thread,
						   .list_symbols = list_symbols,
						   .add_warnings = add_warnings,
						   .destroy = destroy };
	self->tables = tables;
	self->trace.keeps_detail = true;

	bool ok = trace_read(&self->trace, input, err);
	input_close(input);
	if (!ok) {
		destroy(&self->source);
		return NULL;
	}
	array_extend(&self->frame_ids, interner_count(&self->trace.locations));
	return &self->source;
}
