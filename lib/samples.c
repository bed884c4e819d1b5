/*
 * Selected samples as columns. Names, frames and stacks are numbered as the rows first use them, so
 * the numbers do not depend on thread timing.
 */
#include "base/interner.h"
#include "cli/commands.h"
#include "lib/handle.h"
#include "lib/sample_list.h"

struct perfsift_samples {
	struct perfsift_columns columns;
	struct arena arena;
	struct interner texts;
	string_list names;
	ARRAY(uint64_t) stack_starts;
	ARRAY(uint32_t) stack_frames;
	ARRAY(const struct perfsift_frame *) frames;

	size_t next_row;
	struct perfsift_sample current;
	ARRAY(const struct perfsift_frame *) current_frames;
};

struct renumbering {
	struct perfsift_samples *samples;
	const struct frame_table *table;
	uint32_t *plus_one_by_frame; /* among the names for a label, and else among the frames */
	ARRAY(uint32_t) plus_one_by_stack;
};

static uint32_t name_number(struct renumbering *numbers, uint32_t label)
{
	struct perfsift_samples *samples = numbers->samples;
	uint32_t *plus_one = &numbers->plus_one_by_frame[label];

	if (!*plus_one) {
		array_push(&samples->names,
			   interner_keep(&samples->texts, frame_table_name(numbers->table, label)));
		*plus_one = (uint32_t)samples->names.count;
	}
	return *plus_one - 1;
}

static const struct perfsift_frame *copy_frame(struct perfsift_samples *samples,
					       const struct frame *frame)
{
	const struct frame_key *key = &frame->key;
	struct perfsift_frame copy = {
		.function = interner_keep(&samples->texts, key->raw ? frame->shown : NULL),
		.binary = interner_keep(&samples->texts, key->binary),
		.file = interner_keep(&samples->texts, key->file),
		.line = key->line,
		.is_inlined = (key->flags & FRAME_INLINED) != 0,
		.is_kernel = (key->flags & FRAME_KERNEL) != 0,
	};

	return arena_copy(&samples->arena, &copy, sizeof(copy));
}

static uint32_t frame_number(struct renumbering *numbers, uint32_t id)
{
	struct perfsift_samples *samples = numbers->samples;
	uint32_t *plus_one = &numbers->plus_one_by_frame[id];

	if (!*plus_one) {
		array_push(&samples->frames,
			   copy_frame(samples, frame_table_get(numbers->table, id)));
		*plus_one = (uint32_t)samples->frames.count;
	}
	return *plus_one - 1;
}

static uint32_t stack_number(struct renumbering *numbers, const struct stack *stack)
{
	struct perfsift_samples *samples = numbers->samples;

	array_extend(&numbers->plus_one_by_stack, (size_t)stack->id + 1);

	uint32_t *plus_one = &numbers->plus_one_by_stack.items[stack->id];
	if (!*plus_one) {
		for (size_t level = stack->depth; level--;)
			array_push(&samples->stack_frames,
				   frame_number(numbers, stack_frame(stack, level)));
		*plus_one = (uint32_t)samples->stack_starts.count;
		array_push(&samples->stack_starts, samples->stack_frames.count);
	}
	return *plus_one - 1;
}

/* Allocates a column, and gives each row the value of an expression in `sample`. */
#define FILL_COLUMN(type, column, value)                                                \
	do {                                                                            \
		typeof(type) *cell =                                                    \
			arena_alloc(&samples->arena, (rows->count + 1) * sizeof(type)); \
		samples->columns.column = cell;                                         \
		array_for_each (sample, rows)                                           \
			*cell++ = (value);                                              \
	} while (0)

static void fill_columns(struct renumbering *numbers, const listed_samples *rows)
{
	struct perfsift_samples *samples = numbers->samples;

	samples->columns.rows = rows->count;
	FILL_COLUMN(uint64_t, time, sample->time);
	FILL_COLUMN(uint64_t, weight, sample->weight);
	FILL_COLUMN(uint64_t, count, sample->count);
	FILL_COLUMN(int32_t, pid, sample->pid);
	FILL_COLUMN(int32_t, tid, sample->tid);
	FILL_COLUMN(int32_t, cpu, sample->cpu);
	FILL_COLUMN(uint8_t, is_wait, sample->is_wait);
	FILL_COLUMN(uint8_t, is_broken, sample->is_broken);
	FILL_COLUMN(uint32_t, event, name_number(numbers, sample->event));
	FILL_COLUMN(uint32_t, thread, name_number(numbers, sample->thread));
	FILL_COLUMN(uint32_t, process, name_number(numbers, sample->process));
	FILL_COLUMN(uint32_t, stack, stack_number(numbers, sample->stack));
}

static struct perfsift_samples *make_samples(const struct sample_list *list)
{
	const struct frame_table *table = list->report.query.frames;
	struct perfsift_samples *samples = mem_zeroed(1, sizeof(*samples));
	struct perfsift_columns *columns = &samples->columns;
	AUTO_FREE uint32_t *by_frame = mem_zeroed(frame_table_count(table), sizeof(*by_frame));
	struct renumbering numbers = { .samples = samples,
				       .table = table,
				       .plus_one_by_frame = by_frame };

	array_push(&samples->stack_starts, 0);
	fill_columns(&numbers, &list->samples);
	array_free(&numbers.plus_one_by_stack);
	columns->name_count = samples->names.count;
	columns->names = samples->names.items;
	columns->stack_count = samples->stack_starts.count - 1;
	columns->stack_starts = samples->stack_starts.items;
	columns->stack_frames = samples->stack_frames.items;
	columns->frame_count = samples->frames.count;
	columns->frames = samples->frames.items;
	return samples;
}

struct select_call {
	struct perfsift_profile *handle;
	const char *const *arguments;
	struct perfsift_samples **samples;
};

static bool select_samples(void *state, unsigned worker, struct error *err)
{
	const struct select_call *call = state;
	struct question *question =
		handle_question(call->handle, &samples_command, call->arguments, err);

	(void)worker;
	if (!question)
		return false;

	struct sample_list *list = sample_list_create();
	bool ok = (!question->invocation.request.output_path ||
		   error_set(err, ERROR_USAGE, "selected samples go to no --output")) &&
		  handle_answer(call->handle, question, &list->report, NULL, err);

	if (ok)
		*call->samples = make_samples(list);
	handle_keep_warnings(call->handle, &list->report.query.result.warnings);
	report_destroy(&list->report);
	question_release(question);
	return ok;
}

enum perfsift_status perfsift_select(struct perfsift_profile *profile, const char *const *arguments,
				     struct perfsift_samples **samples)
{
	struct select_call call = { .handle = profile, .arguments = arguments, .samples = samples };

	*samples = NULL;
	return handle_call(profile, select_samples, &call);
}

const struct perfsift_sample *perfsift_samples_next(struct perfsift_samples *samples)
{
	const struct perfsift_columns *columns = &samples->columns;

	if (samples->next_row == columns->rows)
		return NULL;

	size_t row = samples->next_row++;
	const uint64_t *bounds = &columns->stack_starts[columns->stack[row]];

	samples->current_frames.count = 0;
	for (uint64_t at = bounds[0]; at < bounds[1]; at++)
		array_push(&samples->current_frames, columns->frames[columns->stack_frames[at]]);
	samples->current = (struct perfsift_sample){
		.time = columns->time[row],
		.weight = columns->weight[row],
		.count = columns->count[row],
		.pid = columns->pid[row],
		.tid = columns->tid[row],
		.cpu = columns->cpu[row],
		.is_wait = columns->is_wait[row],
		.is_broken = columns->is_broken[row],
		.event = columns->names[columns->event[row]],
		.thread = columns->names[columns->thread[row]],
		.process = columns->names[columns->process[row]],
		.depth = samples->current_frames.count,
		.frames = samples->current_frames.items,
	};
	return &samples->current;
}

const struct perfsift_columns *perfsift_samples_columns(const struct perfsift_samples *samples)
{
	return &samples->columns;
}

void perfsift_samples_free(struct perfsift_samples *samples)
{
	if (!samples)
		return;
	arena_deinit(&samples->arena);
	interner_deinit(&samples->texts);
	array_free(&samples->names);
	array_free(&samples->stack_starts);
	array_free(&samples->stack_frames);
	array_free(&samples->frames);
	array_free(&samples->current_frames);
	free(samples);
}
