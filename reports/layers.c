#include "reports/layers.h"

#include "base/str.h"
#include "query/query_result.h"
#include "reports/shared/share.h"
#include "reports/shared/tally_rows.h"

enum { OTHER_FUNCTIONS_SHOWN = 10 };

struct layer_cost {
	struct cost all;
	struct cost on_cpu;
	struct cost off_cpu;
};

/* One worker's, or the sum of all. */
struct layer_counts {
	struct layer_finder finder;
	struct layer_cost *costs; /* by layer, with <other> last */
	struct tally other_leaves;
};

struct row {
	const char *name;
	struct layer_cost cost;
};

struct layers_report {
	struct report report;
	struct layers layers;
	enum layer_choice choice;
	struct layer_counts sum;

	ARRAY(struct row) rows;
	size_t shown_rows;
	struct layer_cost rest; /* of the rows past those */
	string_list idle_rules; /* that got no sample */
	struct tally_rows other_functions;
};

static void layer_cost_add(struct layer_cost *sum, const struct layer_cost *added)
{
	cost_add(&sum->all, added->all);
	cost_add(&sum->on_cpu, added->on_cpu);
	cost_add(&sum->off_cpu, added->off_cpu);
}

static struct layer_counts counts_make(const struct layers_report *self)
{
	const struct frame_table *frames = self->report.query.frames;

	return (struct layer_counts){
		{ &self->layers, frames, self->choice },
		mem_zeroed(self->layers.list.count + 1, sizeof(struct layer_cost)),
		{ frames, BY_FUNCTION, 1 },
	};
}

static void counts_deinit(struct layer_counts *counts)
{
	layer_finder_deinit(&counts->finder);
	free(counts->costs);
	tally_deinit(&counts->other_leaves);
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct layers_report *self = REPORT_OF(struct layers_report, query);

	(void)scan;
	(void)err;
	if (!self->sum.costs)
		self->sum = counts_make(self);
	return true;
}

static void *begin(struct query *query)
{
	struct layer_counts counts = counts_make(REPORT_OF(struct layers_report, query));

	return mem_copy(&counts, sizeof(counts));
}

static void add(void *part, const struct sample *sample)
{
	struct layer_counts *counts = part;
	uint32_t layer = layer_finder_classify(&counts->finder, sample->frames, sample->depth);
	struct layer_cost *cost = &counts->costs[layer];

	cost_add(&cost->all, sample->cost);
	cost_add(sample->is_wait ? &cost->off_cpu : &cost->on_cpu, sample->cost);
	if (layer == counts->finder.layers->list.count) {
		struct sample leaf = *sample;

		leaf.depth = 1;
		tally_add(&counts->other_leaves, &leaf);
	}
}

static void merge(struct query *query, void *part)
{
	struct layers_report *self = REPORT_OF(struct layers_report, query);
	struct layer_counts *counts = part;

	for (size_t i = 0; i <= self->layers.list.count; i++)
		layer_cost_add(&self->sum.costs[i], &counts->costs[i]);
	tally_merge(&self->sum.other_leaves, &counts->other_leaves);
	counts_deinit(counts);
	free(counts);
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left;
	const struct row *b = right;
	int order = COMPARE(b->cost.all.weight, a->cost.all.weight);

	return order ? order : strcmp(a->name, b->name);
}

static void warn_of_idle_rules(struct layers_report *self)
{
	AUTO_BUFFER struct buffer names = { 0 };

	array_for_each (name, &self->idle_rules)
		buffer_printf(&names, "%s[%s]", names.size ? ", " : "", *name);
	if (names.size && report_total(&self->report)->cost.samples)
		warn(&self->report.query.result.warnings, WARN_UNMATCHED_RULE,
		     .path = self->layers.file.path, .detail = buffer_text(&names));
}

static bool conclude(struct report *report, struct error *err)
{
	struct layers_report *self = REPORT_OF(struct layers_report, report);
	const struct layers *layers = &self->layers;

	(void)err;
	for (size_t i = 0; i <= layers->list.count; i++) {
		struct row row = { layers_name(layers, i), self->sum.costs[i] };

		if (row.cost.all.samples || row.cost.all.weight)
			array_push(&self->rows, row);
		else if (i < layers->list.count)
			array_push(&self->idle_rules, row.name);
	}
	for (size_t i = 0; i < layers->list.count; i++) {
		cost_add(&report->matched, self->sum.costs[i].all);
		query_result_check_pattern(&report->query.result, layers->list.items[i].pattern);
	}
	report->has_matched = true;
	array_sort(&self->rows, compare_rows);
	self->shown_rows = MIN(self->rows.count, report->view.top);
	for (size_t i = self->shown_rows; i < self->rows.count; i++)
		layer_cost_add(&self->rest, &self->rows.items[i].cost);
	tally_rows_init(&self->other_functions, &self->sum.other_leaves, false);
	tally_rows_sort(&self->other_functions);
	warn_of_idle_rules(self);
	return true;
}

static bool shows_waits(const struct layers_report *self)
{
	const struct event_slot *event = &report_total(&self->report)->event;

	return event->has_running && event->has_waits;
}

static size_t other_functions_shown(const struct layers_report *self)
{
	return MIN(self->other_functions.list.count, (size_t)OTHER_FUNCTIONS_SHOWN);
}

static void write_cost(const struct layers_report *self, struct json *json,
		       const struct layer_cost *cost)
{
	report_json_cost_fields(&self->report, json, cost->all);
	if (shows_waits(self)) {
		report_json_cost(&self->report, json, "on_cpu", cost->on_cpu);
		report_json_cost(&self->report, json, "off_cpu", cost->off_cpu);
	}
}

static void write_rows(const struct layers_report *self, struct json *json)
{
	json_begin_array(json, "rows");
	for (size_t i = 0; i < self->shown_rows; i++) {
		json_begin_object(json, NULL);
		json_begin_array(json, "path");
		json_string(json, NULL, self->rows.items[i].name);
		json_end_array(json);
		write_cost(self, json, &self->rows.items[i].cost);
		json_end_object(json);
	}
	json_end_array(json);
	if (self->shown_rows < self->rows.count) {
		json_begin_object(json, "rest");
		write_cost(self, json, &self->rest);
		json_end_object(json);
	}
}

static void print_json(const struct layers_report *self)
{
	const struct report *report = &self->report;
	struct json json = report_begin_json(report);

	write_rows(self, &json);
	json_begin_array(&json, "other_functions");
	for (size_t i = 0; i < other_functions_shown(self); i++) {
		const struct tally_row *row = &self->other_functions.list.items[i];

		json_begin_object(&json, NULL);
		json_string(&json, "name", row->name);
		json_string(&json, "binary", row->binary);
		report_json_cost_fields(report, &json, row->costs->self);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_begin_array(&json, "unmatched_rules");
	array_for_each (name, &self->idle_rules)
		json_string(&json, NULL, *name);
	json_end_array(&json);
	report_end_json(report, &json);
}

static void add_cost_cells(const struct layers_report *self, struct table *table,
			   const struct layer_cost *cost)
{
	const struct report *report = &self->report;
	const struct event_total *total = report_total(report);

	share_add_cells(table, report, cost->all, total);
	if (shows_waits(self)) {
		table_cost(table, report_shown_cost(report, cost->on_cpu.weight),
			   total->event.unit);
		table_cost(table, report_shown_cost(report, cost->off_cpu.weight),
			   total->event.unit);
	}
	table_count(table, cost->all.samples);
	table_bar(table, percent_of(cost->all.weight, total->cost.weight) / 100);
}

static void print_layers(const struct layers_report *self)
{
	struct table *table = table_create(&self->report.view);

	share_add_columns(table, "Share", "", report_total(&self->report));
	if (shows_waits(self)) {
		table_add_column(table,
				 (struct column){ "On CPU", "on_cpu_weight", COLUMN_NUMBER });
		table_add_column(table,
				 (struct column){ "Off CPU", "off_cpu_weight", COLUMN_NUMBER });
	}
	table_add_column(table, (struct column){ "Samples", "samples", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "", "", COLUMN_BAR });
	table_add_column(table, (struct column){ "Layer", "path", COLUMN_NAME });

	for (size_t i = 0; i < self->shown_rows; i++) {
		table_add_row(table, ROW_PLAIN);
		add_cost_cells(self, table, &self->rows.items[i].cost);
		table_text(table, self->rows.items[i].name);
	}
	if (self->shown_rows < self->rows.count) {
		table_add_row(table, ROW_DIM);
		add_cost_cells(self, table, &self->rest);
		table_rest_name(table, "", self->rows.count - self->shown_rows);
	}
	table_print(table);
	table_destroy(table);
}

static void print_other_functions(const struct layers_report *self)
{
	const struct report *report = &self->report;
	const struct tally_rows *rows = &self->other_functions;
	size_t count = other_functions_shown(self);
	struct brief_names names = tally_rows_brief_names(rows, count, report);
	struct table *table = table_create(&report->view);

	view_section(&report->view, "The heaviest functions in %s, by self cost", LAYER_OTHER_NAME);
	share_add_columns(table, "Share", "", report_total(report));
	tally_rows_add_name_columns(rows, table);
	for (size_t i = 0; i < count; i++) {
		table_add_row(table, ROW_PLAIN);
		share_add_cells(table, report, rows->list.items[i].costs->self,
				report_total(report));
		tally_rows_add_name_cells(rows, &rows->list.items[i], &names, table);
	}
	table_print(table);
	table_destroy(table);
	brief_names_deinit(&names);
}

static void print(struct report *report)
{
	const struct layers_report *self = REPORT_OF(struct layers_report, report);

	if (report->view.format == FORMAT_JSON) {
		print_json(self);
		return;
	}
	report_print_heading(report, "Cost by layer, from %s%s",
			     path_basename(self->layers.file.path),
			     self->choice == LAYER_OF_ANY_FRAME ? ", by any frame" : "");
	view_blank_line(&report->view);
	print_layers(self);
	/* CSV has room for one table only. */
	if (other_functions_shown(self) && report->view.format != FORMAT_CSV)
		print_other_functions(self);
}

static void deinit(struct report *report)
{
	struct layers_report *self = REPORT_OF(struct layers_report, report);

	tally_rows_deinit(&self->other_functions);
	array_free(&self->idle_rules);
	array_free(&self->rows);
	counts_deinit(&self->sum);
	layers_deinit(&self->layers);
}

struct report *layers_report_create(const char *rules_path, enum layer_choice choice,
				    struct error *err)
{
	static const struct report_ops ops = { conclude, print, deinit };
	static const struct projection projection = {
		.enter = enter, .begin = begin, .add = add, .merge = merge
	};
	struct layers layers;

	if (!layers_load(&layers, rules_path, err))
		return NULL;

	struct layers_report *self = report_create(sizeof(*self), &ops, &projection);
	self->layers = layers;
	self->choice = choice;
	return &self->report;
}
