#include "ingest/settler.h"

struct held_sample *held_sample_create(const struct record *record, const struct raw_sample *sample)
{
	struct held_sample *held = mem_alloc(sizeof(*held) + record->size);
	uint32_t event = sample->event->index;

	*held = (struct held_sample){
		.settled = { sample->version, sample->ordinal, sample->weight, event, event,
			     (uint32_t)record->size, 0 },
		.time = sample->time,
		.tid = sample->tid,
	};
	held->awaits_chain = raw_sample_awaits_chain(sample, &held->cookie);
	memcpy(held->record, record->bytes, record->size);
	return held;
}

static struct unsettled_thread *find_thread(struct settler *settler, int32_t tid)
{
	uint64_t index_plus_one = map_get(&settler->thread_index, (uint32_t)tid);
	return index_plus_one ? &settler->threads.items[index_plus_one - 1] : NULL;
}

static struct unsettled_thread *enter_thread(struct settler *settler, int32_t tid)
{
	uint64_t *index_plus_one = map_at(&settler->thread_index, (uint32_t)tid);

	if (!*index_plus_one) {
		array_extend(&settler->threads, settler->threads.count + 1);
		*index_plus_one = settler->threads.count;
	}
	return &settler->threads.items[*index_plus_one - 1];
}

static void emit(struct settler *settler, struct held_sample *sample, struct words chain)
{
	sample->settled.deferred_count = (uint32_t)chain.count;
	block_builder_add_settled(settler->builder, &sample->settled, sample->time, sample->record,
				  chain.bytes);
	free(sample);
}

static void emit_awaiting(struct settler *settler, struct unsettled_thread *thread,
			  struct words chain)
{
	while (thread->awaiting_chain) {
		struct held_sample *sample = thread->awaiting_chain;
		thread->awaiting_chain = sample->next;
		emit(settler, sample, chain);
	}
}

static void emit_or_await_chain(struct settler *settler, struct held_sample *sample)
{
	if (!sample->awaits_chain) {
		emit(settler, sample, (struct words){ 0 });
		return;
	}

	struct unsettled_thread *thread = enter_thread(settler, sample->tid);
	if (thread->awaiting_chain && thread->awaiting_chain->cookie != sample->cookie)
		emit_awaiting(settler, thread, (struct words){ 0 });
	sample->next = thread->awaiting_chain;
	thread->awaiting_chain = sample;
}

void settler_add(struct settler *settler, struct held_sample *sample)
{
	if (!sample->is_open_wait) {
		emit_or_await_chain(settler, sample);
		return;
	}

	struct unsettled_thread *thread = enter_thread(settler, sample->tid);
	free(thread->wait);
	thread->wait = sample;
}

void settler_wake(struct settler *settler, int32_t tid, uint64_t time, uint64_t version)
{
	struct unsettled_thread *thread = find_thread(settler, tid);
	if (!thread || !thread->wait)
		return;

	struct held_sample *wait = thread->wait;
	thread->wait = NULL;
	wait->settled.weight = MAX(saturating_sub(time, wait->time), 1u);
	wait->settled.version = MAX(wait->settled.version, version);
	wait->settled.ordinal = MAX(wait->settled.ordinal, saturating_sub(version, 1));
	settler->waits++;
	emit_or_await_chain(settler, wait);
}

void settler_add_chain(struct settler *settler, int32_t tid, uint64_t cookie, struct words chain)
{
	struct unsettled_thread *thread = find_thread(settler, tid);

	if (thread && thread->awaiting_chain)
		emit_awaiting(settler, thread,
			      thread->awaiting_chain->cookie == cookie ? chain :
									 (struct words){ 0 });
}

void settler_forget(struct settler *settler, int32_t tid)
{
	struct unsettled_thread *thread = find_thread(settler, tid);

	if (thread) {
		free(thread->wait);
		thread->wait = NULL;
	}
}

void settler_finish(struct settler *settler)
{
	array_for_each (thread, &settler->threads) {
		free(thread->wait);
		emit_awaiting(settler, thread, (struct words){ 0 });
	}
	array_free(&settler->threads);
	map_deinit(&settler->thread_index);
}
