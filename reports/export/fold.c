#include "reports/export/fold.h"

#include "base/map.h"
#include "reports/export/folded_lines.h"

struct fold {
	struct report report;
	struct fold_question question;
	struct paths stacks; /* leaf first */
};

struct part {
	enum fold_root root;
	struct frame_table *frames;
	struct map thread_labels; /* by name and tid, plus one */
	ARRAY(uint32_t) stack;
	struct paths stacks;
};

static void *begin(struct query *query)
{
	struct part part = { REPORT_OF(struct fold, query)->question.root, query->frames };
	return mem_copy(&part, sizeof(part));
}

static uint32_t label_with_tid(struct part *part, const struct sample *sample)
{
	uint64_t *known =
		map_at(&part->thread_labels, map_pair(sample->thread, (uint32_t)sample->tid));

	if (!*known) {
		AUTO_FREE char *label =
			mem_printf("%s-%d/%d", frame_table_name(part->frames, sample->thread),
				   sample->pid, sample->tid);
		*known = frame_table_label(part->frames, label) + 1;
	}
	return (uint32_t)*known - 1;
}

static void add(void *state, const struct sample *sample)
{
	struct part *part = state;

	array_reserve(&part->stack, sample->depth + 1);
	memcpy(part->stack.items, sample->frames, sample->depth * sizeof(uint32_t));
	part->stack.items[sample->depth] = part->root == ROOT_TID ? label_with_tid(part, sample) :
					   part->root == ROOT_PROCESS ? sample->process :
									sample->thread;
	paths_add(&part->stacks, part->stack.items, sample->depth + (part->root != ROOT_NONE),
		  sample->cost);
}

static void merge(struct query *query, void *state)
{
	struct part *part = state;

	paths_merge(&REPORT_OF(struct fold, query)->stacks, &part->stacks);
	map_deinit(&part->thread_labels);
	array_free(&part->stack);
	free(part);
}

static void print_lines(const struct report *report, const struct folded_lines *lines)
{
	enum { FLUSH_SIZE = 256 << 10 };
	AUTO_BUFFER struct buffer text = { 0 };

	array_for_each (line, &lines->lines) {
		uint64_t weight = line->cost.weight;

		folded_lines_append_stack(lines, line, &text);
		folded_append_count(&text,
				    report->per > 0 ?
					    (uint64_t)(report_shown_cost(report, weight) + 0.5) :
					    weight);
		buffer_putc(&text, '\n');
		if (text.size >= FLUSH_SIZE || line == array_last(&lines->lines)) {
			fwrite(text.data, 1, text.size, report->view.out);
			text.size = 0;
		}
	}
}

static void print_json(const struct report *report, const struct folded_lines *lines)
{
	struct json json = report_begin_json(report);

	json_begin_array(&json, "rows");
	array_for_each (line, &lines->lines) {
		json_begin_object(&json, NULL);
		json_begin_array(&json, "path");
		for (size_t i = 0; i < line->length; i++)
			json_string(&json, NULL, folded_lines_name(lines, line->ids[i]));
		json_end_array(&json);
		report_json_cost_fields(report, &json, line->cost);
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
		folded_lines_append_stack(lines, line, &stack);
		table_add_row(table, ROW_PLAIN);
		table_cost(table, report_shown_cost(report, line->cost.weight), unit);
		table_count(table, line->cost.samples);
		table_text(table, buffer_text(&stack));
		table_print_if_long(table);
	}
	table_print(table);
	table_destroy(table);
}

static void print(struct report *report)
{
	struct fold *self = REPORT_OF(struct fold, report);
	struct folded_lines lines;

	folded_lines_init(&lines, &self->stacks, report->query.frames, self->question.annotates);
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
	paths_deinit(&REPORT_OF(struct fold, report)->stacks);
}

struct report *fold_create(const struct fold_question *question)
{
	static const struct report_ops ops = { NULL, print, deinit };
	static const struct projection projection = {
		.needs_callers = true, .begin = begin, .add = add, .merge = merge
	};
	struct fold *self = report_create(sizeof(*self), &ops, &projection);

	self->question = *question;
	return &self->report;
}
