#include "lib/sample_list.h"

#include "base/str.h"

struct sample_list_part {
	const struct sample_list *list;
	struct stack_writer *writer;
	listed_samples samples;
};

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct sample_list *self = REPORT_OF(struct sample_list, query);
	const struct event_slot *first = &scan->events.slots.items[0];
	bool mixes_waits = query->events.off_cpu == OFF_CPU_MIXED && str_equal(first->unit, "ns");

	(void)err;
	self->event_labels.count = 0;
	array_for_each (event, &scan->profile->events)
		array_push(&self->event_labels,
			   frame_table_label(query->frames, event->is_wait && mixes_waits ?
								    first->name :
								    event->name));
	return true;
}

static void *begin(struct query *query)
{
	const struct sample_list *self = REPORT_OF(struct sample_list, query);
	struct sample_list_part part = { .list = self,
					 .writer = stack_writer_create(self->stacks) };

	return mem_copy(&part, sizeof(part));
}

static void add(void *state, const struct sample *sample)
{
	struct sample_list_part *part = state;
	size_t depth = sample_depth_without_mark(sample, part->list->report.query.frames);

	array_push(&part->samples,
		   (struct listed_sample){
			   .time = sample->time,
			   .ordinal = sample->ordinal,
			   .weight = sample->cost.weight,
			   .count = sample->cost.samples,
			   .stack = stack_writer_intern(part->writer, sample->frames, depth, 0,
							(struct cost){ 0 }),
			   .pid = sample->pid,
			   .tid = sample->tid,
			   .cpu = sample->cpu,
			   .run = sample->run,
			   .event = part->list->event_labels.items[sample->event],
			   .thread = sample->thread,
			   .process = sample->process,
			   .is_wait = sample->wait != NULL,
			   .is_broken = truncation_is_broken(sample->truncation),
		   });
}

static void merge(struct query *query, void *state)
{
	struct sample_list *self = REPORT_OF(struct sample_list, query);
	struct sample_list_part *part = state;

	if (self->samples.items) {
		array_for_each (sample, &part->samples)
			array_push(&self->samples, *sample);
		array_free(&part->samples);
	} else {
		self->samples = part->samples;
	}
	stack_writer_destroy(part->writer);
	free(part);
}

static int compare_samples(const void *left, const void *right)
{
	const struct listed_sample *a = left, *b = right;

	if (a->run != b->run)
		return COMPARE(a->run, b->run);
	if (a->time != b->time)
		return COMPARE(a->time, b->time);
	/* Waits that were derived from other records may share an ordinal. */
	return a->ordinal != b->ordinal ? COMPARE(a->ordinal, b->ordinal) : COMPARE(a->tid, b->tid);
}

static bool conclude(struct report *report, struct error *err)
{
	struct sample_list *self = REPORT_OF(struct sample_list, report);

	(void)err;
	array_sort(&self->samples, compare_samples);
	self->samples.count = MIN(self->samples.count, report->view.top);
	return true;
}

static void deinit(struct report *report)
{
	struct sample_list *self = REPORT_OF(struct sample_list, report);

	stack_table_destroy(self->stacks);
	array_free(&self->event_labels);
	array_free(&self->samples);
}

struct sample_list *sample_list_create(void)
{
	static const struct report_ops ops = { .conclude = conclude, .deinit = deinit };
	static const struct projection projection = {
		.coverage = COVERS_RECORDED_EVENTS,
		.enter = enter,
		.begin = begin,
		.add = add,
		.merge = merge,
	};
	struct sample_list *self = report_create(sizeof(*self), &ops, projection);

	self->stacks = stack_table_create();
	return self;
}
