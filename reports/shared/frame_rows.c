#include "reports/shared/frame_rows.h"

#include "base/str.h"

static void name_row(struct frame_rows *rows, struct frame_row *row, const struct frame *frame)
{
	const struct frame_key *key = &frame->key;
	enum row_subject by = rows->subject;

	row->binary = key->binary;
	if (by == SUBJECT_LINE && key->file) {
		row->name = arena_printf(&rows->names, "%s:%u", key->file, key->line);
	} else if (by == SUBJECT_FILE && key->file) {
		row->name = key->file;
	} else if ((by == SUBJECT_BINARY || by == SUBJECT_FILE) && !(key->flags & FRAME_MARK)) {
		const char *base = key->binary ? path_basename(key->binary) : "[unknown]";
		row->name = by == SUBJECT_BINARY || base[0] == '[' ?
				    base :
				    arena_printf(&rows->names, "[%s]", base);
	} else {
		row->name = frame->shown;
		row->is_function = true;
	}
}

void frame_rows_fill(struct frame_rows *rows, const struct row_table *table,
		     const struct frame_table *frames)
{
	rows->slots = table->slots;
	for (size_t i = 0; i < row_table_count(table); i++) {
		struct frame_row row = { .frame = row_table_key(table, i).ids[0],
					 .costs = row_table_costs(table, i) };

		name_row(rows, &row, frame_table_get(frames, row.frame));
		array_push(&rows->list, row);
	}
}

void frame_rows_deinit(struct frame_rows *rows)
{
	array_free(&rows->list);
	arena_deinit(&rows->names);
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct frame_rows *rows = context;
	const struct frame_row *a = left;
	const struct frame_row *b = right;
	int order = COMPARE(b->ratio, a->ratio);

	for (size_t slot = 0; !order && slot < rows->slots; slot++)
		order = COMPARE(frame_rows_measure(rows, b, slot).weight,
				frame_rows_measure(rows, a, slot).weight);
	order = order ? order : strcmp(a->name, b->name);
	return order ? order : strcmp(a->binary ? a->binary : "", b->binary ? b->binary : "");
}

void frame_rows_sort(struct frame_rows *rows)
{
	if (rows->list.count)
		qsort_r(rows->list.items, rows->list.count, sizeof(struct frame_row), compare_rows,
			rows);
}

struct cost frame_rows_rest(const struct frame_rows *rows, size_t first, size_t slot)
{
	struct cost rest = { 0 };

	for (size_t i = first; i < rows->list.count; i++)
		cost_add(&rest, rows->list.items[i].costs[slot].self);
	return rest;
}

const char *subject_title(enum row_subject by)
{
	static const char *const subjects[] = {
		[SUBJECT_FUNCTION] = "Function",   [SUBJECT_BINARY] = "Binary",
		[SUBJECT_THREAD] = "Thread",	   [SUBJECT_PROCESS] = "Process",
		[SUBJECT_FILE] = "File",	   [SUBJECT_LINE] = "Line",
		[SUBJECT_TID] = "Thread",	   [SUBJECT_PID] = "Process",
		[SUBJECT_RECORDING] = "Recording",
	};
	return subjects[by];
}

void frame_rows_add_name_columns(const struct frame_rows *rows, struct table *table)
{
	enum row_subject by = rows->subject;

	table_add_column(table, (struct column){ subject_title(by), "name", COLUMN_NAME });
	if (subject_has_stacks(by))
		table_add_column(table, (struct column){ by == SUBJECT_BINARY ? "Path" : "Binary",
							 "binary", COLUMN_NAME });
}

struct brief_names frame_rows_brief_names(const struct frame_rows *rows, size_t count,
					  const struct report *report)
{
	struct brief_names names = { report };

	for (size_t i = 0; i < count; i++)
		if (rows->list.items[i].is_function)
			brief_names_add(&names, rows->list.items[i].frame);
	return names;
}

void frame_rows_add_name_cells(const struct frame_rows *rows, const struct frame_row *row,
			       const struct brief_names *names, struct table *table)
{
	bool shows_whole_path =
		names->report->view.format != FORMAT_TEXT || rows->subject == SUBJECT_BINARY;

	table_text(table, row->is_function ? brief_names_get(names, row->frame) : row->name);
	if (row->binary)
		table_text(table, shows_whole_path ? row->binary : path_basename(row->binary));
}
