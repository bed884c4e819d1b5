#include "ingest/timeline.h"

static void apply_change(struct timeline *timeline, uint64_t version, struct change *change)
{
	/* Without true order, a program's first maps may stand before its exec. */
	if (change->kind == CHANGE_EXEC && !timeline->header->orders_by_time)
		change->kind = CHANGE_NAME;
	if (change->kind == CHANGE_FORK)
		settler_forget(&timeline->settler, change->tid);
	processes_apply(timeline->processes, version, change);
}

static void apply(struct timeline *timeline, uint64_t version, struct happening *happening)
{
	struct settler *settler = &timeline->settler;

	switch (happening->kind) {
	case HAPPENING_CHANGE:
		apply_change(timeline, version, &happening->change);
		break;
	case HAPPENING_SAMPLE:
		settler_add(settler, happening->sample);
		break;
	case HAPPENING_WAKE:
		/* simpleperf names a wait by the maps at its end; late JIT maps depend on that. */
		settler_wake(settler, happening->tid, happening->time,
			     timeline->header->orders_by_time ? 0 : version);
		break;
	case HAPPENING_CHAIN:
		settler_add_chain(settler, happening->tid, happening->chain.cookie,
				  happening->chain.addresses);
		free((void *)happening->chain.addresses.bytes);
		break;
	}
}

void timeline_add(struct timeline *timeline, uint64_t version, const struct happening *happening)
{
	struct happening copy = *happening;

	timeline->has_held_samples |= happening->kind == HAPPENING_SAMPLE;
	if (timeline->header->orders_by_time)
		heap_push(&timeline->queue, (struct heap_entry){ version, timeline->queued++,
								 mem_copy(&copy, sizeof(copy)) });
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
	/* After one absurd time stamp all else is late: go on a round at a time. */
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
	settler_finish(&timeline->settler);
	heap_deinit(&timeline->queue);
}
