#include "reports/shared/stack_report.h"

#include "base/lock.h"
#include "base/str.h"
#include "reports/shared/name_warnings.h"

enum { RECENT_ORIGINS = 64 };

struct stack_part {
	struct stack_report *report;
	struct stack_writer *writer;
	timed_samples samples;
	bool lacks_first_words;
	struct {
		struct stack_origin origin;
		uint32_t group_plus_one;
	} recent[RECENT_ORIGINS]; /* by tid, which spares most samples a lock */
};

bool stack_grouping_read(const struct args *args, enum stack_grouping *grouping, struct error *err)
{
	static const char *const roots[] = { "thread", "process", "tid", "none", NULL };
	int choice = GROUP_BY_THREAD;
	bool ok = args_choice(args, "root-by", roots, &choice, err);

	*grouping = (enum stack_grouping)choice;
	return ok;
}

static void *begin(struct query *query)
{
	struct stack_part *part = mem_zeroed(1, sizeof(*part));

	part->report = REPORT_OF(struct stack_report, query);
	part->writer = stack_writer_create(part->report->table);
	return part;
}

static uint32_t find_origin(struct stack_report *self, const struct stack_origin *origin)
{
	LOCK_UNTIL_RETURN(&self->origins_lock);
	return interner_add(&self->origins, origin, sizeof(*origin));
}

static uint32_t group_by_origin(struct stack_part *part, const struct sample *sample)
{
	struct stack_origin origin = { sample->thread, sample->process, sample_process_id(sample),
				       sample_thread_id(sample), sample->wait != NULL };
	typeof(*part->recent) *recent = &part->recent[(uint32_t)sample->tid % RECENT_ORIGINS];

	if (!recent->group_plus_one || memcmp(&recent->origin, &origin, sizeof(origin)) != 0) {
		recent->origin = origin;
		recent->group_plus_one = find_origin(part->report, &origin) + 1;
	}
	return recent->group_plus_one - 1;
}

static uint32_t group_of(struct stack_part *part, const struct sample *sample)
{
	const struct stack_report *self = part->report;

	if (!sample_starts_with_its_thread(sample, self->report.query.frames))
		part->lacks_first_words = true;
	else if (!self->groups_first_words)
		return FRAME_NONE;
	switch (self->grouping) {
	case GROUP_BY_THREAD:
		return sample->thread;
	case GROUP_BY_PROCESS:
		return sample->process;
	case GROUP_BY_NONE:
		return FRAME_NONE;
	default:
		return group_by_origin(part, sample);
	}
}

/* By run and place in it. A wait follows the sample that it was made from. */
static uint64_t tie_break_of(const struct sample *sample)
{
	enum { ORDINAL_BITS = 43 };

	return (((uint64_t)sample->run << ORDINAL_BITS) + sample->ordinal) << 1 | !!sample->wait;
}

static void add(void *state, const struct sample *sample)
{
	struct stack_part *part = state;
	const struct stack_report *self = part->report;
	size_t depth = self->depth ? MIN(self->depth, sample->depth) : sample->depth;
	const uint32_t *frames =
		sample->frames + (self->keeps_leaf_end ? 0 : sample->depth - depth);
	uint32_t group = group_of(part, sample);

	if (!self->samples) {
		stack_writer_count(part->writer, frames, depth, group, sample->cost);
		return;
	}
	/* The sample has the origin. A row for each would grow with the threads that came and went.
	 */
	array_push(&part->samples, (struct timed_sample){
					   .time = sample->time,
					   .tie_break = tie_break_of(sample),
					   .weight = sample->cost.weight,
					   .stack = stack_writer_intern(part->writer, frames, depth,
									FRAME_NONE, sample->cost),
					   .origin = group,
				   });
	if (part->samples.count == SPOOL_RUN_LENGTH)
		sample_spool_add(self->samples, &part->samples);
}

static void merge(struct query *query, void *state)
{
	struct stack_report *self = REPORT_OF(struct stack_report, query);
	struct stack_part *part = state;

	if (self->samples)
		sample_spool_add(self->samples, &part->samples);
	array_free(&part->samples);
	self->lacks_first_words |= part->lacks_first_words;
	stack_writer_destroy(part->writer);
	free(part);
}

static void leave(struct query *query, struct profile_scan *scan)
{
	REPORT_OF(struct stack_report, query)->workers = scan->profile->context->workers;
}

void *stack_report_create(size_t size, const struct report_ops *ops)
{
	struct stack_report *self = report_create(size, ops,
						  (struct projection){ .needs_callers = true,
								       .begin = begin,
								       .add = add,
								       .merge = merge,
								       .leave = leave });

	self->table = stack_table_create();
	self->workers = 1;
	pthread_mutex_init(&self->origins_lock, NULL);
	return self;
}

static void number_tasks(struct stack_report *self)
{
	for (uint32_t i = 0; i < interner_count(&self->origins); i++) {
		task_numbers_add(&self->pids, stack_report_origin(self, i)->pid);
		task_numbers_add(&self->tids, stack_report_origin(self, i)->tid);
	}
	task_numbers_sort(&self->pids);
	task_numbers_sort(&self->tids);
}

static uint32_t label_with_ids(const struct stack_report *self, const struct stack_origin *origin)
{
	struct frame_table *frames = self->report.query.frames;

	if (origin->tid.id == -1)
		return origin->thread;

	AUTO_FREE char *label = mem_printf("%s-%s/%s", frame_table_name(frames, origin->thread),
					   task_numbers_text(&self->pids, origin->pid).text,
					   task_numbers_text(&self->tids, origin->tid).text);
	return frame_table_label(frames, label);
}

/* Only once all are known can threads that share an id be told apart. */
static void label_origins(struct stack_report *self)
{
	AUTO_FREE uint32_t *labels = mem_zeroed(interner_count(&self->origins), sizeof(*labels));

	for (uint32_t i = 0; i < interner_count(&self->origins); i++)
		labels[i] = label_with_ids(self, stack_report_origin(self, i));
	array_for_each (row, &self->rows)
		if (row->group != FRAME_NONE)
			row->group = labels[row->group];
}

void stack_report_warn_of_folding(struct stack_report *self, const stack_rows *rows)
{
	enum { PREFETCH_AHEAD = 8 };
	struct folded_functions folded = { .query = &self->report.query };

	AUTO_FREE bool *is_folded = folded_functions_mark(&self->report.query);

	if (!is_folded)
		return;
	array_for_each (row, rows) {
		const struct stack *stack = row->stack;

		if (row + PREFETCH_AHEAD <= array_last(rows))
			stack_prefetch(row[PREFETCH_AHEAD].stack);
		for (size_t i = 0; i < stack->depth; i++)
			if (is_folded[stack_frame(stack, i)])
				folded_functions_add(&folded, stack_frame(stack, i),
						     row->cost.weight);
	}
	folded_functions_warn(&folded);
}

bool stack_report_conclude(struct report *report, struct error *err)
{
	struct stack_report *self = REPORT_OF(struct stack_report, report);

	(void)err;
	self->rows = stack_table_take_rows(self->table);
	number_tasks(self);
	if (self->grouping == GROUP_BY_TID)
		label_origins(self);
	stack_report_warn_of_folding(self, &self->rows);
	return true;
}

void stack_report_deinit(struct report *report)
{
	struct stack_report *self = REPORT_OF(struct stack_report, report);

	stack_table_destroy(self->table);
	array_free(&self->rows);
	sample_spool_destroy(self->samples);
	interner_deinit(&self->origins);
	task_numbers_deinit(&self->pids);
	task_numbers_deinit(&self->tids);
}

char *stack_report_subject(const struct stack_report *self)
{
	const struct query_result *result = &self->report.query.result;
	const char *first = profile_title(result->windows.items[0].path);

	if (result->windows.count > 1)
		return mem_printf("%zu recordings", result->windows.count);
	return mem_strdup(*path_basename(first) ? path_basename(first) : first);
}
