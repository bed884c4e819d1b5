#include "ingest/events.h"

#include <stddef.h>

#include "base/numbers.h"
#include "base/str.h"
#include "ingest/event_names.h"
#include "ingest/wait.h"

/* Positions in the attr's word of flags. */
enum {
	FLAG_INHERIT = 1,
	FLAG_EXCLUDE_USER = 4,
	FLAG_EXCLUDE_KERNEL = 5,
	FLAG_FREQUENCY = 10,
	FLAG_PRECISE = 15, /* two bits */
	FLAG_SAMPLE_ID_ALL = 18,
	FLAG_EXCLUDE_CALLCHAIN_USER = 22,
	FLAG_USE_CLOCKID = 25,
	FLAG_CONTEXT_SWITCH = 26,
	FLAG_DEFER_CALLCHAIN = 38,
};

#define SIMPLEPERF_NEVER_SAMPLES ((uint64_t)1 << 62)

void events_deinit(struct events *events)
{
	array_free(&events->list);
	map_deinit(&events->by_id);
	arena_deinit(&events->names);
}

/* A big-endian compiler fills each byte of a bit field from the top. */
static bool flag_is_set(const uint8_t *flags, unsigned position, bool swap)
{
	bool big_endian = swap != HOST_IS_BIG_ENDIAN;
	return flags[position / 8] >> (big_endian ? 7 - position % 8 : position % 8) & 1;
}

#define ATTR_FIELD(name) (padded + offsetof(struct perf_event_attr, name))

static struct event decode_attr(struct cursor attr)
{
	uint8_t padded[PERF_ATTR_SIZE_VER5] = { 0 };
	const uint8_t *flags = ATTR_FIELD(read_format) + sizeof(uint64_t);
	bool swap = attr.swap;

	memcpy(padded, attr.data, MIN(attr.size, sizeof(padded)));
	return (struct event){
		.type = load_u32(ATTR_FIELD(type), swap),
		.config = load_u64(ATTR_FIELD(config), swap),
		.period_or_frequency = load_u64(ATTR_FIELD(sample_period), swap),
		.sample_type = load_u64(ATTR_FIELD(sample_type), swap),
		.read_format = load_u64(ATTR_FIELD(read_format), swap),
		.branch_sample_type = load_u64(ATTR_FIELD(branch_sample_type), swap),
		.user_registers = load_u64(ATTR_FIELD(sample_regs_user), swap),
		.max_stack = load_u16(ATTR_FIELD(sample_max_stack), swap),
		.clock_id = (int32_t)load_u32(ATTR_FIELD(clockid), swap),
		.excludes_user_chain = flag_is_set(flags, FLAG_EXCLUDE_CALLCHAIN_USER, swap),
		.is_precise = flag_is_set(flags, FLAG_PRECISE + (swap == HOST_IS_BIG_ENDIAN), swap),
		.uses_frequency = flag_is_set(flags, FLAG_FREQUENCY, swap),
		.inherits = flag_is_set(flags, FLAG_INHERIT, swap),
		.excludes_user = flag_is_set(flags, FLAG_EXCLUDE_USER, swap),
		.excludes_kernel = flag_is_set(flags, FLAG_EXCLUDE_KERNEL, swap),
		.has_trailer = flag_is_set(flags, FLAG_SAMPLE_ID_ALL, swap),
		.uses_system_clock = flag_is_set(flags, FLAG_USE_CLOCKID, swap),
		.records_switches = flag_is_set(flags, FLAG_CONTEXT_SWITCH, swap),
		.defers_user_chain = flag_is_set(flags, FLAG_DEFER_CALLCHAIN, swap),
	};
}

bool events_add(struct events *events, struct cursor attr, struct cursor ids, struct error *err)
{
	if (attr.failed || attr.size < PERF_ATTR_SIZE_VER0)
		return error_set(err, ERROR_CORRUPT, "an event's description is cut short");
	if (events->list.count == EVENTS_LIMIT)
		return error_set(err, ERROR_UNSUPPORTED, "more than %d events", EVENTS_LIMIT);

	struct event event = decode_attr(attr);
	event.index = (uint32_t)events->list.count;
	array_push(&events->list, event);
	events->recorded_count = events->list.count;
	while (cursor_left(&ids) >= sizeof(uint64_t))
		*map_at(&events->by_id, cursor_u64(&ids)) = event.index + 1;
	return true;
}

void events_rename(struct events *events, size_t index, struct cursor name)
{
	const char *text = (const char *)name.data;
	size_t length = strnlen(text, name.size);

	if (index < events->recorded_count && length)
		events->list.items[index].name = arena_text(&events->names, text, length);
}

static size_t size_of_fields(uint64_t sample_type, uint64_t fields)
{
	return sizeof(uint64_t) * (size_t)__builtin_popcountll(sample_type & fields);
}

/* The fields of fixed size come first, in this order, and each takes a word. */
static struct sample_layout layout_of(uint64_t sample_type)
{
	struct sample_layout layout = { .end = RECORD_HEADER_SIZE };
	uint8_t unused;
	const struct {
		uint64_t bit;
		uint8_t *offset;
	} fields[] = {
		{ PERF_SAMPLE_IDENTIFIER, &layout.id }, { PERF_SAMPLE_IP, &layout.ip },
		{ PERF_SAMPLE_TID, &layout.pid },	{ PERF_SAMPLE_TIME, &layout.time },
		{ PERF_SAMPLE_ADDR, &layout.address },	{ PERF_SAMPLE_ID, &layout.id },
		{ PERF_SAMPLE_STREAM_ID, &unused },	{ PERF_SAMPLE_CPU, &layout.cpu },
		{ PERF_SAMPLE_PERIOD, &layout.period },
	};

	for (size_t i = 0; i < COUNT_OF(fields); i++) {
		if (sample_type & fields[i].bit) {
			*fields[i].offset = layout.end;
			layout.end += sizeof(uint64_t);
		}
	}
	if (sample_type & PERF_SAMPLE_IDENTIFIER)
		layout.id = RECORD_HEADER_SIZE;
	return layout;
}

static void prepare_event(struct events *events, struct event *event, bool by_simpleperf)
{
	if (!event->name)
		event->name = event_builtin_name(
			event->type, event->config,
			event_mode_suffix(event->excludes_user, event->excludes_kernel),
			&events->names);
	event->layout = layout_of(event->sample_type);
	event->is_wait = event->type == PERF_TYPE_SOFTWARE &&
			 event->config == PERF_COUNT_SW_BPF_OUTPUT &&
			 str_starts_with(event->name, "offcpu-time");
	event->weighs_by_counter = event->sample_type & PERF_SAMPLE_READ;
	/* simpleperf's leader keeps its own period; only its added counters go by their deltas. */
	if (by_simpleperf && !(event->read_format & PERF_FORMAT_GROUP))
		event->weighs_by_counter = false;
	event->is_added_counter = by_simpleperf && event->weighs_by_counter &&
				  event->period_or_frequency >= SIMPLEPERF_NEVER_SAMPLES;
}

static bool is_switch_tracepoint(const struct events *events, const struct event *event,
				 bool traces_off_cpu)
{
	return str_starts_with(event->name, "sched:sched_switch") ||
	       (traces_off_cpu && event->type == PERF_TYPE_TRACEPOINT &&
		event->index == events->list.count - 1);
}

/* The event whose samples tell where threads wait, or NULL. The tracepoint also has their state. */
static struct event *find_switches(struct events *events, bool traces_off_cpu)
{
	array_for_each (event, &events->list)
		if (event->layout.time && is_switch_tracepoint(events, event, traces_off_cpu))
			return event;
	array_for_each (event, &events->list)
		if (event->layout.time && event->type == PERF_TYPE_SOFTWARE &&
		    event->config == PERF_COUNT_SW_CONTEXT_SWITCHES && !event->excludes_kernel)
			return event;
	return NULL;
}

static bool is_wakeup_tracepoint(const struct event *event)
{
	static const char *const names[] = { "sched:sched_waking", "sched:sched_wakeup" };

	return event->layout.time && str_starts_with_any(event->name, names, COUNT_OF(names));
}

/* Under perf, only switch records say when a thread woke; without them a wait would be a guess. */
static void prepare_waits(struct events *events, bool traces_off_cpu)
{
	bool has_switch_records = false;

	array_for_each (event, &events->list) {
		if (event->is_wait)
			return;
		has_switch_records |=
			event->records_switches && event->has_trailer && event->layout.time;
	}

	struct event *switches = find_switches(events, traces_off_cpu);
	if (!has_switch_records && !(traces_off_cpu && switches))
		return;

	struct event waits = { .name = BARE_WAITS_NAME, .type = PERF_TYPE_SOFTWARE };
	if (switches) {
		waits = *switches;
		switches->starts_wait = true;
	}
	array_for_each (event, &events->list) {
		event->wakes = is_wakeup_tracepoint(event);
		/* Their pids and priorities are no weights, and would double the size of a
		 * snapshot. */
		if (event->wakes || event->starts_wait)
			event->field_count = 0;
	}
	waits.index = (uint32_t)events->list.count;
	waits.is_wait = waits.is_derived = true;
	waits.field_count = 0;
	array_push(&events->list, waits);
}

bool events_prepare(struct events *events, bool by_simpleperf, bool traces_off_cpu,
		    struct error *err)
{
	if (!events->list.count)
		return error_set(err, ERROR_CORRUPT, "it describes no event");

	array_for_each (event, &events->list)
		prepare_event(events, event, by_simpleperf);
	if (events->list.count > 1) {
		events->id_offset = events->list.items[0].layout.id;
		if (!events->id_offset)
			return error_set(
				err, ERROR_CORRUPT,
				"it has several events, but no ids to tell their samples apart");
	}
	prepare_waits(events, traces_off_cpu);
	events->is_prepared = true;
	return true;
}

const struct event *events_find(const struct events *events, uint64_t id)
{
	uint64_t index_plus_one = map_get(&events->by_id, id);
	if (index_plus_one)
		return &events->list.items[index_plus_one - 1];
	return id ? NULL : &events->list.items[0];
}

/* The word that starts `distance` bytes before the record's end, or NULL. */
static const uint8_t *word_from_end(const struct record *record, size_t distance)
{
	if (record->size < RECORD_HEADER_SIZE + distance)
		return NULL;
	return record->bytes + record->size - distance;
}

static const struct event *event_of_trailer(const struct events *events,
					    const struct record *record)
{
	const struct event *first = &events->list.items[0];
	size_t distance = sizeof(uint64_t);

	if (!events->id_offset || !first->has_trailer)
		return first;
	if (!(first->sample_type & PERF_SAMPLE_IDENTIFIER))
		distance +=
			size_of_fields(first->sample_type, PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);

	const uint8_t *id = word_from_end(record, distance);
	const struct event *event = id ? events_find(events, load_u64(id, record->swap)) : NULL;
	return event ? event : first;
}

struct trailer events_read_trailer(const struct events *events, const struct record *record)
{
	const uint64_t from_time_on = PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
				      PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
	const struct event *event = event_of_trailer(events, record);
	uint64_t fields = event->has_trailer ? event->sample_type : 0;
	const uint8_t *start =
		word_from_end(record, size_of_fields(fields, PERF_SAMPLE_TID | from_time_on));
	struct trailer trailer = { .cpu = -1 };

	if (start && fields & PERF_SAMPLE_TID) {
		trailer.pid = load_u32(start, record->swap);
		trailer.tid = load_u32(start + sizeof(uint32_t), record->swap);
	}
	if (start && fields & PERF_SAMPLE_CPU)
		trailer.cpu = (int32_t)load_u32(
			word_from_end(
				record,
				size_of_fields(fields, PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)),
			record->swap);
	if (start && fields & PERF_SAMPLE_TIME) {
		trailer.time_offset =
			(size_t)(start - record->bytes) + size_of_fields(fields, PERF_SAMPLE_TID);
		trailer.time = load_u64(record->bytes + trailer.time_offset, record->swap);
	}
	return trailer;
}

bool event_measures_running(const struct event *event)
{
	return !event->is_wait && !event->starts_wait && !event->wakes &&
	       !(event->type == PERF_TYPE_SOFTWARE && event->config == PERF_COUNT_SW_DUMMY);
}

const char *event_unit(const struct event *event)
{
	/* Hybrid CPUs put the kind of core in the upper half. */
	uint32_t config = (uint32_t)event->config;

	if (event->is_wait ||
	    (event->type == PERF_TYPE_SOFTWARE &&
	     (config == PERF_COUNT_SW_CPU_CLOCK || config == PERF_COUNT_SW_TASK_CLOCK)))
		return "ns";
	if (event->type == PERF_TYPE_HARDWARE && config == PERF_COUNT_HW_CPU_CYCLES)
		return "cycles";
	if (event->type == PERF_TYPE_HARDWARE && config == PERF_COUNT_HW_INSTRUCTIONS)
		return "instructions";
	return "events";
}
