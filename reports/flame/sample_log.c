#include "reports/flame/sample_log.h"

#include <string.h>

#include "base/hash.h"
#include "base/lock.h"

enum { RECENT_ORIGINS = 64 };

struct log_writer {
	struct sample_log *log;
	struct stack_writer *stacks;
	struct log_block *block;
	struct {
		struct flame_origin origin;
		uint32_t id_plus_one;
	} recent[RECENT_ORIGINS]; /* which spares most samples the lock */
};

struct sample_log *sample_log_create(void)
{
	struct sample_log *log = mem_zeroed(1, sizeof(*log));

	log->stacks = stack_table_create();
	pthread_mutex_init(&log->lock, NULL);
	return log;
}

void sample_log_close(struct sample_log *log)
{
	mem_return_unused();
	log->rows = stack_table_take_rows(log->stacks);
	mem_return_unused();
}

void sample_log_destroy(struct sample_log *log)
{
	if (!log)
		return;
	stack_table_destroy(log->stacks);
	array_free(&log->rows);
	interner_deinit(&log->origins);
	array_for_each (block, &log->blocks)
		free(*block);
	array_free(&log->blocks);
	array_free(&log->unusual);
	free(log);
}

struct log_writer *log_writer_create(struct sample_log *log)
{
	struct log_writer *writer = mem_zeroed(1, sizeof(*writer));

	writer->log = log;
	writer->stacks = stack_writer_create(log->stacks);
	return writer;
}

void log_writer_destroy(struct log_writer *writer)
{
	if (writer)
		stack_writer_destroy(writer->stacks);
	free(writer);
}

static uint32_t find_origin(struct log_writer *writer, const struct flame_origin *origin)
{
	uint64_t hash =
		hash_u64((uintptr_t)origin->group + (uint32_t)origin->tid.id) + origin->is_wait;
	typeof(*writer->recent) *recent = &writer->recent[hash % RECENT_ORIGINS];

	if (!recent->id_plus_one || memcmp(&recent->origin, origin, sizeof(*origin)) != 0) {
		LOCK_UNTIL_RETURN(&writer->log->lock);

		recent->origin = *origin;
		recent->id_plus_one =
			interner_add(&writer->log->origins, origin, sizeof(*origin)) + 1;
	}
	return recent->id_plus_one - 1;
}

static struct log_block *add_block(struct sample_log *log)
{
	struct log_block *block = mem_alloc(sizeof(*block));
	LOCK_UNTIL_RETURN(&log->lock);

	block->count = 0;
	array_push(&log->blocks, block);
	return block;
}

static uint32_t pack_weight(struct sample_log *log, const struct sample *sample)
{
	const struct wait *wait = sample->wait;

	if (sample->cost.samples == 1 && sample->cost.weight < LOG_UNUSUAL && !wait)
		return (uint32_t)sample->cost.weight;

	LOCK_UNTIL_RETURN(&log->lock);
	array_push(&log->unusual, (struct flame_event){
					  .time = sample->time,
					  .length = wait && !wait->is_total ? wait->length : 0,
					  .samples = sample->cost.samples,
					  .weight = sample->cost.weight,
					  .squares = sample_squares(sample),
				  });
	return LOG_UNUSUAL | (uint32_t)(log->unusual.count - 1);
}

void log_writer_add(struct log_writer *writer, const struct sample *sample,
		    const struct flame_origin *origin)
{
	if (!writer->block || writer->block->count == LOG_BLOCK_SAMPLES)
		writer->block = add_block(writer->log);

	struct logged_sample *logged = &writer->block->samples[writer->block->count++];
	*logged = (struct logged_sample){ .time = sample->time,
					  .origin = find_origin(writer, origin),
					  .weight = pack_weight(writer->log, sample) };
	stack_writer_identify(writer->stacks, sample->frames, sample->depth, FRAME_NONE,
			      (struct cost){ .samples = 1, .weight = sample->cost.weight },
			      &logged->stack);
}
