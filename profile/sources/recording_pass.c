#include "profile/sources/recording_pass.h"

#include "base/job.h"
#include "base/turns.h"
#include "base/workers.h"
#include "ingest/block_reader.h"
#include "ingest/scheduler_records.h"
#include "ingest/time_order.h"
#include "ingest/tracepoints.h"
#include "symbolize/resolver.h"

enum { PREVIEW_BLOCKS = 16 };

struct block_queue {
	struct recording_reading *reading;
	struct pass *pass;
	struct code_tables *tables;
	struct block **blocks; /* NULL while the recording is being streamed */
	size_t block_count;
	size_t stride; /* for ORDER_SPREAD */
	_Atomic size_t next_block;
	uint64_t keep_last;
	bool loads_kernel;
	struct time_order order; /* these two are for ORDER_BY_TIME */
	struct turns turns;
};

struct block_worker {
	struct block_queue *queue;
	unsigned index;
	void *state;
	struct resolver *resolver; /* made with the state, at the first sample */
	struct block_reader reader;
	struct sample sample; /* reused, since clearing one takes longer than filling it */
	uint64_t fields[EVENT_FIELDS_LIMIT];
	struct stack_sites sites;
	const struct event *wanted_event; /* all of whose samples are; or NULL */
	uint32_t no_stack_mark;
	struct resolved_stack no_stack;
	ARRAY(uint32_t) wait_frames;
	ARRAY(uint64_t) wait_addresses;
};

__attribute__((noinline)) static void begin(struct block_worker *worker)
{
	struct recording_reading *reading = worker->queue->reading;
	struct pass *pass = worker->queue->pass;
	struct resolver_options options = {
		.tables = worker->queue->tables,
		.counts = pass->counts,
		.keeps_addresses = pass->needs_addresses,
		.skips_callers = pass->skips_callers,
		.stitches = pass->order == ORDER_BY_TIME && reading->symbolizer->options->stitches,
	};

	worker->state = pass->begin(pass, worker->index);
	worker->resolver = resolver_create(reading->symbolizer,
					   recording_processes(reading->recording), options);
}

/* A negative value, such as the error of a system call, weighs nothing. */
static const uint64_t *read_fields(struct block_worker *worker, const struct raw_sample *raw)
{
	for (size_t i = 0; i < raw->event->field_count; i++) {
		const struct event_field *field = &raw->event->fields[i];
		uint64_t value = event_field_read(field, raw);

		worker->fields[i] = (int64_t)value < 0 ? 0 : value;
	}
	return worker->fields;
}

__attribute__((noinline)) static const struct resolved_stack *no_stack(struct block_worker *worker)
{
	if (!worker->no_stack.depth) {
		worker->no_stack_mark =
			frame_table_mark(worker->queue->reading->symbolizer->frames, NO_STACK_NAME);
		worker->no_stack = (struct resolved_stack){ .frames = &worker->no_stack_mark,
							    .depth = 1,
							    .truncation = TRUNCATION_UNKNOWN };
	}
	return &worker->no_stack;
}

__attribute__((noinline)) static void deliver_with_waker(struct block_worker *worker, const struct raw_sample *raw)
{
	const struct pass *pass = worker->queue->pass;
	struct sample sample = worker->sample;
	struct raw_sample waking;

	if (!raw_sample_waker(worker->reader.header, raw, &waking)) {
		pass->take(worker->state, &sample);
		return;
	}
	/* The resolver is about to overwrite the wait's stack. */
	array_reserve(&worker->wait_frames, sample.depth);
	array_reserve(&worker->wait_addresses, sample.depth);
	sample.frames = memcpy(worker->wait_frames.items, sample.frames,
			       sample.depth * sizeof(*sample.frames));
	if (sample.addresses)
		sample.addresses = memcpy(worker->wait_addresses.items, sample.addresses,
					  sample.depth * sizeof(*sample.addresses));

	const struct sampled_thread *thread = resolver_thread(worker->resolver, &waking);
	struct resolved_stack stack = *resolver_stack(worker->resolver, &waking, thread);
	sample.waker = &(struct waker){ .thread = thread->thread_label,
					.context = wakeup_context_of(&waking),
					.frames = stack.frames,
					.depth = stack.depth };
	pass->take(worker->state, &sample);
}

static inline void describe(struct sample *sample, const struct raw_sample *raw,
		     const struct sampled_thread *thread)
{
	sample->time = raw->time;
	sample->ordinal = raw->ordinal;
	sample->cost = (struct cost){ .samples = 1, .weight = raw->weight };
	sample->pid = raw->pid;
	sample->tid = raw->tid;
	sample->cpu = raw->cpu;
	sample->process_generation = thread->task.process_generation;
	sample->thread_generation = thread->task.thread_generation;
	sample->event = raw->event->index;
	sample->thread = thread->thread_label;
	sample->process = thread->process_label;
	sample->wait = raw->event->is_wait ? &raw->wait->wait : NULL;
}

static inline const struct resolved_stack *
stack_of(struct block_worker *worker, const struct raw_sample *raw, const struct sampled_thread *thread)
{
	const struct wait *wait = worker->sample.wait;

	return wait && wait->gaps & WAIT_LACKS_STACK ? no_stack(worker) :
						       resolver_stack(worker->resolver, raw, thread);
}

static inline bool is_wanted(struct block_worker *worker, const struct raw_sample *raw)
{
	const struct pass *pass = worker->queue->pass;

	if (raw->event == worker->wanted_event)
		return true;

	bool is_wanted = pass->wants(worker->state, &worker->sample);
	worker->wanted_event = is_wanted && pass->selection == SELECTS_BY_EVENT && !raw->event->is_wait ?
				       raw->event :
				       NULL;
	return is_wanted;
}

__attribute__((always_inline)) static inline void deliver(struct block_worker *worker,
							  const struct raw_sample *raw)
{
	const struct pass *pass = worker->queue->pass;
	struct sample *sample = &worker->sample;

	if (!worker->resolver)
		begin(worker);

	const struct sampled_thread *thread = resolver_thread(worker->resolver, raw);
	describe(sample, raw, thread);
	if (!is_wanted(worker, raw)) {
		/* What a stack is stitched from must not depend on what is selected. */
		if (resolver_stitches(worker->resolver))
			stack_of(worker, raw, thread);
		return;
	}

	const struct resolved_stack *stack = stack_of(worker, raw, thread);
	sample->frames = stack->frames;
	sample->depth = stack->depth;
	sample->lacks_inlined = !stack->has_inlined;
	sample->addresses = stack->addresses;
	sample->sites = stack->addresses ? &worker->sites : NULL;
	sample->truncation = stack->truncation;
	if (stack->addresses)
		worker->sites = resolver_stack_sites(worker->resolver, raw, thread);
	if (pass->needs_fields)
		sample->fields = read_fields(worker, raw);
	if (sample->wait && pass->needs_wakers)
		deliver_with_waker(worker, raw);
	else
		pass->take(worker->state, sample);
}

/* Each sample is decoded while the one before has yet to be resolved. A wait cannot be held so. */
static void deliver_with_lookahead(struct block_worker *worker)
{
	struct raw_sample pair[2];
	bool has_more = block_reader_next(&worker->reader, &pair[0]);

	for (size_t turn = 0; has_more; turn ^= 1) {
		has_more = block_reader_next(&worker->reader, &pair[turn ^ 1]);
		if (has_more && worker->resolver)
			resolver_prefetch(worker->resolver, &pair[turn ^ 1]);
		deliver(worker, &pair[turn]);
	}
}

static bool read_block(struct block_worker *worker, const struct block *block, struct error *err)
{
	if (!time_ranges_meet(block->times, pass_range(worker->queue->pass)))
		return true;
	if (!job_goes_on(err) || !block_reader_open(&worker->reader, block, err))
		return false;

	if (!block->is_joined)
		deliver_with_lookahead(worker);
	else
		for (struct raw_sample raw; block_reader_next(&worker->reader, &raw);)
			deliver(worker, &raw);
	return true;
}

/* Nearly every block needs the kernel's symbols, so no thread could get far without them. */
static void await_kernel(struct block_worker *worker)
{
	struct recording_reading *reading = worker->queue->reading;

	if (worker->index == 0)
		symbolizer_kernel(reading->symbolizer);
	while (!reading->symbolizer->kernel_once.is_done &&
	       recording_scan_ahead(reading->recording))
		;
}

/*
 * A short preview must be followed by an index. Of a pipe or a compressed file, that would copy all
 * the rest, so there the preview goes on for as long as the pass wants samples.
 */
static bool preview_streamed_blocks(struct block_worker *worker, struct error *err)
{
	struct block_queue *queue = worker->queue;
	struct block *block;

	while (!time_range_is_empty(pass_range(queue->pass)) &&
	       queue->next_block < PREVIEW_BLOCKS) {
		if (!recording_take_block(queue->reading->recording, &block, err))
			return false;
		if (!block)
			break;
		queue->next_block += !block->bytes && !block->is_spilled;
		if (!read_block(worker, block, err))
			return false;
	}
	return true;
}

static bool read_streamed_blocks(struct block_worker *worker, struct error *err)
{
	struct recording *recording = worker->queue->reading->recording;

	if (worker->queue->loads_kernel)
		await_kernel(worker);
	if (worker->queue->pass->is_preview)
		return preview_streamed_blocks(worker, err);
	for (struct block *block; recording_take_block(recording, &block, err);) {
		if (!block)
			return true;
		bool ok = read_block(worker, block, err);
		recording_give_back(recording, block);
		if (!ok)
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

static bool read_indexed_blocks(struct block_worker *worker, struct error *err)
{
	struct block_queue *queue = worker->queue;
	size_t turns = queue->pass->is_preview ? MIN(queue->block_count, (size_t)PREVIEW_BLOCKS) :
						 queue->block_count;

	for (size_t turn; (turn = queue->next_block++) < turns;) {
		const struct block *block = queue->blocks[position_in_index(queue, turn)];

		if (!read_block(worker, block, err))
			return false;
		progress_advance(queue->reading->progress, block->size);
	}
	return true;
}

static bool read_batch(struct block_worker *worker, struct time_batch *batch, struct error *err)
{
	struct block_queue *queue = worker->queue;
	struct raw_sample raw;
	size_t done = 0;

	while (done < batch->samples.count && time_batch_read(batch, done, &raw, err)) {
		deliver(worker, &raw);
		done++;
	}
	turn_begin(&queue->turns, batch->number);
	if (worker->resolver && queue->pass->flush)
		queue->pass->flush(worker->state);
	turn_end(&queue->turns);
	progress_advance(queue->reading->progress, time_batch_finish(batch));
	return done == batch->samples.count;
}

static bool read_in_time_order(struct block_worker *worker, struct error *err)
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
	struct block_worker worker = { queue, index,
				       .reader.header =
					       recording_header(queue->reading->recording) };
	bool ok;

	worker.reader.skips_scheduler = queue->pass->skips_scheduler;
	if (queue->pass->order == ORDER_BY_TIME)
		ok = read_in_time_order(&worker, err);
	else if (queue->blocks)
		ok = read_indexed_blocks(&worker, err);
	else
		ok = read_streamed_blocks(&worker, err);
	if (queue->pass->counts)
		queue->reading->malformed += worker.reader.malformed;
	resolver_destroy(worker.resolver);
	array_free(&worker.wait_frames);
	array_free(&worker.wait_addresses);
	block_reader_deinit(&worker.reader);
	return ok;
}

/* Whether to load its symbols ahead of need. simpleperf embeds those that were hit. */
static bool will_need_kernel(struct recording_reading *reading, unsigned workers)
{
	const struct header *header = recording_header(reading->recording);
	return workers > 1 && header->counts.saw_kernel_sample && !header->facts.by_simpleperf;
}

/* Scanning is for one thread, so a second one reads the kernel's symbols meanwhile. */
static bool index_or_load_kernel(void *context, unsigned index, struct error *err)
{
	struct block_queue *queue = context;

	if (index == 0)
		return recording_index(queue->reading->recording, queue->keep_last, err);
	symbolizer_kernel(queue->reading->symbolizer);
	return true;
}

bool recording_reading_index(struct recording_reading *reading, uint64_t keep_last,
			     unsigned workers, struct error *err)
{
	struct block_queue queue = { reading, .keep_last = keep_last };

	if (reading->symbolizer->options->stitches)
		queue.keep_last = UINT64_MAX;
	return workers_run(will_need_kernel(reading, workers) ? 2 : 1, index_or_load_kernel, &queue,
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
	struct block_queue queue = { reading, pass,
				     .loads_kernel = will_need_kernel(reading, pass->workers) };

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
	return ok;
}
