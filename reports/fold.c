#include "reports/fold.h"

#include <math.h>

#include "base/turns.h"
#include "base/workers.h"
#include "profile/trie.h"
#include "query/frame_grouping.h"
#include "reports/shared/folded_lines.h"
#include "reports/shared/rounding.h"
#include "reports/shared/share.h"
#include "reports/shared/stack_report.h"

enum { PAGE_LINES = 256, PREFETCH_AHEAD = 8 };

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

struct line_printer {
	struct report *report;
	const struct folded_lines *lines;
	struct rounding rounding;
	_Atomic size_t next_page;
	struct turns turns;
};

static void append_line(struct line_printer *printer, const struct stack_row *line,
			struct folded_text *folded)
{
	uint64_t weight = line->cost.weight;

	if (line + PREFETCH_AHEAD <= array_last(printer->lines->lines))
		stack_prefetch(line[PREFETCH_AHEAD].stack);
	if (printer->report->per > 0)
		weight = rounding_apply(&printer->rounding,
					report_shown_cost(printer->report, weight));
	folded_lines_append_next(printer->lines, line, folded);
	folded_append_count(&folded->text, weight);
	buffer_putc(&folded->text, '\n');
}

static bool print_pages(void *context, unsigned worker, struct error *err)
{
	struct line_printer *printer = context;
	const stack_rows *lines = printer->lines->lines;
	struct folded_text folded = { 0 };

	(void)worker;
	(void)err;
	for (size_t page; (page = printer->next_page++) * PAGE_LINES < lines->count;) {
		folded.text.size = 0;
		for (size_t i = page * PAGE_LINES; i < MIN((page + 1) * PAGE_LINES, lines->count);
		     i++)
			append_line(printer, &lines->items[i], &folded);
		turn_begin(&printer->turns, page);
		fwrite(folded.text.data, 1, folded.text.size, printer->report->view.out);
		turn_end(&printer->turns);
	}
	buffer_deinit(&folded.text);
	array_free(&folded.word_ends);
	return true;
}

/* Rounding goes from line to line, and so takes one worker. */
static void print_lines(struct stack_report *self, const struct folded_lines *lines)
{
	struct line_printer printer = { .report = &self->report, .lines = lines };
	struct error never;

	workers_run(self->report.per > 0 ? 1 : self->workers, print_pages, &printer, &never);
	rounding_warn(&printer.rounding, &self->report.query.result.warnings);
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
	folded_lines_init(&lines, &self->base.rows, report->query.frames, self->annotates,
			  self->base.workers);
	if (report->view.format == FORMAT_TEXT)
		print_lines(&self->base, &lines);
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
