#include "profile/sources/snapshot/snapshot_pass.h"

#include "base/heap.h"
#include "base/workers.h"
#include "profile/sources/named.h"
#include "profile/sources/snapshot/chunk.h"
#include "profile/sources/snapshot/format_1_stacks.h"

struct chunk_queue {
	struct snapshot_reading *reading;
	struct pass *pass;
	_Atomic size_t next_chunk;
};

struct chunk_worker {
	struct snapshot_reading *reading;
	struct sample_sink sink;
	ARRAY(uint32_t) frames;
	struct format_1_judge judge;
};

struct open_chunk {
	const struct section *section;
	struct buffer contents;
	struct chunk_reader reader;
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
	if (worker->reading->profile->has_times &&
	    !time_ranges_meet(chunk->section->times, pass_range(worker->sink.pass)))
		return true;
	if (!section_read(worker->reading->fd, chunk->section, &chunk->contents, err)) {
		chunk->reader.failed = true;
		return err->kind == ERROR_CORRUPT;
	}
	chunk_reader_init(&chunk->reader, &chunk->contents);
	return true;
}

static bool is_sound(const struct snapshot_reading *reading, const struct open_chunk *chunk)
{
	const uint64_t *fields = chunk->reader.sample.fields;

	return time_range_holds(chunk->section->times, fields[FIELD_TIME]) &&
	       fields[FIELD_SAMPLES] && fields[FIELD_THREAD] < reading->names.threads.count &&
	       fields[FIELD_EVENT] < reading->profile->events.count &&
	       fields[FIELD_TRUNCATION] < TRUNCATION_COUNT &&
	       fields[FIELD_TIME_BLOCK] < TIME_BLOCKS &&
	       fields[FIELD_STACK] < reading->names.nodes.count;
}

static bool advance(struct chunk_worker *worker, struct open_chunk *chunk)
{
	bool has_next = chunk_reader_next(&chunk->reader);

	if (has_next && is_sound(worker->reading, chunk))
		return true;
	if (has_next || chunk->reader.failed)
		note_damage(worker->reading, chunk->section);
	return false;
}

static void unfold_stack(struct chunk_worker *worker, uint32_t leaf, struct sample *sample)
{
	const struct named_node *nodes = worker->reading->names.nodes.items;
	size_t depth = 0;

	array_reserve(&worker->frames, nodes[leaf].depth + 1);
	for (uint32_t id = leaf; id; id = nodes[id].parent) {
		worker->frames.items[depth] = nodes[id].frame;
		depth += nodes[id].frame != FRAME_NONE;
	}
	if (!depth)
		worker->frames.items[depth++] =
			frame_table_add(worker->reading->profile->frames, (struct frame_key){ 0 });
	sample->frames = worker->frames.items;
	sample->depth = depth;
}

static void deliver(struct chunk_worker *worker, const uint64_t *fields)
{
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
		.truncation = (enum truncation)fields[FIELD_TRUNCATION],
	};

	if (!sink_wants(&worker->sink, &sample))
		return;
	unfold_stack(worker, (uint32_t)fields[FIELD_STACK], &sample);
	if (worker->reading->version == 1 && !sample.truncation)
		sample.truncation = format_1_judge_stack(&worker->judge, &sample);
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
		while (ok && advance(worker, &chunk))
			deliver(worker, chunk.reader.sample.fields);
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

		deliver(worker, chunk->reader.sample.fields);
		queue_or_close(worker, queue, chunk);
	}
}

/* Only chunks that format 1 merged overlap, so mostly one is open. */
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

static bool work(void *context, unsigned index, struct error *err)
{
	struct chunk_queue *shared = context;
	struct chunk_worker worker = { shared->reading, { shared->pass, index } };

	format_1_judge_init(&worker.judge, shared->reading->profile);
	bool ok = shared->pass->order == ORDER_BY_TIME ? read_in_time_order(&worker, err) :
							 read_in_any_order(&worker, shared, err);

	array_free(&worker.frames);
	format_1_judge_deinit(&worker.judge);
	return ok;
}

bool snapshot_reading_run(struct snapshot_reading *reading, struct pass *pass, struct error *err)
{
	struct chunk_queue shared = { reading, pass };
	size_t workers =
		pass->order == ORDER_BY_TIME ? 1 : MIN(pass->workers, reading->chunks.count);

	return !reading->chunks.count || workers_run((unsigned)workers, work, &shared, err);
}
