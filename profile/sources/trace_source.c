#include "profile/sources/trace_source.h"

#include <inttypes.h>

#include "base/str.h"
#include "ingest/wait_tracker.h"
#include "profile/sources/named.h"
#include "profile/sources/trace_file.h"
#include "profile/stack_table.h"
#include "symbolize/roots.h"

struct trace_source {
	struct profile profile;
	struct trace trace; /* its entries are samples and waits, by time */
	bool has_callers;
	ARRAY(uint32_t) frame_by_location;
	struct map labels_by_tid; /* of the thread and of its process, plus one */
};

static struct trace_source *from_profile(struct profile *profile)
{
	return CONTAINER_OF(profile, struct trace_source, profile);
}

static const char *name_of_thread(const struct trace *trace, int32_t tid)
{
	const struct trace_thread *thread = trace_find_thread(trace, tid);
	return thread ? thread->name : NULL;
}

static uint32_t label_of(struct trace_source *self, int32_t tid)
{
	const char *name = name_of_thread(&self->trace, tid);
	AUTO_FREE char *numbered = mem_printf(":%d", tid);

	return frame_table_label(self->profile.frames, name ? name : numbered);
}

static void name_thread(struct trace_source *self, struct sample *sample)
{
	const struct trace_thread *thread = trace_find_thread(&self->trace, sample->tid);
	uint64_t *labels = map_at(&self->labels_by_tid, (uint32_t)sample->tid);

	sample->pid = thread ? thread->pid : -1;
	if (!*labels)
		*labels = map_pair(label_of(self, sample->tid),
				   label_of(self, thread ? thread->pid : sample->tid)) +
			  1;
	sample->thread = (uint32_t)((*labels - 1) >> 32);
	sample->process = (uint32_t)(*labels - 1);
}

static void list_frames(struct trace_source *self, const struct trace_entry *entry,
			frame_list *frames)
{
	frames->count = 0;
	if (entry->gaps & WAIT_LACKS_STACK) {
		array_push(frames, frame_table_mark(self->profile.frames, NO_STACK_NAME));
		return;
	}

	const struct interned *stack = &self->trace.stacks.entries.items[entry->stack];
	const uint32_t *locations = stack->bytes;
	for (size_t i = 0; i < stack->size / sizeof(*locations); i++)
		array_push(frames, self->frame_by_location.items[locations[i]]);
	if (!frames->count)
		array_push(frames, frame_table_add(self->profile.frames, (struct frame_key){ 0 }));
}

static bool read_trace(struct profile *profile, struct pass *pass, struct error *err)
{
	struct trace_source *self = from_profile(profile);
	size_t count = self->trace.entries.count;
	struct sample_sink sink = { pass };
	struct frame_roles roles = { .table = profile->frames };
	frame_list frames = { 0 };

	(void)err;
	for (size_t turn = 0; turn < count; turn++) {
		const struct trace_entry *entry =
			&self->trace.entries
				 .items[pass->order == ORDER_NEWEST_FIRST ? count - 1 - turn :
									    turn];

		struct sample sample = { entry->time,	    entry->ordinal, { 1, entry->weight },
					 .tid = entry->tid, .cpu = -1,	    .event = entry->event };

		struct wait wait = { .length = entry->weight, .gaps = entry->gaps };

		sample.wait = profile->events.items[entry->event].is_wait ? &wait : NULL;
		name_thread(self, &sample);
		if (!sink_wants(&sink, &sample))
			continue;
		list_frames(self, entry, &frames);
		sample.frames = frames.items;
		sample.depth = frames.count;
		sample.truncation =
			self->has_callers && !(entry->gaps & WAIT_LACKS_STACK) ?
				roots_judge_named(&roles,
						  (struct frame_span){ .frames = sample.frames,
								       .depth = sample.depth },
						  TRUNCATION_ON_DEVICE) :
				TRUNCATION_UNKNOWN;
		sink_deliver(&sink, &sample);
	}
	array_free(&frames);
	frame_roles_deinit(&roles);
	return true;
}

static void warn_of_trace(struct profile *profile, struct warnings *warnings)
{
	trace_warn_of_damage(&from_profile(profile)->trace, warnings);
	if (profile->lost)
		warn(warnings, WARN_LOST_SAMPLES, .count = profile->lost,
		     .total = saturating_add(profile->lost, profile->sample_records));
	named_warn_of_detail(profile, (struct named_detail){ 0 }, WARN_FROM_TRACE, warnings);
}

static void deinit_trace(struct profile *profile)
{
	struct trace_source *self = from_profile(profile);

	trace_deinit(&self->trace);
	array_free(&self->frame_by_location);
	map_deinit(&self->labels_by_tid);
}

static uint32_t flags_of(const char *path, uint32_t execution)
{
	if (execution == TRACE_JIT || str_starts_with(path, "[JIT "))
		return FRAME_JAVA | FRAME_JIT;
	if (execution == TRACE_INTERPRETED)
		return FRAME_JAVA;
	if (execution == TRACE_ART)
		return FRAME_ART;
	return str_starts_with(path, "[kernel.kallsyms]") || str_ends_with(path, ".ko") ?
		       FRAME_KERNEL :
		       0;
}

static void name_locations(struct trace_source *self, const struct context *context)
{
	array_for_each (entry, &self->trace.locations.entries) {
		const struct trace_location *location = entry->bytes;
		const struct trace_binary *binary =
			trace_find_binary(&self->trace, location->binary_id);
		struct frame_key key = { 0 };

		if (binary && location->symbol < binary->symbols.count)
			key.raw = binary->symbols.items[location->symbol];
		if (binary && binary->path && !str_equal(binary->path, "unknown")) {
			key.binary = binary->path;
			key.flags = flags_of(binary->path, location->execution);
		}
		array_push(&self->frame_by_location, named_add_frame(context, key));
	}
}

static void describe_events(struct profile *profile, struct trace *trace, bool has_callers)
{
	array_extend(&trace->events, 1);
	array_for_each (entry, &trace->entries)
		if (entry->event < TRACE_SWITCH_OUT)
			array_extend(&trace->events, entry->event + 1);

	for (size_t i = 0; i < trace->events.count; i++) {
		const char *name = trace->events.items[i] ?
					   trace->events.items[i] :
					   arena_printf(&profile->arena, "event-%zu", i);
		bool starts_wait =
			trace->traces_off_cpu && str_starts_with(name, "sched:sched_switch");

		array_push(&profile->events,
			   (struct profile_event){
				   name, name, "events", has_callers ? "unknown" : "none",
				   .measures_running = !starts_wait, .starts_wait = starts_wait });
	}
}

static int compare_entries(const void *left, const void *right)
{
	const struct trace_entry *a = left;
	const struct trace_entry *b = right;

	if (a->time != b->time)
		return COMPARE(a->time, b->time);
	return a->ordinal != b->ordinal ? COMPARE(a->ordinal, b->ordinal) :
					  COMPARE(a->event, b->event);
}

struct wait_finder {
	struct wait_tracker tracker;
	uint32_t event;
	ARRAY(struct trace_entry) found;
};

static void keep_wait(struct wait_tracker *tracker, const struct tracked_wait *found)
{
	struct wait_finder *finder = CONTAINER_OF(tracker, struct wait_finder, tracker);
	const struct trace_entry *sample = found->sample;

	array_push(&finder->found,
		   (struct trace_entry){ .time = found->start,
					 .ordinal = sample ? sample->ordinal : finder->found.count,
					 .weight = found->wait.length,
					 .tid = found->tid,
					 .event = finder->event,
					 .stack = sample ? sample->stack : 0,
					 .gaps = found->wait.gaps });
}

static struct thread_event thread_event_of(const struct profile *profile, struct trace_entry *entry)
{
	struct thread_event event = { .kind = THREAD_SAMPLED,
				      .tid = entry->tid,
				      .time = entry->time };

	if (entry->event >= TRACE_SWITCH_OUT) {
		event.kind =
			entry->event == TRACE_SWITCH_IN ? THREAD_SWITCHED_IN : THREAD_SWITCHED_OUT;
	} else if (profile->events.items[entry->event].starts_wait) {
		event.kind = THREAD_SAMPLED_LEAVING;
		event.sample = entry;
	}
	return event;
}

/* A trace records neither why a thread left the CPU, nor when threads start and exit. */
static void derive_waits(struct profile *profile, struct trace *trace)
{
	struct profile_event waits = { .unit = "ns", .is_wait = true, .is_derived = true };
	struct wait_finder finder = {
		.tracker = { .emit = keep_wait, .times = &profile->times, .trusts_samples = true },
		.event = (uint32_t)profile->events.count,
	};

	array_for_each (event, &profile->events) {
		if (event->starts_wait) {
			waits.name = waits.family = event->name;
			waits.call_graph = event->call_graph;
		}
	}
	if (!waits.name)
		return;

	array_for_each (entry, &trace->entries) {
		struct thread_event event = thread_event_of(profile, entry);

		if (entry->time < TIME_MADE_UP)
			time_range_include(&profile->times, entry->time);
		wait_tracker_apply(&finder.tracker, &event);
	}
	wait_tracker_finish(&finder.tracker);
	array_for_each (wait, &finder.found)
		array_push(&trace->entries, *wait);
	array_free(&finder.found);
	array_push(&profile->events, waits);
}

static void finish_entries(struct profile *profile, struct trace *trace)
{
	size_t kept = 0;

	array_sort(&trace->entries, compare_entries);
	derive_waits(profile, trace);
	array_for_each (entry, &trace->entries) {
		if (entry->event >= TRACE_SWITCH_OUT)
			continue;
		profile->events.items[entry->event].samples++;
		profile->sample_records += !profile->events.items[entry->event].is_derived;
		time_range_include(&profile->times, entry->time);
		trace->entries.items[kept++] = *entry;
	}
	trace->entries.count = kept;
	array_sort(&trace->entries, compare_entries);
}

static struct profile *open_trace(struct input *input, const char *file,
				  const struct context *context, struct error *err)
{
	static const struct source_ops ops = { named_index, read_trace, warn_of_trace,
					       deinit_trace };
	struct trace_source *self = mem_zeroed(1, sizeof(*self));
	struct profile *profile = &self->profile;
	bool ok = trace_read(&self->trace, input, err);

	(void)file;
	input_close(input);
	*profile = (struct profile){ &ops,
				     .format = "simpleperf-trace",
				     .frames = context->frames,
				     .has_times = true,
				     .times = TIME_RANGE_EMPTY,
				     .lost = self->trace.lost };
	if (!ok) {
		profile_close(profile);
		return NULL;
	}
	profile_add_fact(profile, "app", "App", self->trace.app);
	profile_add_fact(profile, "android_sdk", "Android SDK", self->trace.sdk);
	array_for_each (stack, &self->trace.stacks.entries)
		self->has_callers |= stack->size > sizeof(uint32_t);
	describe_events(profile, &self->trace, self->has_callers);
	finish_entries(profile, &self->trace);
	name_locations(self, context);
	return profile;
}

static bool recognizes(const uint8_t *head, size_t size)
{
	return size >= strlen(TRACE_MAGIC) && memcmp(head, TRACE_MAGIC, strlen(TRACE_MAGIC)) == 0;
}

const struct source_kind trace_source_kind = { recognizes, open_trace };
