#include "reports/fold.h"

#include <math.h>

#include "base/map.h"
#include "base/prefetch.h"
#include "profile/stack_prune.h"
#include "reports/shared/folded_lines.h"
#include "reports/shared/rounding.h"

struct fold {
	struct report report;
	struct fold_question question;
	struct stack_set *stacks;
};

struct part {
	enum fold_root root;
	struct frame_table *frames;
	struct map thread_labels; /* by name and tid, plus one */
	struct stack_feeder *feeder;
};

static void *begin(struct query *query)
{
	struct fold *self = REPORT_OF(struct fold, query);
	struct part part = { self->question.root, query->frames,
			     .feeder = stack_feeder_create(self->stacks) };

	return mem_copy(&part, sizeof(part));
}

char *root_name_with_tid(const char *thread, int32_t pid, int32_t tid)
{
	return tid == -1 ? mem_strdup(thread) : mem_printf("%s-%d/%d", thread, pid, tid);
}

static uint32_t label_with_tid(struct part *part, const struct sample *sample)
{
	uint64_t *known =
		map_at(&part->thread_labels, map_pair(sample->thread, (uint32_t)sample->tid));

	if (!*known) {
		AUTO_FREE char *label = root_name_with_tid(
			frame_table_name(part->frames, sample->thread), sample->pid, sample->tid);
		*known = frame_table_label(part->frames, label) + 1;
	}
	return (uint32_t)*known - 1;
}

static uint32_t root_label(struct part *part, const struct sample *sample)
{
	if (sample_starts_with_its_thread(sample, part->frames))
		return FRAME_NONE;
	switch (part->root) {
	case ROOT_THREAD:
		return sample->thread;
	case ROOT_PROCESS:
		return sample->process;
	case ROOT_TID:
		return label_with_tid(part, sample);
	default:
		return FRAME_NONE;
	}
}

static void add(void *state, const struct sample *sample)
{
	struct part *part = state;
	stack_feeder_add(part->feeder, sample->frames, sample->depth, root_label(part, sample),
			 sample->cost);
}

static void merge(struct query *query, void *state)
{
	struct part *part = state;

	(void)query;
	stack_feeder_destroy(part->feeder);
	map_deinit(&part->thread_labels);
	free(part);
}

static void print_lines(struct report *report, const struct folded_lines *lines)
{
	enum { FLUSH_SIZE = 256 << 10, PREFETCH_AHEAD = 4 };
	AUTO_BUFFER struct buffer text = { 0 };
	struct rounding rounding = { 0 };

	array_for_each (line, &lines->lines) {
		uint64_t weight = (*line)->cost.weight;

		if (line + PREFETCH_AHEAD <= array_last(&lines->lines))
			prefetch(line[PREFETCH_AHEAD]);
		folded_lines_append_stack(lines, *line, &text);
		if (report->per > 0)
			weight = rounding_apply(&rounding, report_shown_cost(report, weight));
		folded_append_count(&text, weight);
		buffer_putc(&text, '\n');
		if (text.size >= FLUSH_SIZE || line == array_last(&lines->lines)) {
			fwrite(text.data, 1, text.size, report->view.out);
			text.size = 0;
		}
	}
	rounding_warn(&rounding, &report->query.result.warnings);
}

static void print_json(const struct report *report, const struct folded_lines *lines)
{
	struct json json = report_begin_json(report);

	json_begin_array(&json, "rows");
	array_for_each (line, &lines->lines) {
		json_begin_object(&json, NULL);
		json_begin_array(&json, "path");
		for (size_t i = 0; i < (*line)->depth; i++)
			json_string(&json, NULL, folded_lines_word(lines, *line, i)->name);
		json_end_array(&json);
		report_json_cost_fields(report, &json, (*line)->cost);
		json_end_object(&json);
	}
	json_end_array(&json);
	report_end_json(report, &json);
}

static void print_table(const struct report *report, const struct folded_lines *lines)
{
	const char *unit = report_total(report)->event.unit;
	struct table *table = table_create(&report->view);
	AUTO_BUFFER struct buffer stack = { 0 };

	report_print_heading(report, "Folded stacks");
	view_blank_line(&report->view);
	table_add_column(table,
			 (struct column){ report_cost_title(unit), "weight", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Samples", "samples", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Stack", "stack", COLUMN_NAME });
	array_for_each (line, &lines->lines) {
		stack.size = 0;
		folded_lines_append_stack(lines, *line, &stack);
		table_add_row(table, ROW_PLAIN);
		table_cost(table, report_shown_cost(report, (*line)->cost.weight), unit);
		table_count(table, (*line)->cost.samples);
		table_text(table, buffer_text(&stack));
		table_print_if_long(table);
	}
	table_print(table);
	table_destroy(table);
}

static void print(struct report *report)
{
	struct fold *self = REPORT_OF(struct fold, report);
	kept_stacks stacks = stack_set_finish(self->stacks);
	double least = self->question.min_percent / 100 * (double)report_total(report)->cost.weight;
	struct folded_lines lines;

	if (least > 0)
		stack_prune(&stacks, report->query.frames, (uint64_t)fmin(ceil(least), 0x1p63));
	folded_lines_init(&lines, stacks, report->query.frames, self->question.annotates);
	if (report->view.format == FORMAT_TEXT)
		print_lines(report, &lines);
	else if (report->view.format == FORMAT_JSON)
		print_json(report, &lines);
	else
		print_table(report, &lines);
	folded_lines_deinit(&lines);
}

static void deinit(struct report *report)
{
	stack_set_destroy(REPORT_OF(struct fold, report)->stacks);
}

struct report *fold_create(const struct fold_question *question)
{
	static const struct report_ops ops = { NULL, print, deinit };
	static const struct projection projection = {
		.needs_callers = true, .begin = begin, .add = add, .merge = merge
	};
	struct fold *self = report_create(sizeof(*self), &ops, &projection);

	self->question = *question;
	self->stacks = stack_set_create();
	return &self->report;
}
