#include "profile/sources/loaded/sample_columns.h"

#include <string.h>

enum { RECENT_TASKS = 256 };

struct column_loader {
	struct pass pass;
	struct stack_table *table;
	struct column_writer *writers;
};

struct column_writer {
	_Alignas(64) struct stack_writer *stacks;
	ARRAY(struct column_chunk *) chunks;
	uint16_t recent_tasks[RECENT_TASKS]; /* by tid; a guess at its place in the last chunk */
};

static void *begin(struct pass *pass, unsigned worker)
{
	struct column_loader *loader = CONTAINER_OF(pass, struct column_loader, pass);

	loader->writers[worker].stacks = stack_writer_create(loader->table);
	return &loader->writers[worker];
}

static bool wants(void *state, const struct sample *sample)
{
	(void)state;
	(void)sample;
	return true;
}

static struct column_chunk *chunk_with_room(struct column_writer *writer)
{
	if (!writer->chunks.count || (*array_last(&writer->chunks))->count == CHUNK_ROWS) {
		array_push(&writer->chunks, mem_zeroed(1, sizeof(struct column_chunk)));
		(*array_last(&writer->chunks))->times = TIME_RANGE_EMPTY;
	}
	return *array_last(&writer->chunks);
}

static uint16_t task_in(struct column_chunk *chunk, struct column_writer *writer,
			const struct sample *sample)
{
	const struct column_task task = { .pid = sample->pid,
					  .tid = sample->tid,
					  .process_generation = sample->process_generation,
					  .thread_generation = sample->thread_generation,
					  .thread = sample->thread,
					  .process = sample->process };
	uint16_t *place = &writer->recent_tasks[(uint32_t)sample->tid % RECENT_TASKS];

	if (*place >= chunk->tasks.count ||
	    memcmp(&chunk->tasks.items[*place], &task, sizeof(task)) != 0) {
		*place = (uint16_t)chunk->tasks.count;
		array_push(&chunk->tasks, task);
	}
	return *place;
}

static void take(void *state, const struct sample *sample)
{
	struct column_writer *writer = state;
	struct column_chunk *chunk = chunk_with_room(writer);
	const struct stack *stack = stack_writer_intern(writer->stacks, sample->frames,
							sample->depth, 0, (struct cost){ 0 });
	size_t row = chunk->count++;

	chunk->time[row] = sample->time;
	chunk->ordinal[row] = sample->ordinal;
	chunk->weight[row] = sample->cost.weight;
	chunk->stack[row] = stack->id;
	chunk->cpu[row] = sample->cpu;
	chunk->kind[row] = (struct sample_kind){ .event = sample->event,
						 .truncation = sample->truncation,
						 .has_inlined = !sample->lacks_inlined,
						 .is_wait = sample->wait != NULL };
	chunk->task[row] = task_in(chunk, writer, sample);
	time_range_include(&chunk->times, sample->time);
	if (!sample->wait)
		return;
	if (!chunk->waits)
		chunk->waits = mem_zeroed(CHUNK_ROWS, sizeof(*chunk->waits));
	chunk->waits[row] = *sample->wait;
	time_range_join(&chunk->times, wait_extent(sample->time, sample->wait->length));
}

static int compare_chunks(const void *left, const void *right)
{
	const struct column_chunk *const *a = left, *const *b = right;

	return COMPARE((*a)->times.to, (*b)->times.to);
}

static void list_stacks(struct sample_columns *columns)
{
	stack_rows rows = stack_table_take_rows(columns->table);

	array_extend(&columns->stacks, rows.count);
	array_for_each (row, &rows)
		columns->stacks.items[row->stack->id] = row->stack;
	array_free(&rows);
}

/* False if the row does not fit into its stack's total. */
static bool add_to_total(struct sample_columns *columns, const struct column_chunk *chunk,
			 size_t row)
{
	struct stack_sum *total = &columns->totals[chunk->stack[row]];
	struct sample_kind *kind = &columns->kinds[chunk->stack[row]];

	if (chunk->kind[row].is_wait || chunk->weight[row] > UINT32_MAX ||
	    total->samples == UINT32_MAX ||
	    (total->samples && memcmp(kind, &chunk->kind[row], sizeof(*kind)) != 0))
		return false;
	*kind = chunk->kind[row];
	stack_sum_add(total, chunk->weight[row]);
	return true;
}

static void sum_by_stack(struct sample_columns *columns)
{
	columns->totals = mem_zeroed(columns->stacks.count, sizeof(*columns->totals));
	columns->kinds = mem_zeroed(columns->stacks.count, sizeof(*columns->kinds));
	for (size_t i = 0; i < columns->chunks.count; i++) {
		struct column_chunk *chunk = columns->chunks.items[i];

		for (size_t row = 0; row < chunk->count; row++) {
			chunk->is_single[row] = !add_to_total(columns, chunk, row);
			chunk->has_singles |= chunk->is_single[row];
			columns->has_several_events |=
				chunk->kind[row].event != columns->chunks.items[0]->kind[0].event;
		}
		columns->rows += chunk->count;
	}
}

struct sample_columns *sample_columns_load(struct profile *recording, unsigned workers,
					   struct error *err)
{
	struct sample_columns *columns = mem_zeroed(1, sizeof(*columns));
	AUTO_FREE struct column_writer *writers = mem_table(workers * sizeof(*writers));
	struct column_loader loader = {
		.pass = { .workers = workers,
			  .to = UINT64_MAX,
			  .counts = true,
			  .begin = begin,
			  .wants = wants,
			  .take = take },
		.table = columns->table = stack_table_create(),
		.writers = writers,
	};
	bool ok = recording->ops->read(recording, &loader.pass, err);

	for (struct column_writer *writer = writers; writer < writers + workers; writer++) {
		stack_writer_destroy(writer->stacks);
		array_for_each (chunk, &writer->chunks)
			array_push(&columns->chunks, *chunk);
		array_free(&writer->chunks);
	}
	if (!ok) {
		sample_columns_destroy(columns);
		return NULL;
	}
	array_sort(&columns->chunks, compare_chunks);
	list_stacks(columns);
	sum_by_stack(columns);
	symbol_hits_save(&columns->hits, recording->symbolizer);
	return columns;
}

void sample_columns_destroy(struct sample_columns *columns)
{
	if (!columns)
		return;
	array_for_each (chunk, &columns->chunks) {
		array_free(&(*chunk)->tasks);
		free((*chunk)->waits);
		free(*chunk);
	}
	array_free(&columns->chunks);
	symbol_hits_deinit(&columns->hits);
	stack_table_destroy(columns->table);
	array_free(&columns->stacks);
	free(columns->totals);
	free(columns->kinds);
	free(columns);
}
