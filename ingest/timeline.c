#include "ingest/timeline.h"

#include "ingest/scheduler_records.h"

/* Where there are waits, the recording lasts as long as any thread is known to live. */
static void track(struct timeline *timeline, uint64_t version, const struct thread_event *event)
{
	if (event->kind != THREAD_NAMED && event->time && event->time < TIME_MADE_UP)
		time_range_include(&timeline->header->counts.sample_times, event->time);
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

static void apply(struct timeline *timeline, uint64_t version, struct pending_record *pending)
{
	struct sample_joiner *joiner = &timeline->joiner;

	switch (pending->kind) {
	case PENDING_CHANGE:
		apply_change(timeline, version, &pending->change);
		break;
	case PENDING_SAMPLE:
		sample_joiner_add(joiner, pending->sample);
		break;
	case PENDING_THREAD_EVENT:
		track(timeline, version, &pending->thread_event);
		break;
	case PENDING_CHAIN:
		sample_joiner_add_chain(joiner, pending->chain.tid, pending->chain.cookie,
					pending->chain.addresses);
		free((void *)pending->chain.addresses.bytes);
		break;
	}
}

void timeline_add(struct timeline *timeline, uint64_t version, const struct pending_record *pending)
{
	struct pending_record copy = *pending;

	if (timeline->header->orders_by_time)
		heap_push(&timeline->queue,
			  (struct heap_entry){ .key = version,
					       .tie_break = timeline->queued++,
					       .item = mem_copy(&copy, sizeof(copy)) });
	else
		apply(timeline, version, &copy);
}

static void seal(struct timeline *timeline, uint64_t version)
{
	for (struct heap_entry entry; heap_pop(&timeline->queue, version, &entry);) {
		apply(timeline, entry.key, entry.item);
		free(entry.item);
	}
	processes_seal(timeline->processes, version);
	timeline->open_from = saturating_add(version, 1);
}

void timeline_end_round(struct timeline *timeline)
{
	if (!timeline->header->orders_by_time)
		return;

	if (timeline->latest_last_round && timeline->latest_last_round >= timeline->open_from)
		seal(timeline, timeline->latest_last_round);
	/* One absurd time stamp makes every later record late. Then seal a version per round. */
	else if (timeline->saw_late_record)
		seal(timeline, timeline->open_from);
	timeline->latest_last_round = timeline->latest;
	timeline->saw_late_record = false;
}

void timeline_catch_up(struct timeline *timeline)
{
	uint64_t samples = timeline->header->counts.sample_records;

	if (!timeline->header->orders_by_time && samples)
		seal(timeline, samples - 1);
}

void timeline_finish(struct timeline *timeline)
{
	seal(timeline, UINT64_MAX);
	sample_joiner_finish(&timeline->joiner);
	heap_deinit(&timeline->queue);
}
