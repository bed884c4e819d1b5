#include "reports/tree/tree.h"

#include <math.h>

#include "reports/shared/brief_names.h"
#include "reports/shared/share.h"
#include "reports/shared/stack_report.h"
#include "reports/tree/outline.h"

/* Indentation starts again after so many levels, so that output stays linear in the depth. */
enum { LEVELS_INDENTED = 40 };

enum { TEXT_MIN_PERCENT = 1 };

struct tree {
	struct stack_report base;
	bool is_bottom_up;
	double min_percent; /* of the total, for a call to get a row */
	size_t depth;	    /* SIZE_MAX for all */
	outline rows;
};

/* The least weight that is not below the share, but for rounding. */
static uint64_t weight_of_share(uint64_t total, double percent)
{
	double weight = ceil((double)total * percent / 100 * (1 - 1e-15));

	return weight < (double)total ? (uint64_t)weight : total;
}

static bool conclude(struct report *report, struct error *err)
{
	struct tree *self = REPORT_OF(struct tree, report);
	struct outline_limits limits = {
		weight_of_share(report_total(report)->cost.weight, self->min_percent),
		self->depth,
		report->view.top,
	};

	stack_report_conclude(report, err);
	self->rows =
		outline_make(&self->base.rows, report->query.frames, self->is_bottom_up, limits);
	return true;
}

static struct cost self_cost(const struct tree *self, const struct outline_row *row)
{
	if (!self->is_bottom_up)
		return row->ending;
	return row->depth == 1 ? row->total : (struct cost){ 0 };
}

/* Flat, since parsers refuse deep nesting. */
static void print_json(const struct tree *self)
{
	const struct report *report = &self->base.report;
	struct json json = report_begin_json(report);

	json_string(&json, "direction", self->is_bottom_up ? "bottom-up" : "top-down");
	json_double(&json, "min_percent", self->min_percent);
	json_begin_array(&json, "rows");
	for (size_t i = OUTLINE_TOP + 1; i < self->rows.count; i++) {
		const struct outline_row *row = &self->rows.items[i];

		json_begin_object(&json, NULL);
		json_string(&json, "name", frame_table_name(report->query.frames, row->frame));
		json_unsigned(&json, "depth", row->depth - 1);
		if (row->parent == OUTLINE_TOP)
			json_null(&json, "parent");
		else
			json_unsigned(&json, "parent", row->parent - 1);
		report_json_cost(report, &json, "self", self_cost(self, row));
		report_json_cost(report, &json, "total", row->total);
		if (row->rest.samples)
			report_json_cost(report, &json, "rest", row->rest);
		json_end_object(&json);
	}
	json_end_array(&json);
	if (self->rows.items[OUTLINE_TOP].rest.samples)
		report_json_cost(report, &json, "rest", self->rows.items[OUTLINE_TOP].rest);
	report_end_json(report, &json);
}

struct tree_drawing {
	const struct tree *tree;
	struct table *table;
	struct brief_names names;
	uint64_t min_rest;    /* calls that were left out get a row if together they weigh this */
	uint32_t *last_child; /* by row */
	ARRAY(bool) goes_on;  /* by depth: more siblings will follow the one being drawn */
	struct buffer branches;
};

static bool has_rest_row(const struct tree_drawing *drawing, const struct outline_row *row)
{
	return row->left_out && (row->rest.weight >= drawing->min_rest || !row->depth);
}

static const char *draw_branches(struct tree_drawing *drawing, size_t depth, bool goes_on)
{
	static const char *const glyphs[2][2][2] = {
		{ { "  ", "| " }, { "`-", "|-" } },
		{ { "  ", "│ " }, { "└ ", "├ " } },
	};
	const struct view *view = &drawing->tree->base.report.view;
	size_t skipped = (depth - 1) / LEVELS_INDENTED * LEVELS_INDENTED;

	array_extend(&drawing->goes_on, depth + 1);
	drawing->goes_on.items[depth] = goes_on;
	drawing->branches.size = 0;
	if (view->format == FORMAT_CSV)
		return "";
	if (skipped)
		buffer_printf(&drawing->branches, "+%zu ", skipped);
	for (size_t level = skipped ? skipped + 1 : 2; level <= depth; level++)
		buffer_puts(&drawing->branches,
			    glyphs[view->unicode][level == depth][drawing->goes_on.items[level]]);
	return buffer_text(&drawing->branches);
}

static void add_columns(const struct tree *self, struct table *table)
{
	const struct event_total *total = report_total(&self->base.report);
	bool is_bottom_up = self->is_bottom_up;

	share_add_columns(table, is_bottom_up ? "Share" : "Total", "total_", total);
	table_add_column(table, (struct column){ "Samples", "total_samples", COLUMN_NUMBER });
	if (!is_bottom_up)
		share_add_columns(table, "Self", "self_", total);
	table_add_column(table, (struct column){ "", "", COLUMN_BAR });
	if (self->base.report.view.format == FORMAT_CSV)
		table_add_column(table, (struct column){ "Depth", "depth", COLUMN_NUMBER });
	table_add_column(table, (struct column){ is_bottom_up ? "Function and callers" : "Function",
						 "name", COLUMN_NAME });
}

static void begin_row(struct tree_drawing *drawing, const struct outline_row *row,
		      enum row_style style)
{
	const struct report *report = &drawing->tree->base.report;
	const struct event_total *total = report_total(report);
	bool is_csv = report->view.format == FORMAT_CSV;
	bool has_self = !drawing->tree->is_bottom_up;
	struct table *table = drawing->table;

	table_print_if_long(table);
	table_add_row(table, style);
	share_add_cells(table, report, row->total, total);
	table_count(table, row->total.samples);
	if (has_self && (row->ending.samples || is_csv)) {
		share_add_cells(table, report, row->ending, total);
	} else if (has_self) {
		share_add_blanks(table, total);
	}
	table_bar(table, percent_of(row->total.weight, total->cost.weight) / 100);
	if (is_csv)
		table_integer(table, row->depth - 1);
}

static void draw_row(struct tree_drawing *drawing, uint32_t index)
{
	const struct outline_row *rows = drawing->tree->rows.items;
	const struct outline_row *row = &rows[index];
	bool goes_on = drawing->last_child[row->parent] != index ||
		       has_rest_row(drawing, &rows[row->parent]);

	begin_row(drawing, row, ROW_PLAIN);
	table_indented(drawing->table, draw_branches(drawing, row->depth, goes_on),
		       brief_names_get(&drawing->names, row->frame));
}

/* Ends the row and its ancestors, up to those of the given depth. */
static void draw_rests(struct tree_drawing *drawing, uint32_t index, uint32_t up_to_depth)
{
	const struct outline_row *rows = drawing->tree->rows.items;

	for (const struct outline_row *row = &rows[index]; row->depth >= up_to_depth;
	     row = &rows[row->parent]) {
		struct outline_row rest = { .depth = row->depth + 1, .total = row->rest };

		if (has_rest_row(drawing, row)) {
			begin_row(drawing, &rest, ROW_DIM);
			table_rest_name(drawing->table, draw_branches(drawing, rest.depth, false),
					row->left_out);
		}
		if (!row->depth)
			break;
	}
}

static void print_table(const struct tree *self)
{
	const outline *rows = &self->rows;
	struct tree_drawing drawing = { self,
					table_create(&self->base.report.view),
					{ &self->base.report },
					UINT64_MAX,
					mem_zeroed(rows->count, sizeof(uint32_t)) };

	add_columns(self, drawing.table);
	for (uint32_t i = OUTLINE_TOP + 1; i < rows->count; i++) {
		drawing.last_child[rows->items[i].parent] = i;
		drawing.min_rest = MIN(drawing.min_rest, rows->items[i].total.weight);
		brief_names_add(&drawing.names, rows->items[i].frame);
	}
	for (uint32_t i = OUTLINE_TOP; i < rows->count; i++) {
		if (i != OUTLINE_TOP)
			draw_row(&drawing, i);
		draw_rests(&drawing, i, i + 1 < rows->count ? rows->items[i + 1].depth : 0);
	}
	table_print(drawing.table);

	table_destroy(drawing.table);
	brief_names_deinit(&drawing.names);
	free(drawing.last_child);
	array_free(&drawing.goes_on);
	buffer_deinit(&drawing.branches);
}

static void print(struct report *report)
{
	const struct tree *self = REPORT_OF(struct tree, report);
	const struct pattern *root = report->query.selection.root;
	bool is_pruned = false;

	if (report->view.format == FORMAT_JSON) {
		print_json(self);
		return;
	}
	report_print_heading(report, "Call tree, %s%s%s",
			     self->is_bottom_up ? "bottom-up" : "top-down", root ? ", under " : "",
			     root ? pattern_describe(root) : "");
	array_for_each (row, &self->rows)
		is_pruned |= row->left_out > 0;
	if (is_pruned && self->min_percent > 0)
		view_line(&report->view,
			  "Calls below %g%% have no row of their own (--min-percent)",
			  self->min_percent);
	view_blank_line(&report->view);
	print_table(self);
}

static void deinit(struct report *report)
{
	array_free(&REPORT_OF(struct tree, report)->rows);
	stack_report_deinit(report);
}

struct report *tree_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .conclude = conclude,
					       .print = print,
					       .deinit = deinit };
	struct tree *self = stack_report_create(sizeof(*self), &ops);
	const struct args *args = &request->args;

	self->is_bottom_up = args_flag(args, "bottom-up");
	self->min_percent =
		request->format == FORMAT_TEXT && !args_flag(args, "top") ? TEXT_MIN_PERCENT : 0;
	self->depth = SIZE_MAX;

	bool ok = args_count(args, "depth", 1, SIZE_MAX, &self->depth, err) &&
		  args_number(args, "min-percent", true, &self->min_percent, err);
	self->base.grouping = GROUP_BY_NONE;
	self->base.keeps_leaf_end = self->is_bottom_up;
	/* One frame past the depth tells that the stack goes on. */
	self->base.depth = saturating_add(self->depth, 1);
	return report_if(&self->base.report, ok);
}
