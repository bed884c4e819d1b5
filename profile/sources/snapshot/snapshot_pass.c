#include "profile/sources/snapshot/snapshot_pass.h"

#include "base/heap.h"
#include "base/job.h"
#include "base/workers.h"
#include "ingest/events.h"
#include "profile/sources/named.h"
#include "profile/sources/snapshot/chunk.h"
#include "profile/sources/snapshot/format_1_stacks.h"
#include "profile/sources/snapshot/stack_sums.h"
#include "profile/sources/snapshot/summary.h"

enum { STACKS_PER_TURN = 8192, PREFETCH_AHEAD = 4 };

struct chunk_queue {
	struct snapshot_reading *reading;
	struct pass *pass;
	_Atomic size_t next_chunk;

	/* For a pass that takes totals. */
	bool takes_totals;
	struct stack_sums sums[SUMMING_WORKERS_MAX];
	_Atomic size_t sums_count;
	struct sample_sink sinks[SUMMING_WORKERS_MAX]; /* by worker */
	_Atomic size_t next_stack;
};

struct chunk_worker {
	struct snapshot_reading *reading;
	struct sample_sink sink;
	frame_list frames;
	frame_list waker_frames;
	struct format_1_judge judge;
	struct stack_sums *sums; /* NULL unless the pass takes totals */
	bool sums_all;		 /* so that the time and thread of a sample do not matter */
};

struct open_chunk {
	const struct section *section;
	struct buffer contents;
	struct chunk_reader reader;
	uint64_t details[EVENT_FIELDS_LIMIT]; /* of the reader's sample */
};

static void note_damage(struct snapshot_reading *reading, const struct section *section)
{
	uint64_t first = reading->first_damaged;

	while (section->offset < first &&
	       !atomic_compare_exchange_weak(&reading->first_damaged, &first, section->offset))
		;
}

/* A chunk that is damaged, or outside the pass, has no samples. */
static bool open_chunk(struct chunk_worker *worker, struct open_chunk *chunk, struct error *err)
{
	chunk->reader = (struct chunk_reader){ 0 };
	if (worker->reading->profile->has_times && !worker->reading->has_waits_of_format_1 &&
	    !time_ranges_meet(chunk->section->times, pass_range(worker->sink.pass)))
		return true;
	if (!job_goes_on(err) ||
	    !section_read(worker->reading->fd, chunk->section, &chunk->contents, err)) {
		chunk->reader.failed = true;
		return err->kind == ERROR_CORRUPT;
	}
	chunk_reader_init(&chunk->reader, &chunk->contents);
	if (worker->sums_all) {
		chunk_reader_skip(&chunk->reader, FIELD_TIME);
		chunk_reader_skip(&chunk->reader, FIELD_ORDINAL);
		chunk_reader_skip(&chunk->reader, FIELD_THREAD);
		chunk_reader_skip(&chunk->reader, FIELD_CPU_PLUS_ONE);
		chunk->reader.sample.fields[FIELD_TIME] = chunk->section->times.from;
	}
	return true;
}

static inline bool is_sound(const struct snapshot_reading *reading, const struct open_chunk *chunk)
{
	const uint64_t *fields = chunk->reader.sample.fields;

	return time_range_holds(chunk->section->times, fields[FIELD_TIME]) &&
	       fields[FIELD_SAMPLES] && fields[FIELD_THREAD] < reading->names.threads.count &&
	       fields[FIELD_EVENT] < reading->profile->events.count &&
	       fields[FIELD_TRUNCATION] < TRUNCATION_COUNT &&
	       fields[FIELD_TIME_BLOCK] < TIME_BLOCKS &&
	       fields[FIELD_STACK] < branch_stacks_count(&reading->names.stacks);
}

static inline bool read_details(const struct snapshot_reading *reading, struct open_chunk *chunk)
{
	const uint64_t *fields = chunk->reader.sample.fields;
	const struct profile_event *event = &reading->profile->events.items[fields[FIELD_EVENT]];
	const uint64_t *details = chunk->details;
	size_t count = summary_detail_count(event);

	if (count && !chunk_reader_details(&chunk->reader, chunk->details, count))
		return false;
	return !event->is_wait ||
	       (details[DETAIL_STATE] < WAIT_STATE_COUNT &&
		details[DETAIL_AFTER_WAKEUP] <= fields[FIELD_WEIGHT] &&
		details[DETAIL_WAKER_THREAD_PLUS_ONE] <= reading->names.threads.count &&
		details[DETAIL_WAKER_CONTEXT] <= WAKEUP_IN_INTERRUPT &&
		details[DETAIL_WAKER_STACK] < branch_stacks_count(&reading->names.stacks));
}

static inline bool advance(struct chunk_worker *worker, struct open_chunk *chunk)
{
	bool has_next = chunk_reader_next(&chunk->reader);

	if (has_next && is_sound(worker->reading, chunk) && read_details(worker->reading, chunk))
		return true;
	if (has_next || chunk->reader.failed)
		note_damage(worker->reading, chunk->section);
	return false;
}

static void unfold_stack(const struct snapshot_reading *reading, uint64_t id, frame_list *frames)
{
	names_unfold(&reading->names, id, reading->profile->frames, frames);
}

static void make_wait(const struct snapshot_reading *reading, const uint64_t *details,
		      struct sample *sample, struct wait *wait)
{
	const struct profile *profile = reading->profile;

	*wait = (struct wait){
		.length = sample->cost.weight,
		.after_wakeup = details[DETAIL_AFTER_WAKEUP],
		.longest = details[DETAIL_LONGEST],
		.state = (enum wait_state)details[DETAIL_STATE],
		.gaps = (uint8_t)details[DETAIL_GAPS],
		.is_total = !profile->has_times || sample->time >= TIME_MADE_UP,
	};
	sample->wait = wait;
	if (reading->has_waits_of_format_1 && !wait->is_total &&
	    !profile->events.items[sample->event].is_derived)
		sample->time = saturating_sub(sample->time, wait->length);
}

static struct waker unfold_waker(struct chunk_worker *worker, const uint64_t *details)
{
	const struct snapshot_names *names = &worker->reading->names;

	unfold_stack(worker->reading, details[DETAIL_WAKER_STACK], &worker->waker_frames);
	return (struct waker){
		.thread = names->threads.items[details[DETAIL_WAKER_THREAD_PLUS_ONE] - 1].name,
		.context = (enum wakeup_context)details[DETAIL_WAKER_CONTEXT],
		.frames = worker->waker_frames.items,
		.depth = worker->waker_frames.count,
	};
}

static void deliver(struct chunk_worker *worker, const struct open_chunk *chunk)
{
	const uint64_t *fields = chunk->reader.sample.fields;
	const struct named_thread *thread =
		&worker->reading->names.threads.items[fields[FIELD_THREAD]];
	__uint128_t spread =
		(__uint128_t)fields[FIELD_SPREAD_HIGH] << 64 | fields[FIELD_SPREAD_LOW];
	struct sample sample = {
		.time = worker->reading->profile->has_times ? fields[FIELD_TIME] : 0,
		.ordinal = fields[FIELD_ORDINAL],
		.cost = { fields[FIELD_SAMPLES], fields[FIELD_WEIGHT] },
		.pid = thread->pid,
		.tid = thread->tid,
		.cpu = (int32_t)(fields[FIELD_CPU_PLUS_ONE] - 1),
		.event = (uint32_t)fields[FIELD_EVENT],
		.thread = thread->name,
		.process = thread->process,
		.process_generation = thread->process_generation,
		.thread_generation = thread->thread_generation,
		.time_block = (uint8_t)fields[FIELD_TIME_BLOCK],
		.spread = &spread,
		.fields = chunk->details,
		.lacks_inlined = !worker->reading->names.has_inlined,
		.truncation = (enum truncation)fields[FIELD_TRUNCATION],
	};
	struct wait wait;
	struct waker waker;

	if (worker->reading->profile->events.items[sample.event].is_wait)
		make_wait(worker->reading, chunk->details, &sample, &wait);
	if (!sink_wants(&worker->sink, &sample) ||
	    (worker->sums && !sample.wait && stack_sums_add(worker->sums, &chunk->reader.sample)))
		return;
	unfold_stack(worker->reading, fields[FIELD_STACK], &worker->frames);
	sample.frames = worker->frames.items;
	sample.depth = worker->frames.count;
	if (worker->reading->version == 1 && !sample.truncation)
		sample.truncation = format_1_judge_stack(&worker->judge, &sample);
	if (sample.wait && worker->sink.pass->needs_wakers &&
	    chunk->details[DETAIL_WAKER_THREAD_PLUS_ONE]) {
		waker = unfold_waker(worker, chunk->details);
		sample.waker = &waker;
	}
	sink_deliver(&worker->sink, &sample);
}

static bool read_in_any_order(struct chunk_worker *worker, struct chunk_queue *shared,
			      struct error *err)
{
	size_t count = worker->reading->chunks.count;
	struct open_chunk chunk = { 0 };
	bool ok = true;

	for (size_t turn; ok && (turn = shared->next_chunk++) < count;) {
		bool backwards = shared->pass->order == ORDER_NEWEST_FIRST;

		chunk.section = &worker->reading->chunks.items[backwards ? count - 1 - turn : turn];
		ok = open_chunk(worker, &chunk, err);

		struct cursor coming = chunk.reader.columns[FIELD_STACK];
		for (int i = 0; worker->sums && i < PREFETCH_AHEAD; i++)
			stack_sums_prefetch(worker->sums, &coming);
		while (ok && advance(worker, &chunk)) {
			if (worker->sums)
				stack_sums_prefetch(worker->sums, &coming);
			if (!worker->sums_all ||
			    !stack_sums_add(worker->sums, &chunk.reader.sample))
				deliver(worker, &chunk);
		}
	}
	buffer_deinit(&chunk.contents);
	return ok;
}

static void close_chunk(struct open_chunk *chunk)
{
	buffer_deinit(&chunk->contents);
	free(chunk);
}

static void queue_or_close(struct chunk_worker *worker, struct heap *queue,
			   struct open_chunk *chunk)
{
	if (advance(worker, chunk))
		heap_push(queue, (struct heap_entry){ chunk->reader.sample.fields[FIELD_TIME],
						      chunk->section->offset, chunk });
	else
		close_chunk(chunk);
}

static void deliver_until(struct chunk_worker *worker, struct heap *queue, uint64_t time)
{
	for (struct heap_entry first; heap_pop(queue, time, &first);) {
		struct open_chunk *chunk = first.item;

		deliver(worker, chunk);
		queue_or_close(worker, queue, chunk);
	}
}

/* The samples of two chunks seldom overlap, so mostly one is open. */
static bool read_in_time_order(struct chunk_worker *worker, struct error *err)
{
	struct heap queue = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < worker->reading->chunks.count; i++) {
		struct open_chunk *chunk = mem_zeroed(1, sizeof(*chunk));

		chunk->section = &worker->reading->chunks.items[i];
		deliver_until(worker, &queue, chunk->section->times.from);
		ok = open_chunk(worker, chunk, err);
		queue_or_close(worker, &queue, chunk);
	}
	deliver_until(worker, &queue, UINT64_MAX);
	heap_deinit(&queue);
	return ok;
}

static bool has_waits(const struct profile *profile)
{
	array_for_each (event, &profile->events)
		if (event->is_wait)
			return true;
	return false;
}

static bool work(void *context, unsigned index, struct error *err)
{
	struct chunk_queue *shared = context;
	const struct profile *profile = shared->reading->profile;
	struct chunk_worker worker = { .reading = shared->reading,
				       .sink = { .pass = shared->pass, .worker = index } };

	if (shared->takes_totals) {
		worker.sums = &shared->sums[shared->sums_count++];
		worker.sums_all =
			shared->pass->selection == SELECTS_BY_EVENT && !has_waits(profile);
		stack_sums_init(worker.sums, &shared->reading->names);
	}
	format_1_judge_init(&worker.judge, profile);

	bool ok = shared->pass->order == ORDER_BY_TIME ? read_in_time_order(&worker, err) :
							 read_in_any_order(&worker, shared, err);
	if (shared->takes_totals)
		shared->sinks[index] = worker.sink;
	array_free(&worker.frames);
	format_1_judge_deinit(&worker.judge);
	array_free(&worker.waker_frames);
	return ok;
}

static bool deliver_totals(void *context, unsigned index, struct error *err)
{
	struct chunk_queue *shared = context;
	const struct snapshot_reading *reading = shared->reading;
	size_t count = branch_stacks_count(&reading->names.stacks);
	struct sample_sink sink = shared->sinks[index];

	sink.pass = shared->pass;
	sink.worker = index;
	for (size_t at; (at = atomic_fetch_add(&shared->next_stack, STACKS_PER_TURN)) < count;)
		stack_sums_deliver(shared->sums, shared->sums_count, reading->profile,
				   &reading->names, at, MIN(at + STACKS_PER_TURN, count), &sink);
	return job_goes_on(err);
}

bool snapshot_reading_run(struct snapshot_reading *reading, struct pass *pass, struct error *err)
{
	struct chunk_queue shared = { .reading = reading, .pass = pass };
	size_t most = pass->order == ORDER_BY_TIME ? 1 : reading->chunks.count;

	/* Format 1 has a stack for every call, and how a stack ends may depend on its thread. */
	shared.takes_totals = pass->take_total && !pass->needs_fields && reading->version > 1;
	if (shared.takes_totals)
		most = MIN(most, (size_t)SUMMING_WORKERS_MAX);

	unsigned workers = (unsigned)MIN(pass->workers, most);
	bool ok = !reading->chunks.count ||
		  (workers_run(workers, work, &shared, err) &&
		   (!shared.takes_totals || workers_run(workers, deliver_totals, &shared, err)));
	for (size_t i = 0; i < shared.sums_count; i++)
		stack_sums_deinit(&shared.sums[i]);
	return ok;
}
