#include "profile/sources/recording_pass.h"

#include "base/turns.h"
#include "base/workers.h"
#include "ingest/time_order.h"
#include "profile/sources/block_worker.h"

enum { PREVIEW_BYTES = 32 << 20 };

struct block_queue {
	struct recording_reading *reading;
	struct pass *pass;
	struct code_tables *tables;
	struct block **blocks; /* NULL while the recording is being streamed */
	size_t block_count;
	size_t stride; /* for ORDER_SPREAD */
	_Atomic size_t next_block;
	_Atomic size_t previewed; /* bytes */

	struct time_order order; /* these two are for ORDER_BY_TIME */
	struct turns turns;
};

/* A block whose samples in the kernel wait for its symbols. */
struct unfinished_block {
	struct block *block;
	block_positions in_kernel;
};

struct queue_worker {
	struct block_worker base;
	struct block_queue *queue;
	ARRAY(struct unfinished_block) unfinished;
};

static bool is_loading_kernel(const struct recording_reading *reading)
{
	return reading->kernel_loader && !reading->symbolizer->kernel_once.is_done;
}

/* A streamed block is read once, unless this is a preview. */
static void let_go(struct block_queue *queue, struct block *block)
{
	if (!queue->blocks && !queue->pass->is_preview)
		recording_give_back(queue->reading->recording, block);
}

/* With `ok` false, it only lets the blocks go. */
static bool finish_blocks(struct queue_worker *worker, bool ok, struct error *err)
{
	array_for_each (rest, &worker->unfinished) {
		ok = ok && block_worker_read_at(&worker->base, rest->block, &rest->in_kernel, err);
		let_go(worker->queue, rest->block);
		array_free(&rest->in_kernel);
	}
	array_free(&worker->unfinished);
	return ok;
}

/*
 * Nearly every block needs the kernel's symbols. While they load, workers go ahead with the samples
 * that need none, but not in a block that is held in memory, since those would pile up.
 */
static bool read_block(struct queue_worker *worker, struct block *block, struct error *err)
{
	if (is_loading_kernel(worker->queue->reading) && !block->bytes) {
		array_push(&worker->unfinished, (struct unfinished_block){ .block = block });
		return block_worker_read(&worker->base, block,
					 &array_last(&worker->unfinished)->in_kernel, err);
	}

	bool ok = finish_blocks(worker, true, err) &&
		  block_worker_read(&worker->base, block, NULL, err);
	let_go(worker->queue, block);
	return ok;
}

/*
 * A short preview must be followed by an index. Of a pipe or a compressed file, that would copy all
 * the rest, so there the preview goes on for as long as the pass wants samples.
 */
static bool preview_streamed_blocks(struct queue_worker *worker, struct error *err)
{
	struct block_queue *queue = worker->queue;
	struct block *block;

	while (!time_range_is_empty(pass_range(queue->pass)) && queue->previewed < PREVIEW_BYTES) {
		if (!recording_take_block(queue->reading->recording, &block, err))
			return false;
		if (!block)
			break;
		queue->previewed += block->bytes || block->is_spilled ? 0 : block->size;
		if (!read_block(worker, block, err))
			return false;
	}
	return true;
}

static bool read_streamed_blocks(struct queue_worker *worker, struct error *err)
{
	struct block *block;

	while (recording_take_block(worker->queue->reading->recording, &block, err)) {
		if (!block)
			return true;
		if (!read_block(worker, block, err))
			break;
	}
	return false;
}

/* The index is sorted by the blocks' last times. */
static size_t position_in_index(const struct block_queue *queue, size_t turn)
{
	if (queue->pass->order == ORDER_NEWEST_FIRST)
		return queue->block_count - 1 - turn;
	if (queue->pass->order == ORDER_SPREAD)
		return (size_t)((uint64_t)(turn + 1) * queue->stride % queue->block_count);
	return turn;
}

/* Steps of about 0.618 of a circle spread evenly. With no common divisor, they reach every block.
 */
static size_t golden_stride(size_t count)
{
	for (size_t stride = (size_t)((double)count * 0.618) + 1;; stride++) {
		size_t a = count, b = stride;

		while (b) {
			size_t rest = a % b;
			a = b;
			b = rest;
		}
		if (a == 1)
			return stride;
	}
}

static bool read_indexed_blocks(struct queue_worker *worker, struct error *err)
{
	struct block_queue *queue = worker->queue;

	for (size_t turn; queue->previewed < PREVIEW_BYTES &&
			  (turn = queue->next_block++) < queue->block_count;) {
		struct block *block = queue->blocks[position_in_index(queue, turn)];

		queue->previewed += queue->pass->is_preview ? block->size : 0;
		if (!read_block(worker, block, err))
			return false;
		progress_advance(queue->reading->progress, block->size);
	}
	return true;
}

static bool read_batch(struct queue_worker *worker, struct time_batch *batch, struct error *err)
{
	struct block_queue *queue = worker->queue;
	struct raw_sample raw;
	size_t done = 0;

	while (done < batch->samples.count && time_batch_read(batch, done, &raw, err)) {
		block_worker_deliver(&worker->base, &raw);
		done++;
	}
	turn_begin(&queue->turns, batch->number);
	if (worker->base.resolver && queue->pass->flush)
		queue->pass->flush(worker->base.state);
	turn_end(&queue->turns);
	progress_advance(queue->reading->progress, time_batch_finish(batch));
	return done == batch->samples.count;
}

static bool read_in_time_order(struct queue_worker *worker, struct error *err)
{
	struct time_batch batch = { 0 };
	bool ok;

	do
		ok = time_order_deal(&worker->queue->order, &batch, err);
	while (ok && batch.samples.count && (ok = read_batch(worker, &batch, err)));
	array_free(&batch.samples);
	return ok;
}

static bool work(void *context, unsigned index, struct error *err)
{
	struct block_queue *queue = context;
	struct queue_worker worker = { .queue = queue };
	bool ok;

	block_worker_init(&worker.base, queue->reading, queue->pass, queue->tables, index);
	if (queue->pass->order == ORDER_BY_TIME)
		ok = read_in_time_order(&worker, err);
	else if (queue->blocks)
		ok = read_indexed_blocks(&worker, err);
	else if (queue->pass->is_preview)
		ok = preview_streamed_blocks(&worker, err);
	else
		ok = read_streamed_blocks(&worker, err);
	ok = finish_blocks(&worker, ok, err);
	block_worker_deinit(&worker.base);
	return ok;
}

static bool load_kernel(void *symbolizer, unsigned worker, struct error *err)
{
	(void)worker;
	(void)err;
	symbolizer_kernel(symbolizer);
	return true;
}

/* Reading /proc/kallsyms takes as long as a small pass. simpleperf embeds the symbols that it hit.
 */
static void load_kernel_ahead(struct recording_reading *reading, unsigned workers)
{
	const struct header *header = recording_header(reading->recording);

	if (workers > 1 && header->counts.saw_kernel_sample && !header->facts.by_simpleperf &&
	    !reading->kernel_loader && !reading->symbolizer->kernel_once.is_done)
		reading->kernel_loader = worker_start(load_kernel, reading->symbolizer);
}

void recording_reading_await_kernel(struct recording_reading *reading)
{
	worker_join(reading->kernel_loader);
	reading->kernel_loader = NULL;
}

bool recording_reading_index(struct recording_reading *reading, uint64_t keep_last,
			     unsigned workers, struct error *err)
{
	load_kernel_ahead(reading, workers);
	return recording_index(reading->recording,
			       reading->symbolizer->options->stitches ? UINT64_MAX : keep_last,
			       err);
}

/* A stack is stitched from those before it, so stitching takes one worker and skips nothing. */
static bool run_in_time_order(struct block_queue *queue, struct error *err)
{
	bool stitches = queue->reading->symbolizer->options->stitches;
	struct time_range range = pass_range(queue->pass);

	range.from = stitches ? 0 : range.from;
	time_order_init(&queue->order, recording_header(queue->reading->recording), queue->blocks,
			queue->block_count, range);

	bool ok = workers_run(stitches ? 1 : queue->pass->workers, work, queue, err);
	if (queue->pass->counts)
		queue->reading->malformed += queue->order.malformed;
	time_order_deinit(&queue->order);
	return ok;
}

bool recording_reading_run(struct recording_reading *reading, struct pass *pass, struct error *err)
{
	struct block_queue queue = { reading, pass };

	load_kernel_ahead(reading, pass->workers);

	if (pass->counts && reading->symbolizer->options->stitches)
		pass->order = ORDER_BY_TIME;
	if (pass->order != ORDER_ANY &&
	    !recording_reading_index(reading, UINT64_MAX, pass->workers, err))
		return false;
	if (pass->counts)
		reading->malformed = 0;

	queue.blocks = recording_blocks(reading->recording, &queue.block_count);
	if (queue.blocks) {
		uint64_t total = 0;
		for (size_t i = 0; i < queue.block_count; i++)
			total += queue.blocks[i]->size;
		progress_restart(reading->progress, total);
		queue.stride = golden_stride(queue.block_count);
	}

	queue.tables = code_tables_create();

	bool ok = pass->order == ORDER_BY_TIME ? run_in_time_order(&queue, err) :
						 workers_run(pass->workers, work, &queue, err);
	code_tables_destroy(queue.tables);
	if (pass->is_preview)
		recording_put_back(reading->recording);
	else
		recording_reading_await_kernel(reading);
	return ok;
}
