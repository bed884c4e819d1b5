#include "profile/sources/block_worker.h"

#include "base/job.h"
#include "ingest/scheduler_records.h"
#include "ingest/tracepoints.h"

void block_worker_init(struct block_worker *worker, struct recording_reading *reading,
		       struct pass *pass, struct code_tables *tables, unsigned index)
{
	*worker = (struct block_worker){
		.reading = reading,
		.pass = pass,
		.tables = tables,
		.index = index,
		.reader = { .header = recording_header(reading->recording),
			    .skips_scheduler = pass->skips_scheduler },
	};
}

void block_worker_deinit(struct block_worker *worker)
{
	if (worker->pass->counts)
		worker->reading->malformed += worker->reader.malformed;
	resolver_destroy(worker->resolver);
	array_free(&worker->wait_frames);
	array_free(&worker->wait_addresses);
	block_reader_deinit(&worker->reader);
}

__attribute__((noinline)) static void begin(struct block_worker *worker)
{
	struct recording_reading *reading = worker->reading;
	struct pass *pass = worker->pass;
	struct resolver_options options = {
		.tables = worker->tables,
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
			frame_table_mark(worker->reading->symbolizer->frames, NO_STACK_NAME);
		worker->no_stack = (struct resolved_stack){ .frames = &worker->no_stack_mark,
							    .depth = 1,
							    .truncation = TRUNCATION_UNKNOWN };
	}
	return &worker->no_stack;
}

__attribute__((noinline)) static void deliver_with_waker(struct block_worker *worker,
							 const struct raw_sample *raw)
{
	const struct pass *pass = worker->pass;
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

static inline const struct resolved_stack *stack_of(struct block_worker *worker,
						    const struct raw_sample *raw,
						    const struct sampled_thread *thread)
{
	const struct wait *wait = worker->sample.wait;

	return wait && wait->gaps & WAIT_LACKS_STACK ?
		       no_stack(worker) :
		       resolver_stack(worker->resolver, raw, thread);
}

static inline bool is_wanted(struct block_worker *worker, const struct raw_sample *raw)
{
	const struct pass *pass = worker->pass;

	if (raw->event == worker->wanted_event)
		return true;

	bool is_wanted = pass->wants(worker->state, &worker->sample);
	worker->wanted_event =
		is_wanted && pass->selection == SELECTS_BY_EVENT && !raw->event->is_wait ?
			raw->event :
			NULL;
	return is_wanted;
}

__attribute__((always_inline)) static inline void deliver(struct block_worker *worker,
							  const struct raw_sample *raw)
{
	const struct pass *pass = worker->pass;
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

void block_worker_deliver(struct block_worker *worker, const struct raw_sample *raw)
{
	deliver(worker, raw);
}

static inline bool next_sample(struct block_reader *reader, struct raw_sample *raw,
			       block_positions *in_kernel)
{
	bool has_more;

	while ((has_more = block_reader_next(reader, raw)) && in_kernel &&
	       raw->cpu_mode == PERF_RECORD_MISC_KERNEL)
		array_push(in_kernel, reader->last);
	return has_more;
}

/* Each sample is decoded while the one before has yet to be resolved. A wait cannot be held so. */
static void deliver_with_lookahead(struct block_worker *worker, block_positions *in_kernel)
{
	struct raw_sample pair[2];
	struct raw_sample *current = &pair[0], *next = &pair[1];

	for (bool has_more = next_sample(&worker->reader, current, in_kernel); has_more;) {
		struct raw_sample *done = current;

		has_more = next_sample(&worker->reader, next, in_kernel);
		if (has_more && worker->resolver)
			resolver_prefetch(worker->resolver, next);
		deliver(worker, current);
		current = next;
		next = done;
	}
}

bool block_worker_read(struct block_worker *worker, const struct block *block,
		       block_positions *in_kernel, struct error *err)
{
	if (!time_ranges_meet(block->times, pass_range(worker->pass)))
		return true;
	if (!job_goes_on(err) || !block_reader_open(&worker->reader, block, err))
		return false;

	if (!block->is_joined)
		deliver_with_lookahead(worker, in_kernel);
	else
		for (struct raw_sample raw; next_sample(&worker->reader, &raw, in_kernel);)
			block_worker_deliver(worker, &raw);
	return true;
}

bool block_worker_read_at(struct block_worker *worker, const struct block *block,
			  const block_positions *positions, struct error *err)
{

	struct block_reader *reader = &worker->reader;
	struct raw_sample raw;

	if (!positions->count || !time_ranges_meet(block->times, pass_range(worker->pass)))
		return true;
	if (!job_goes_on(err) || !block_reader_open(reader, block, err))
		return false;
	array_for_each (position, positions) {

		if (!block_reader_read_at(reader, *position, &raw, err))
			return false;
		block_worker_deliver(worker, &raw);
	}
	return true;
}
