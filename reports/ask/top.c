#include "reports/ask/top.h"

#include <ctype.h>

#include "base/str.h"
#include "reports/brief_names.h"

struct row {
	const char *name;
	const char *binary; /* or NULL */
	uint32_t frame;
	bool is_function;
	struct cost self;
	struct cost total;
	uint64_t rank;
};

struct top {
	struct report report;
	struct top_question question;
	struct tally tally;
	struct arena names;
	ARRAY(struct row) rows;
	size_t shown_rows;
	struct cost rest; /* the self cost of the rows past those */
};

static const char *const subjects[] = {
	[BY_FUNCTION] = "Function", [BY_BINARY] = "Binary", [BY_THREAD] = "Thread",
	[BY_PROCESS] = "Process",   [BY_FILE] = "File",	    [BY_LINE] = "Line",
};

static struct tally empty_tally(const struct top *self)
{
	return (struct tally){ self->report.query.frames, self->question.by, 1 };
}

static void *begin(struct query *query)
{
	struct tally tally = empty_tally(REPORT_OF(struct top, query));
	return mem_copy(&tally, sizeof(tally));
}

static void add(void *part, const struct sample *sample)
{
	tally_add(part, sample);
}

static void merge(struct query *query, void *part)
{
	struct top *self = REPORT_OF(struct top, query);

	if (!self->tally.frames)
		self->tally = empty_tally(self);
	tally_merge(&self->tally, part);
	tally_deinit(part);
	free(part);
}

static void name_row(struct top *self, struct row *row)
{
	const struct frame *frame = frame_table_get(self->report.query.frames, row->frame);
	const struct frame_key *key = &frame->key;
	enum tally_by by = self->question.by;

	row->binary = key->binary;
	if (by == BY_LINE && key->file) {
		row->name = arena_printf(&self->names, "%s:%u", key->file, key->line);
	} else if (by == BY_FILE && key->file) {
		row->name = key->file;
	} else if ((by == BY_BINARY || by == BY_FILE) && !(key->flags & FRAME_MARK)) {
		const char *base = key->binary ? path_basename(key->binary) : "[unknown]";
		row->name = by == BY_BINARY || base[0] == '[' ?
				    base :
				    arena_printf(&self->names, "[%s]", base);
	} else {
		row->name = frame->shown;
		row->is_function = true;
	}
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left;
	const struct row *b = right;
	int order = a->rank != b->rank ? COMPARE(b->rank, a->rank) : strcmp(a->name, b->name);

	return order ? order : strcmp(a->binary ? a->binary : "", b->binary ? b->binary : "");
}

static bool conclude(struct report *report, struct error *err)
{
	struct top *self = REPORT_OF(struct top, report);

	(void)err;
	for (size_t i = 0; i < self->tally.examples.count; i++) {
		const struct tally_cost *cost = tally_cost(&self->tally, i, 0);
		struct row row = { .frame = self->tally.examples.items[i],
				   .self = cost->self,
				   .total = cost->total };

		row.rank = self->question.sorts_by_total ? row.total.weight : row.self.weight;
		name_row(self, &row);
		array_push(&self->rows, row);
	}
	array_sort(&self->rows, compare_rows);
	self->shown_rows = MIN(self->rows.count, report->view.top);
	for (size_t i = self->shown_rows; i < self->rows.count; i++)
		cost_add(&self->rest, self->rows.items[i].self);
	return true;
}

static void print_json(const struct top *self)
{
	const struct report *report = &self->report;
	struct json json = report_begin_json(report);

	json_begin_array(&json, "rows");
	for (const struct row *row = self->rows.items; row != self->rows.items + self->shown_rows;
	     row++) {
		json_begin_object(&json, NULL);
		json_string(&json, "name", row->name);
		json_string(&json, "binary", row->binary);
		report_json_cost(report, &json, "self", row->self);
		report_json_cost(report, &json, "total", row->total);
		json_end_object(&json);
	}
	json_end_array(&json);
	if (self->shown_rows < self->rows.count)
		report_json_cost(report, &json, "rest", self->rest);
	report_end_json(report, &json);
}

static bool has_stacks(const struct top *self)
{
	return self->question.by != BY_THREAD && self->question.by != BY_PROCESS;
}

static void add_columns(const struct top *self, struct table *table)
{
	const char *cost_title = report_cost_title(report_total(&self->report)->event.unit);

	table_add_column(table, (struct column){ has_stacks(self) ? "Self" : "Share",
						 "self_percent", COLUMN_NUMBER });
	table_add_column(table, (struct column){ cost_title, "self_weight", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Samples", "self_samples", COLUMN_NUMBER });
	if (has_stacks(self)) {
		table_add_column(table, (struct column){ "Total", "total_percent", COLUMN_NUMBER });
		table_add_column(table,
				 (struct column){ cost_title, "total_weight", COLUMN_NUMBER });
	}
	table_add_column(table, (struct column){ "", "", COLUMN_BAR });
	table_add_column(table,
			 (struct column){ subjects[self->question.by], "name", COLUMN_NAME });
	if (has_stacks(self))
		table_add_column(
			table, (struct column){ self->question.by == BY_BINARY ? "Path" : "Binary",
						"binary", COLUMN_NAME });
}

static void add_share(const struct report *report, struct table *table, struct cost cost)
{
	table_percent(table, percent_of(cost.weight, report_total(report)->cost.weight));
	table_cost(table, report_shown_cost(report, cost.weight), report_total(report)->event.unit);
}

static void add_row(const struct top *self, struct table *table, const struct row *row,
		    const char *name)
{
	const struct report *report = &self->report;
	bool shows_whole_path =
		report->view.format != FORMAT_TEXT || self->question.by == BY_BINARY;
	bool is_rest = !row->total.samples;

	table_add_row(table, is_rest ? ROW_DIM : ROW_PLAIN);
	add_share(report, table, row->self);
	table_count(table, row->self.samples);
	if (has_stacks(self) && is_rest) {
		table_blank(table);
		table_blank(table);
	} else if (has_stacks(self)) {
		add_share(report, table, row->total);
	}
	table_bar(table, percent_of(row->rank, self->rows.items[0].rank) / 100);
	table_text(table, name);
	if (row->binary)
		table_text(table, shows_whole_path ? row->binary : path_basename(row->binary));
}

static void print_table(const struct top *self)
{
	const struct row *rows = self->rows.items;
	struct table *table = table_create(&self->report.view);
	struct brief_names names = { &self->report };

	add_columns(self, table);
	for (size_t i = 0; i < self->shown_rows; i++)
		if (rows[i].is_function)
			brief_names_add(&names, rows[i].frame);
	for (size_t i = 0; i < self->shown_rows; i++)
		add_row(self, table, &rows[i],
			rows[i].is_function ? brief_names_get(&names, rows[i].frame) :
					      rows[i].name);
	if (self->shown_rows < self->rows.count) {
		AUTO_FREE char *name =
			mem_printf("<%zu more>", self->rows.count - self->shown_rows);
		add_row(self, table, &(struct row){ .self = self->rest }, name);
	}
	table_print(table);
	table_destroy(table);
	brief_names_deinit(&names);
}

static void print(struct report *report)
{
	const struct top *self = REPORT_OF(struct top, report);
	const char *subject = subjects[self->question.by];

	if (report->view.format == FORMAT_JSON) {
		print_json(self);
		return;
	}
	report_print_heading(report, "Cost by %c%s", tolower(subject[0]), subject + 1);
	view_blank_line(&report->view);
	print_table(self);
}

static void deinit(struct report *report)
{
	struct top *self = REPORT_OF(struct top, report);

	tally_deinit(&self->tally);
	arena_deinit(&self->names);
	array_free(&self->rows);
}

struct report *top_create(const struct top_question *question)
{
	static const struct report_ops ops = { conclude, print, deinit };
	static const struct projection projection = { .begin = begin, .add = add, .merge = merge };
	struct top *self = report_create(sizeof(*self), &ops, &projection);

	self->question = *question;
	return &self->report;
}
