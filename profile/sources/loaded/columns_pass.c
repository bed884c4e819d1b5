#include "profile/sources/loaded/columns_pass.h"

#include "base/job.h"
#include "base/prefetch.h"
#include "base/workers.h"

enum {
	PREVIEW_CHUNKS = 16,
	STACKS_PER_TURN = 8192,
	STACKS_AHEAD = 8,
};

struct columns_pass {
	const struct sample_columns *columns;
	struct pass *pass;
	bool takes_all_totals; /* as they were loaded, so that no row has to be summed */
	_Atomic size_t next_chunk;
	_Atomic size_t next_stack;
	struct used_frames *use; /* NULL if the pass takes every row, or does not count */
};

struct columns_worker {
	struct columns_pass *shared;
	void *state;
	frame_list frames;
	struct stack_sum *totals; /* by stack, of the rows that were wanted; or NULL */
	uint64_t samples;
	uint64_t unmapped_samples;
};

static void give_stack(struct columns_worker *worker, struct sample *sample, uint32_t stack,
		       struct sample_kind kind)
{
	stack_unfold(worker->shared->columns->stacks.items[stack], &worker->frames);
	sample->frames = worker->frames.items;
	sample->depth = worker->frames.count;
	sample->lacks_inlined = !kind.has_inlined;
	sample->truncation = (enum truncation)kind.truncation;
}

static void note_use(struct columns_worker *worker, const struct sample *sample)
{
	struct used_frames *use = worker->shared->use;

	if (!use)
		return;
	used_frames_mark(use, sample->frames, sample->depth);
	worker->samples += sample->cost.samples;
	if (sample->frames[0] == use->unmapped_frame)
		worker->unmapped_samples += sample->cost.samples;
}

/* Fills in all of the sample but its stack. */
static bool wants_row(struct columns_worker *worker, const struct column_chunk *chunk, size_t row,
		      struct sample *sample)
{
	const struct pass *pass = worker->shared->pass;
	const struct column_task *task = &chunk->tasks.items[chunk->task[row]];

	sample->time = chunk->time[row];
	sample->ordinal = chunk->ordinal[row];
	sample->cost.weight = chunk->weight[row];
	sample->pid = task->pid;
	sample->tid = task->tid;
	sample->cpu = chunk->cpu[row];
	sample->process_generation = task->process_generation;
	sample->thread_generation = task->thread_generation;
	sample->event = chunk->kind[row].event;
	sample->thread = task->thread;
	sample->process = task->process;
	sample->wait = chunk->kind[row].is_wait ? &chunk->waits[row] : NULL;
	return pass->wants(worker->state, sample);
}

static void read_row(struct columns_worker *worker, const struct column_chunk *chunk, size_t row,
		     struct sample *sample)
{
	if (!wants_row(worker, chunk, row, sample))
		return;
	if (worker->totals && !chunk->is_single[row]) {
		stack_sum_add(&worker->totals[chunk->stack[row]], chunk->weight[row]);
		return;
	}
	give_stack(worker, sample, chunk->stack[row], chunk->kind[row]);
	note_use(worker, sample);
	worker->shared->pass->take(worker->state, sample);
}

/* Sums all rows but the singles, and asks once for each thread and event. */
static void sum_by_thread(struct columns_worker *worker, const struct column_chunk *chunk,
			  struct sample *sample)
{
	struct {
		uint32_t event_plus_one : 31;
		uint32_t is_wanted : 1;
	} verdicts[CHUNK_ROWS] = { 0 }; /* by task */
	struct time_range range = pass_range(worker->shared->pass);

	for (size_t row = 0; row < chunk->count; row++) {
		typeof(*verdicts) *verdict = &verdicts[chunk->task[row]];

		if (chunk->is_single[row] || !time_range_holds(range, chunk->time[row]))
			continue;
		if (verdict->event_plus_one != chunk->kind[row].event + 1) {
			verdict->event_plus_one = chunk->kind[row].event + 1;
			verdict->is_wanted = wants_row(worker, chunk, row, sample);
		}
		if (verdict->is_wanted)
			stack_sum_add(&worker->totals[chunk->stack[row]], chunk->weight[row]);
	}
}

static void read_chunk(struct columns_worker *worker, const struct column_chunk *chunk)
{
	const struct pass *pass = worker->shared->pass;
	bool only_singles = pass->take_total && pass->selection != SELECTS_BY_ANYTHING;
	struct sample sample = { .cost.samples = 1 };

	if (!time_ranges_meet(chunk->times, pass_range(pass)))
		return;
	if (only_singles && worker->totals)
		sum_by_thread(worker, chunk, &sample);
	if (only_singles && !chunk->has_singles)
		return;
	for (size_t row = 0; row < chunk->count; row++)
		if (!only_singles || chunk->is_single[row])
			read_row(worker, chunk, row, &sample);
}

static bool read_chunks(struct columns_worker *worker, struct error *err)
{
	struct columns_pass *shared = worker->shared;
	const struct pass *pass = shared->pass;
	size_t count = shared->columns->chunks.count;
	size_t step = pass->is_preview ? count / PREVIEW_CHUNKS + 1 : 1;

	for (size_t at; (at = atomic_fetch_add(&shared->next_chunk, step)) < count;) {
		if (!job_goes_on(err))
			return false;
		read_chunk(worker,
			   shared->columns->chunks
				   .items[pass->order == ORDER_NEWEST_FIRST ? count - 1 - at : at]);
	}
	return true;
}

static void deliver_totals(struct columns_worker *worker, const struct stack_sum *totals,
			   size_t first, size_t end)
{
	const struct sample_columns *columns = worker->shared->columns;
	const struct pass *pass = worker->shared->pass;
	struct sample sample = { 0 };

	for (size_t id = first; id < end; id++) {
		if (id + STACKS_AHEAD < end && totals[id + STACKS_AHEAD].samples)
			prefetch(columns->stacks.items[id + STACKS_AHEAD]);
		if (!totals[id].samples)
			continue;
		sample.event = columns->kinds[id].event;
		sample.cost =
			(struct cost){ .samples = totals[id].samples, .weight = totals[id].weight };
		give_stack(worker, &sample, (uint32_t)id, columns->kinds[id]);
		if (pass->take_total(worker->state, &sample, totals[id].heaviest))
			note_use(worker, &sample);
	}
}

static bool work(void *context, unsigned index, struct error *err)
{
	struct columns_pass *shared = context;
	const struct sample_columns *columns = shared->columns;
	size_t stacks = columns->stacks.count;
	struct columns_worker worker = { .shared = shared,
					 .state = shared->pass->begin(shared->pass, index) };

	if (shared->pass->take_total && !shared->takes_all_totals)
		worker.totals = mem_table(stacks * sizeof(*worker.totals));

	bool ok = read_chunks(&worker, err);
	if (ok && worker.totals)
		deliver_totals(&worker, worker.totals, 0, stacks);
	for (size_t at; shared->takes_all_totals &&
			(at = atomic_fetch_add(&shared->next_stack, STACKS_PER_TURN)) < stacks;)
		deliver_totals(&worker, columns->totals, at, MIN(at + STACKS_PER_TURN, stacks));
	if (shared->use) {
		shared->use->samples += worker.samples;
		shared->use->unmapped_samples += worker.unmapped_samples;
	}
	array_free(&worker.frames);
	free(worker.totals);
	return ok;
}

bool columns_pass_run(const struct sample_columns *columns, struct profile *profile,
		      struct pass *pass, struct error *err)
{
	struct columns_pass shared = {
		.columns = columns,
		.pass = pass,
		.takes_all_totals = pass->take_total && pass->selection == SELECTS_BY_EVENT,
	};
	unsigned workers = pass->take_total && !shared.takes_all_totals ?
				   MIN(pass->workers, (unsigned)SUMMING_WORKERS_MAX) :
				   pass->workers;

	if (!columns->rows)
		return true;
	if (pass->counts && (pass->selection != SELECTS_BY_EVENT || columns->has_several_events))
		shared.use = used_frames_create(profile->frames);

	bool ok = workers_run(workers, work, &shared, err);
	if (pass->counts)
		symbol_hits_restore(&columns->hits, profile->symbolizer, shared.use);
	free(shared.use);
	return ok;
}
