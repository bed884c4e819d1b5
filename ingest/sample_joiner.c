#include "ingest/sample_joiner.h"

struct held_sample *held_sample_create(const struct record *record, const struct raw_sample *sample)
{
	struct held_sample *held = mem_alloc(sizeof(*held) + record->size);
	uint32_t event = sample->event->index;

	*held = (struct held_sample){
		.joined = { .version = sample->version,
			    .ordinal = sample->ordinal,
			    .weight = sample->weight,
			    .recorded_event = event,
			    .event = event,
			    .record_size = (uint32_t)record->size },
		.time = sample->time,
		.tid = sample->tid,
	};
	held->awaits_chain = raw_sample_awaits_chain(sample, &held->cookie);
	memcpy(held->record, record->bytes, record->size);
	return held;
}

static void emit_with(struct sample_joiner *joiner, struct held_sample *sample, struct words chain,
		      const struct joined_wait *wait, const void *waker_record)
{
	sample->joined.deferred_count = (uint32_t)chain.count;
	block_builder_add_joined(joiner->builder,
				 &(struct joined_parts){ .sample = &sample->joined,
							 .time = sample->time,
							 .record = sample->record,
							 .deferred = chain.bytes,
							 .wait = wait,
							 .waker_record = waker_record });
	free(sample->wait);
	free(sample);
}

static void emit(struct sample_joiner *joiner, struct held_sample *sample, struct words chain)
{
	emit_with(joiner, sample, chain, sample->wait, sample->wait ? sample->wait + 1 : NULL);
}

static void emit_list(struct sample_joiner *joiner, struct held_sample **list, struct words chain)
{
	while (*list) {
		struct held_sample *sample = *list;
		*list = sample->next;
		emit(joiner, sample, chain);
	}
}

void sample_joiner_add(struct sample_joiner *joiner, struct held_sample *sample)
{
	if (!sample->awaits_chain) {
		emit(joiner, sample, (struct words){ 0 });
		return;
	}

	uint64_t *index_plus_one = map_at(&joiner->thread_index, (uint32_t)sample->tid);
	if (!*index_plus_one) {
		array_push(&joiner->awaiting_chain, NULL);
		*index_plus_one = joiner->awaiting_chain.count;
	}

	struct held_sample **list = &joiner->awaiting_chain.items[*index_plus_one - 1];
	if (*list && (*list)->cookie != sample->cookie)
		emit_list(joiner, list, (struct words){ 0 });
	sample->next = *list;
	*list = sample;
}

void sample_joiner_add_chain(struct sample_joiner *joiner, int32_t tid, uint64_t cookie,
			     struct words chain)
{
	uint64_t index_plus_one = map_get(&joiner->thread_index, (uint32_t)tid);
	struct held_sample **list =
		index_plus_one ? &joiner->awaiting_chain.items[index_plus_one - 1] : NULL;

	if (list && *list)
		emit_list(joiner, list, (*list)->cookie == cookie ? chain : (struct words){ 0 });
}

void sample_joiner_add_wait(struct sample_joiner *joiner, const struct tracked_wait *found)
{
	struct held_sample *sample = found->sample;
	AUTO_FREE struct held_sample *waker = found->waker;
	struct joined_wait wait = { .wait = found->wait,
				    .start = found->start,
				    .pid = found->pid,
				    .tid = found->tid,
				    .cpu = found->cpu };

	sample->time = found->start;
	sample->joined.weight = found->wait.length;
	if (waker) {
		wait.waker_size = waker->joined.record_size;
		wait.waker_event = waker->joined.recorded_event;
		wait.waker_version = waker->joined.version;
	}
	if (!sample->awaits_chain) {
		emit_with(joiner, sample, (struct words){ 0 }, &wait, waker ? waker->record : NULL);
		return;
	}
	sample->wait = mem_alloc(sizeof(wait) + wait.waker_size);
	*sample->wait = wait;
	if (waker)
		memcpy(sample->wait + 1, waker->record, wait.waker_size);
	sample_joiner_add(joiner, sample);
}

/*
 * A wait is named by the maps at its end, as in simpleperf, whose late JIT maps depend on that. Its
 * own code cannot have gone meanwhile, and so a long wait keeps no old maps in memory.
 */
static void emit_tracked_wait(struct wait_tracker *tracker, const struct tracked_wait *tracked)
{
	struct sample_joiner *joiner = CONTAINER_OF(tracker, struct sample_joiner, tracker);
	struct tracked_wait found = *tracked;
	struct held_sample *sample = found.sample ? found.sample : mem_zeroed(1, sizeof(*sample));

	sample->joined.event = (uint32_t)joiner->header->events.recorded_count;
	sample->joined.version = joiner->version;
	if (!joiner->header->orders_by_time)
		sample->joined.ordinal =
			MAX(sample->joined.ordinal, saturating_sub(joiner->version, 1));
	found.sample = sample;
	joiner->waits++;
	sample_joiner_add_wait(joiner, &found);
}

void sample_joiner_track(struct sample_joiner *joiner, const struct thread_event *event,
			 uint64_t version)
{
	joiner->version = version;
	wait_tracker_apply(&joiner->tracker, event);
}

void sample_joiner_init(struct sample_joiner *joiner, struct block_builder *builder,
			const struct header *header)
{
	*joiner = (struct sample_joiner){ .builder = builder,
					  .header = header,
					  .tracker = { .emit = emit_tracked_wait,
						       .discard = free,
						       .times = &header->counts.sample_times } };
}

void sample_joiner_finish(struct sample_joiner *joiner)
{
	joiner->version = MAX(joiner->version, joiner->builder->version_floor);
	wait_tracker_finish(&joiner->tracker);
	array_for_each (list, &joiner->awaiting_chain)
		emit_list(joiner, list, (struct words){ 0 });
	array_free(&joiner->awaiting_chain);
	map_deinit(&joiner->thread_index);
}

uint64_t sample_joiner_oldest_version(const struct sample_joiner *joiner)
{
	uint64_t oldest = UINT64_MAX;

	array_for_each (thread, &joiner->tracker.threads) {
		const struct held_sample *waker = thread->open.waker;

		if (waker)
			oldest = MIN(oldest, waker->joined.version);
	}
	array_for_each (list, &joiner->awaiting_chain) {
		for (const struct held_sample *held = *list; held; held = held->next) {
			oldest = MIN(oldest, held->joined.version);
			if (held->wait && held->wait->waker_size)
				oldest = MIN(oldest, held->wait->waker_version);
		}
	}
	return oldest;
}
