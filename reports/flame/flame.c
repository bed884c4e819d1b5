#include "reports/flame/flame.h"

#include "base/map.h"
#include "reports/flame/graph.h"
#include "reports/format/capture.h"
#include "reports/shared/stack_log.h"

struct flame {
	struct stack_report base;
	struct flame_question question;
};

struct drawing {
	const struct flame *flame;
	ARRAY(struct flame_name) names; /* by frame, and then those of single threads */
	ARRAY(struct flame_stack) stacks;
	struct map thread_names; /* by name and tid */
	struct arena arena;
	bool lacks_threads; /* some stack does not start with its own */
};

static uint32_t group_of(struct drawing *drawing, struct stack_origin origin)
{
	enum fold_root root = drawing->flame->question.root;

	if (root != ROOT_TID)
		return root == ROOT_PROCESS ? origin.process : origin.thread;

	uint64_t *known =
		map_at(&drawing->thread_names, map_pair(origin.thread, (uint32_t)origin.tid));
	if (!*known) {
		AUTO_FREE char *name = root_name_with_tid(drawing->names.items[origin.thread].text,
							  origin.pid, origin.tid);
		const char *text = arena_strdup(&drawing->arena, name);

		*known = drawing->names.count;
		array_push(&drawing->names, (struct flame_name){ text, NULL, FLAME_OTHER });
	}
	return (uint32_t)*known;
}

static void gather(struct drawing *drawing)
{
	const struct stack_report *base = &drawing->flame->base;
	const struct frame_table *frames = base->report.query.frames;

	for (uint32_t id = 0; id < frame_table_count(frames); id++)
		array_push(&drawing->names, flame_name_of(frame_table_get(frames, id)));
	for (size_t i = 0; i < paths_count(&base->log.stacks); i++) {
		struct logged_stack stack = stack_log_get(&base->log, i);
		struct sample sample = { .tid = stack.origin.tid,
					 .frames = stack.frames,
					 .depth = stack.depth };

		drawing->lacks_threads |= !sample_starts_with_its_thread(&sample, frames);
		array_push(&drawing->stacks,
			   (struct flame_stack){ stack.frames, stack.depth, stack.cost,
						 .group = group_of(drawing, stack.origin) });
	}
}

/* That of a text report. The caller frees it. */
static char *heading_of(const struct stack_report *base)
{
	AUTO_FREE char *subject = stack_report_subject(base);
	struct report as_text = base->report;
	struct capture capture;

	capture_begin(&capture, FORMAT_TEXT);
	as_text.view = capture.view;
	report_print_heading(&as_text, "Flame graph of %s", subject);
	return capture_end(&capture);
}

static void print(struct report *report)
{
	const struct flame *self = REPORT_OF(struct flame, report);
	AUTO_FREE char *heading = heading_of(&self->base);
	struct drawing drawing = { self };

	gather(&drawing);

	struct flame_graph graph = {
		.names = drawing.names.items,
		.name_count = drawing.names.count,
		.stacks = drawing.stacks.items,
		.stack_count = drawing.stacks.count,
		.heading = heading,
		.warnings = &report->query.result.warnings,
		.unit = report_total(report)->event.unit,
		.scale = report_shown_cost(report, 1),
		.min_percent = self->question.min_percent,
		.group_title = self->question.root == ROOT_PROCESS ? "Process" : "Thread",
		.draws_groups = self->question.root != ROOT_NONE && drawing.lacks_threads,
	};
	(self->question.is_svg ? flame_write_svg : flame_write_html)(&graph, report->view.out);

	array_free(&drawing.names);
	array_free(&drawing.stacks);
	map_deinit(&drawing.thread_names);
	arena_deinit(&drawing.arena);
}

struct report *flame_create(const struct flame_question *question)
{
	static const struct report_ops ops = { NULL, print, stack_report_deinit };
	struct flame *self = stack_report_create(sizeof(*self), &ops);

	self->question = *question;
	return &self->base.report;
}
