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

static struct joiner_thread *find_thread(struct sample_joiner *joiner, int32_t tid)
{
	uint64_t index_plus_one = map_get(&joiner->thread_index, (uint32_t)tid);
	return index_plus_one ? &joiner->threads.items[index_plus_one - 1] : NULL;
}

static struct joiner_thread *find_or_add_thread(struct sample_joiner *joiner, int32_t tid)
{
	uint64_t *index_plus_one = map_at(&joiner->thread_index, (uint32_t)tid);

	if (!*index_plus_one) {
		array_extend(&joiner->threads, joiner->threads.count + 1);
		*index_plus_one = joiner->threads.count;
	}
	return &joiner->threads.items[*index_plus_one - 1];
}

static void emit(struct sample_joiner *joiner, struct held_sample *sample, struct words chain)
{
	sample->joined.deferred_count = (uint32_t)chain.count;
	block_builder_add_joined(joiner->builder, &sample->joined, sample->time, sample->record,
				 chain.bytes);
	free(sample);
}

static void emit_awaiting(struct sample_joiner *joiner, struct joiner_thread *thread,
			  struct words chain)
{
	while (thread->awaiting_chain) {
		struct held_sample *sample = thread->awaiting_chain;
		thread->awaiting_chain = sample->next;
		emit(joiner, sample, chain);
	}
}

static void emit_or_await_chain(struct sample_joiner *joiner, struct held_sample *sample)
{
	if (!sample->awaits_chain) {
		emit(joiner, sample, (struct words){ 0 });
		return;
	}

	struct joiner_thread *thread = find_or_add_thread(joiner, sample->tid);
	if (thread->awaiting_chain && thread->awaiting_chain->cookie != sample->cookie)
		emit_awaiting(joiner, thread, (struct words){ 0 });
	sample->next = thread->awaiting_chain;
	thread->awaiting_chain = sample;
}

void sample_joiner_add(struct sample_joiner *joiner, struct held_sample *sample)
{
	if (!sample->is_open_wait) {
		emit_or_await_chain(joiner, sample);
		return;
	}

	struct joiner_thread *thread = find_or_add_thread(joiner, sample->tid);
	free(thread->wait);
	thread->wait = sample;
}

void sample_joiner_wake(struct sample_joiner *joiner, int32_t tid, uint64_t time, uint64_t version)
{
	struct joiner_thread *thread = find_thread(joiner, tid);
	if (!thread || !thread->wait)
		return;

	struct held_sample *wait = thread->wait;
	thread->wait = NULL;
	wait->joined.weight = MAX(saturating_sub(time, wait->time), 1u);
	wait->joined.version = MAX(wait->joined.version, version);
	wait->joined.ordinal = MAX(wait->joined.ordinal, saturating_sub(version, 1));
	joiner->waits++;
	emit_or_await_chain(joiner, wait);
}

void sample_joiner_add_chain(struct sample_joiner *joiner, int32_t tid, uint64_t cookie,
			     struct words chain)
{
	struct joiner_thread *thread = find_thread(joiner, tid);

	if (thread && thread->awaiting_chain)
		emit_awaiting(joiner, thread,
			      thread->awaiting_chain->cookie == cookie ? chain :
									 (struct words){ 0 });
}

void sample_joiner_forget(struct sample_joiner *joiner, int32_t tid)
{
	struct joiner_thread *thread = find_thread(joiner, tid);

	if (thread) {
		free(thread->wait);
		thread->wait = NULL;
	}
}

void sample_joiner_finish(struct sample_joiner *joiner)
{
	array_for_each (thread, &joiner->threads) {
		free(thread->wait);
		emit_awaiting(joiner, thread, (struct words){ 0 });
	}
	array_free(&joiner->threads);
	map_deinit(&joiner->thread_index);
}
