#include "ingest/stateful_samples.h"

#include "base/hash.h"
#include "ingest/scheduler_records.h"

void stateful_samples_deinit(struct stateful_samples *stateful)
{
	map_deinit(&stateful->counter_totals);
	map_deinit(&stateful->late_ids);
}

bool stateful_samples_expected(const struct events *events)
{
	array_for_each (event, &events->list)
		if (event_needs_joining(event))
			return true;
	return events_derive_waits(events);
}

static const struct event *find_event(struct stateful_samples *stateful, uint64_t id)
{
	const struct events *events = &stateful->timeline->header->events;
	uint64_t late = map_get(&stateful->late_ids, id);

	return late ? &events->list.items[late - 1] : events_find(events, id);
}

static void submit(struct stateful_samples *stateful, struct held_sample *held)
{
	/* Only a sample that waits for another record has to be sorted by time. */
	if (held->awaits_chain)
		timeline_add(stateful->timeline, held->joined.version,
			     &(struct pending_record){ .kind = PENDING_SAMPLE, .sample = held });
	else
		sample_joiner_add(&stateful->timeline->joiner, held);
}

/* One counter's records all come through one ring buffer, so the order of the file will do. */
static uint64_t counter_delta(struct stateful_samples *stateful, const struct raw_sample *sample,
			      uint64_t counter, uint64_t total)
{
	bool is_per_thread =
		sample->event->inherits && !stateful->timeline->header->facts.by_simpleperf;
	uint64_t *last = map_at(&stateful->counter_totals,
				hash_u64(counter) + (is_per_thread ? (uint32_t)sample->tid : 0));
	uint64_t delta = total >= *last ? total - *last : total;

	*last = total;
	return delta;
}

static void add_group_members(struct stateful_samples *stateful, const struct record *record,
			      const struct raw_sample *sample, uint64_t *samples_by_event)
{
	const struct header *header = stateful->timeline->header;
	size_t members = MIN(raw_sample_counter_count(sample), header->events.recorded_count);

	for (size_t member = 0; member < members; member++) {
		uint64_t total, id;
		raw_sample_counter(sample, member, &total, &id);

		size_t by_position = sample->event->index + member;
		const struct event *event = NULL;
		if (id)
			event = members == 1 ? sample->event : find_event(stateful, id);
		else if (by_position < header->events.recorded_count)
			event = &header->events.list.items[by_position];
		if (!event)
			continue;

		uint64_t weight = counter_delta(
			stateful, sample,
			id ? id : map_pair(event->index + 1, (uint32_t)sample->cpu), total);
		if (header->facts.by_simpleperf && event == sample->event)
			weight = sample->weight;
		if (!weight)
			continue;

		struct held_sample *held = held_sample_create(record, sample);
		held->joined.event = event->index;
		held->joined.weight = weight;
		samples_by_event[event->index]++;
		submit(stateful, held);
	}
}

static void track(struct stateful_samples *stateful, uint64_t version, struct thread_event event)
{
	timeline_add_thread_event(stateful->timeline, version, &event);
}

/* perf's BPF program writes a wait when it is over. */
static void add_whole_wait(struct stateful_samples *stateful, const struct record *record,
			   const struct raw_sample *sample)
{
	struct tracked_wait found = { .wait = { .length = sample->weight,
						.is_total = !sample->time ||
							    sample->time >= TIME_MADE_UP },
				      .start = sample->time,
				      .pid = sample->pid,
				      .tid = sample->tid,
				      .cpu = sample->cpu,
				      .sample = held_sample_create(record, sample) };

	if (!found.wait.is_total) {
		found.start = saturating_sub(sample->time, sample->weight);
		time_range_include(&stateful->timeline->header->counts.sample_times, found.start);
	}
	sample_joiner_add_wait(&stateful->timeline->joiner, &found);
}

void stateful_samples_add(struct stateful_samples *stateful, const struct record *record,
			  const struct event *event, uint64_t version, uint64_t *samples_by_event)
{
	struct header *header = stateful->timeline->header;
	bool workers_skip_it = !event || event_needs_joining(event);
	struct raw_sample sample;

	if (!event)
		event = find_event(stateful, events_id_of_sample(&header->events, record));
	if (!event && header->facts.by_simpleperf)
		event = &header->events.list.items[0];
	if (!event) {
		header->counts.stray_samples++;
		return;
	}

	bool is_of_scheduler = event_is_of_scheduler(event);
	if (is_of_scheduler)
		timeline_add_scheduler_sample(
			stateful->timeline, record, event,
			(struct sample_stamp){ .version = version,
					       .ordinal = header->counts.sample_records });
	if (is_of_scheduler && !workers_skip_it) {
		samples_by_event[event->index]++;
		return;
	}
	if (!raw_sample_decode(event, record, &sample)) {
		header->counts.malformed_records += workers_skip_it && !is_of_scheduler;
		return;
	}
	sample.version = version;
	sample.ordinal = header->counts.sample_records;

	if (events_derive_waits(&header->events) && !is_of_scheduler)
		track(stateful, version, thread_event_of_sample(&sample));
	if (event->weighs_by_counter && !event->is_wait) {
		add_group_members(stateful, record, &sample, samples_by_event);
		return;
	}
	samples_by_event[event->index]++;
	if (event->is_wait)
		add_whole_wait(stateful, record, &sample);
	else if (workers_skip_it)
		submit(stateful, held_sample_create(record, &sample));
}

static void note_late_ids(struct stateful_samples *stateful, struct cursor *c)
{
	for (uint64_t count = cursor_u64(c); count && !c->failed; count--) {
		uint64_t index = cursor_u64(c);
		uint64_t id = cursor_u64(c);

		if (!c->failed && index < stateful->timeline->header->events.recorded_count)
			*map_at(&stateful->late_ids, id) = index + 1;
	}
}

static void note_chain(struct timeline *timeline, struct cursor *c, int32_t tid, uint64_t version)
{
	struct pending_record pending = { .kind = PENDING_CHAIN,
					  .chain = { .tid = tid, .cookie = cursor_u64(c) } };
	uint64_t count = cursor_u64(c);
	const uint8_t *addresses = cursor_items(c, count, sizeof(uint64_t));

	if (!addresses)
		return;
	pending.chain.addresses =
		(struct words){ mem_copy(addresses, count * sizeof(uint64_t)), count };
	timeline_add(timeline, version, &pending);
}

void stateful_samples_note(struct stateful_samples *stateful, const struct record *record)
{
	struct timeline *timeline = stateful->timeline;
	struct header *header = timeline->header;
	struct cursor c = record_body(record);

	if (record->type == RECORD_EVENT_ID) {
		note_late_ids(stateful, &c);
		header->counts.malformed_records += c.failed;
		return;
	}

	struct trailer trailer = events_read_trailer(&header->events, record);
	uint64_t version = timeline_stamp(timeline, trailer.time);

	if (record->type == RECORD_CALLCHAIN_DEFERRED) {
		note_chain(timeline, &c, (int32_t)trailer.tid, version);
		header->counts.malformed_records += c.failed;
	} else if (events_derive_waits(&header->events)) {
		timeline->joiner.tracker.is_system_wide |=
			record->type == PERF_RECORD_SWITCH_CPU_WIDE;
		track(stateful, version, thread_event_of_switch(&header->facts, record, trailer));
	}
}

void stateful_samples_list_threads(struct stateful_samples *stateful, const struct record *record)
{
	enum { NAME_SIZE = 16 };
	struct cursor c = record_body(record);

	for (uint64_t count = cursor_u64(&c); count && !c.failed; count--) {
		struct thread_event event = { .kind = THREAD_LISTED,
					      .tid = (int32_t)cursor_u64(&c) };

		cursor_skip(&c, NAME_SIZE);
		wait_tracker_apply(&stateful->timeline->joiner.tracker, &event);
	}
}
