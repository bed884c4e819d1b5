#include "reports/fold.h"

#include <math.h>

#include "base/prefetch.h"
#include "profile/trie.h"
#include "query/frame_grouping.h"
#include "reports/shared/folded_lines.h"
#include "reports/shared/rounding.h"
#include "reports/shared/share.h"
#include "reports/shared/stack_report.h"

struct fold {
	struct stack_report base;
	bool annotates;	    /* frames get _[k], _[j] or _[i] */
	double min_percent; /* lighter calls count with their caller */
};

/* Counts the rows of a node's range anew, with only the frames down to `depth`. */
static void count_cut(struct stack_writer *writer, const struct stack_row *rows, size_t count,
		      size_t depth)
{
	frame_list frames = { 0 };

	for (const struct stack_row *row = rows; row < rows + count; row++) {
		size_t kept = depth - (row->group != FRAME_NONE);

		stack_unfold(row->stack, &frames);
		stack_writer_count(writer, frames.items + frames.count - kept, kept, row->group,
				   stack_row_cost(row));
	}
	array_free(&frames);
}

/* Cuts each stack above its first call that is too light. The outermost frame always stays. */
static void prune(struct stack_report *self, uint64_t min_weight)
{
	const struct frame_table *frames = self->report.query.frames;
	AUTO_FREE uint32_t *names = frames_first_by_name(frames);
	struct stack_table *pruned = stack_table_create();
	struct stack_writer *writer = stack_writer_create(pruned);
	struct trie trie;

	trie_init(&trie, (struct trie_input){ self->rows.items,
					      self->rows.count,
					      { .has_group = true },
					      names,
					      frame_table_count(frames) });
	trie_expand_heavy(&trie, MIN(min_weight, trie.nodes.items[TRIE_ROOT].total.weight),
			  SIZE_MAX);
	array_for_each (node, &trie.nodes) {
		const struct stack_row *rows = self->rows.items + node->first_row;

		if (!node->first_child)
			count_cut(writer, rows, node->row_count, MAX(node->depth - 1, 1));
		else if (node->child_count)
			count_cut(writer, rows,
				  trie.nodes.items[node->first_child].first_row - node->first_row,
				  node->depth);
		else
			count_cut(writer, rows, node->row_count, node->depth);
	}
	trie_deinit(&trie);
	stack_writer_destroy(writer);
	array_free(&self->rows);
	stack_table_destroy(self->table);
	self->table = pruned;
	self->rows = stack_table_take_rows(pruned);
}

static void print_lines(struct report *report, const struct folded_lines *lines)
{
	enum { FLUSH_SIZE = 256 << 10, PREFETCH_AHEAD = 4 };
	AUTO_BUFFER struct buffer text = { 0 };
	struct rounding rounding = { 0 };

	array_for_each (line, lines->lines) {
		uint64_t weight = line->cost.weight;

		if (line + PREFETCH_AHEAD <= array_last(lines->lines))
			prefetch(line[PREFETCH_AHEAD].stack);
		folded_lines_append_stack(lines, line, &text);
		if (report->per > 0)
			weight = rounding_apply(&rounding, report_shown_cost(report, weight));
		folded_append_count(&text, weight);
		buffer_putc(&text, '\n');
		if (text.size >= FLUSH_SIZE || line == array_last(lines->lines)) {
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
	array_for_each (line, lines->lines) {
		json_begin_object(&json, NULL);
		json_begin_array(&json, "path");
		for (size_t i = 0; i < stack_letter_count(line); i++)
			json_string(&json, NULL, folded_lines_word(lines, line, i)->name);
		json_end_array(&json);
		report_json_cost_fields(report, &json, folded_lines_cost(lines, line));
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
	share_add_waiting_column(table, "", report_total(report));
	table_add_column(table, (struct column){ "Samples", "samples", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Stack", "stack", COLUMN_NAME });
	array_for_each (line, lines->lines) {
		stack.size = 0;
		folded_lines_append_stack(lines, line, &stack);
		table_add_row(table, ROW_PLAIN);
		table_cost(table, report_shown_cost(report, line->cost.weight), unit);
		share_add_waiting_cell(table, report, folded_lines_cost(lines, line),
				       report_total(report));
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

	double least = self->min_percent / 100 * (double)report_total(report)->cost.weight;
	struct folded_lines lines;

	if (least > 0)
		prune(&self->base, (uint64_t)fmin(ceil(least), 0x1p63));
	folded_lines_init(&lines, &self->base.rows, report->query.frames, self->annotates);
	if (report->view.format == FORMAT_TEXT)
		print_lines(report, &lines);
	else if (report->view.format == FORMAT_JSON)
		print_json(report, &lines);
	else
		print_table(report, &lines);
	folded_lines_deinit(&lines);
}

struct report *fold_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .conclude = stack_report_conclude,
					       .print = print,
					       .deinit = stack_report_deinit };
	struct fold *self = stack_report_create(sizeof(*self), &ops);
	const struct args *args = &request->args;

	self->annotates = args_flag(args, "annotate");
	return report_if(&self->base.report,
			 stack_grouping_read(args, &self->base.grouping, err) &&
				 args_number(args, "min-percent", true, &self->min_percent, err));
}
