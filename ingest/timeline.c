#include "ingest/timeline.h"

#include "ingest/scheduler_records.h"

/* Where there are waits, the recording lasts as long as any thread is known to live. */
static void track(struct timeline *timeline, uint64_t version, const struct thread_event *event)
{
	struct time_range *times = &timeline->header->counts.sample_times;

	if (event->kind != THREAD_NAMED && event->time && event->time < TIME_MADE_UP) {
		/* A sample follows at once in simpleperf's files, and windows count from that. */
		if (event->kind == THREAD_SWITCHED_IN && timeline->header->facts.by_simpleperf)
			times->to = MAX(times->to, event->time);
		else
			time_range_include(times, event->time);
	}
	sample_joiner_track(&timeline->joiner, event, version);
}

static void apply_change(struct timeline *timeline, uint64_t version, struct process_change *change)
{
	struct thread_event event;

	/* Without order by time, a program's first maps may stand before its exec. */
	if (change->kind == CHANGE_EXEC && !timeline->header->orders_by_time)
		change->kind = CHANGE_NAME;
	if (events_derive_waits(&timeline->header->events) &&
	    thread_event_of_change(change, &event))
		track(timeline, version, &event);
	processes_apply(timeline->processes, version, change);
}

/* Followed by its record. */
struct scheduler_sample {
	const struct event *event;
	uint64_t ordinal;
};

static void apply_scheduler_sample(struct timeline *timeline, uint64_t version,
				   struct scheduler_sample queued, const struct record *record)
{
	struct raw_sample sample;

	if (!raw_sample_decode(queued.event, record, &sample)) {
		timeline->header->counts.malformed_records++;
		return;
	}
	sample.version = version;
	sample.ordinal = queued.ordinal;

	struct thread_event event = thread_event_of_sample(&sample);
	if (event.kind == THREAD_WOKEN || event.kind == THREAD_SAMPLED_LEAVING)
		event.sample = held_sample_create(record, &sample);
	track(timeline, version, &event);
}

/* `contents` is what the kind names. */
static void apply(struct timeline *timeline, uint64_t version, enum pending_kind kind,
		  void *contents)
{
	const struct pending_chain *chain = contents;
	struct scheduler_sample *queued = contents;
	struct record record;

	switch (kind) {
	case PENDING_CHANGE:
		apply_change(timeline, version, contents);
		break;
	case PENDING_SAMPLE:
		sample_joiner_add(&timeline->joiner, *(struct held_sample **)contents);
		break;
	case PENDING_THREAD_EVENT:
		track(timeline, version, contents);
		break;
	case PENDING_CHAIN:
		sample_joiner_add_chain(&timeline->joiner, chain->tid, chain->cookie,
					chain->addresses);
		free((void *)chain->addresses.bytes);
		break;
	case PENDING_SCHEDULER_SAMPLE:
		record = record_at((const uint8_t *)(queued + 1), timeline->header->facts.swap);
		apply_scheduler_sample(timeline, version, *queued, &record);
		break;
	}
}

void timeline_add(struct timeline *timeline, uint64_t version, const struct pending_record *pending)
{
	struct pending_record copy = *pending;
	const size_t size = sizeof(copy) - offsetof(struct pending_record, change);

	if (timeline->header->orders_by_time)
		memcpy(record_queue_push(&timeline->queue, version, copy.kind, size), &copy.change,
		       size);
	else
		apply(timeline, version, copy.kind, &copy.change);
}

void timeline_add_thread_event(struct timeline *timeline, uint64_t version,
			       const struct thread_event *event)
{
	if (timeline->header->orders_by_time)
		*(struct thread_event *)record_queue_push(
			&timeline->queue, version, PENDING_THREAD_EVENT, sizeof(*event)) = *event;
	else
		track(timeline, version, event);
}

void timeline_add_scheduler_sample(struct timeline *timeline, const struct record *record,
				   const struct event *event, struct sample_stamp stamp)
{
	struct scheduler_sample sample = { .event = event, .ordinal = stamp.ordinal };

	if (!timeline->header->orders_by_time) {
		apply_scheduler_sample(timeline, stamp.version, sample, record);
		return;
	}

	struct scheduler_sample *queued =
		record_queue_push(&timeline->queue, stamp.version, PENDING_SCHEDULER_SAMPLE,
				  sizeof(sample) + record->size);
	*queued = sample;
	memcpy(queued + 1, record->bytes, record->size);
}

/* Applies about `count` records of versions up to `last`, and seals as far as that gets. */
static void seal(struct timeline *timeline, uint64_t last, size_t count)
{
	for (struct queued_item *item; (item = record_queue_pop(&timeline->queue, last));) {
		if (!--count)
			last = item->version;
		apply(timeline, item->version, item->kind, item + 1);
	}
	processes_seal(timeline->processes, last);
	timeline->sealed_below = saturating_add(last, 1);
	timeline->open_from = MAX(timeline->open_from, timeline->sealed_below);
}

bool timeline_advance(struct timeline *timeline)
{
	enum { RECORDS_AT_ONCE = 2048 };

	if (timeline->sealed_below == timeline->open_from)
		return false;
	seal(timeline, timeline->open_from - 1, RECORDS_AT_ONCE);
	return true;
}

void timeline_end_round(struct timeline *timeline)
{
	if (!timeline->header->orders_by_time)
		return;

	if (timeline->latest_last_round && timeline->latest_last_round >= timeline->open_from)
		timeline->open_from = timeline->latest_last_round + 1;
	/* One absurd time stamp makes every later record late. Then seal a version per round. */
	else if (timeline->saw_late_record)
		timeline->open_from++;
	timeline->latest_last_round = timeline->latest;
	timeline->saw_late_record = false;
}

void timeline_catch_up(struct timeline *timeline)
{
	uint64_t samples = timeline->header->counts.sample_records;

	if (!timeline->header->orders_by_time && samples)
		seal(timeline, samples - 1, SIZE_MAX);
}

void timeline_finish(struct timeline *timeline)
{
	seal(timeline, UINT64_MAX, SIZE_MAX);
	sample_joiner_finish(&timeline->joiner);
	record_queue_deinit(&timeline->queue);
}
