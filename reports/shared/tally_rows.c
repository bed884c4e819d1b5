#include "reports/shared/tally_rows.h"

#include "base/str.h"

static void name_row(struct tally_rows *rows, struct tally_row *row)
{
	const struct frame *frame = frame_table_get(rows->tally->frames, row->frame);
	const struct frame_key *key = &frame->key;
	enum tally_by by = rows->tally->by;

	row->binary = key->binary;
	if (by == BY_LINE && key->file) {
		row->name = arena_printf(&rows->names, "%s:%u", key->file, key->line);
	} else if (by == BY_FILE && key->file) {
		row->name = key->file;
	} else if ((by == BY_BINARY || by == BY_FILE) && !(key->flags & FRAME_MARK)) {
		const char *base = key->binary ? path_basename(key->binary) : "[unknown]";
		row->name = by == BY_BINARY || base[0] == '[' ?
				    base :
				    arena_printf(&rows->names, "[%s]", base);
	} else {
		row->name = frame->shown;
		row->is_function = true;
	}
}

void tally_rows_init(struct tally_rows *rows, const struct tally *tally, bool by_total)
{
	*rows = (struct tally_rows){ tally, by_total };
	for (size_t i = 0; i < tally->examples.count; i++) {
		struct tally_row row = { .frame = tally->examples.items[i],
					 .costs = tally_cost(tally, i, 0) };

		name_row(rows, &row);
		array_push(&rows->list, row);
	}
}

void tally_rows_deinit(struct tally_rows *rows)
{
	array_free(&rows->list);
	arena_deinit(&rows->names);
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct tally_rows *rows = context;
	const struct tally_row *a = left;
	const struct tally_row *b = right;
	int order = COMPARE(b->ratio, a->ratio);

	for (size_t slot = 0; !order && slot < rows->tally->slots; slot++)
		order = COMPARE(tally_rows_measure(rows, b, slot).weight,
				tally_rows_measure(rows, a, slot).weight);
	order = order ? order : strcmp(a->name, b->name);
	return order ? order : strcmp(a->binary ? a->binary : "", b->binary ? b->binary : "");
}

void tally_rows_sort(struct tally_rows *rows)
{
	if (rows->list.count)
		qsort_r(rows->list.items, rows->list.count, sizeof(struct tally_row), compare_rows,
			rows);
}

struct cost tally_rows_rest(const struct tally_rows *rows, size_t first, size_t slot)
{
	struct cost rest = { 0 };

	for (size_t i = first; i < rows->list.count; i++)
		cost_add(&rest, rows->list.items[i].costs[slot].self);
	return rest;
}

const char *tally_subject(enum tally_by by)
{
	static const char *const subjects[] = {
		[BY_FUNCTION] = "Function", [BY_BINARY] = "Binary", [BY_THREAD] = "Thread",
		[BY_PROCESS] = "Process",   [BY_FILE] = "File",	    [BY_LINE] = "Line",
	};
	return subjects[by];
}

void tally_rows_add_name_columns(const struct tally_rows *rows, struct table *table)
{
	enum tally_by by = rows->tally->by;

	table_add_column(table, (struct column){ tally_subject(by), "name", COLUMN_NAME });
	if (tally_has_stacks(by))
		table_add_column(table, (struct column){ by == BY_BINARY ? "Path" : "Binary",
							 "binary", COLUMN_NAME });
}

struct brief_names tally_rows_brief_names(const struct tally_rows *rows, size_t count,
					  const struct report *report)
{
	struct brief_names names = { report };

	for (size_t i = 0; i < count; i++)
		if (rows->list.items[i].is_function)
			brief_names_add(&names, rows->list.items[i].frame);
	return names;
}

void tally_rows_add_name_cells(const struct tally_rows *rows, const struct tally_row *row,
			       const struct brief_names *names, struct table *table)
{
	bool shows_whole_path =
		names->report->view.format != FORMAT_TEXT || rows->tally->by == BY_BINARY;

	table_text(table, row->is_function ? brief_names_get(names, row->frame) : row->name);
	if (row->binary)
		table_text(table, shows_whole_path ? row->binary : path_basename(row->binary));
}
