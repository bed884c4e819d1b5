#include "reports/layers.h"

#include "base/str.h"
#include "query/query_result.h"
#include "reports/shared/frame_rows.h"
#include "reports/shared/row_report.h"
#include "reports/shared/share.h"

enum { OTHER_FUNCTIONS_SHOWN = 10 };

struct layer_cost {
	struct cost all;
	struct cost on_cpu;
	struct cost off_cpu;
};

struct layer_row {
	const char *name;
	struct layer_cost cost;
};

struct layers_report {
	struct row_report base; /* its slots are running and waiting */
	struct layers layers;

	ARRAY(struct layer_row) rows;
	size_t shown_rows;
	struct layer_cost rest; /* of the rows past those */
	string_list idle_rules; /* that got no sample */
	struct row_table other_leaves;
	struct frame_rows other_functions;
};

static struct sample_rows find_layer(struct classifier *classifier, const struct sample *sample)
{
	uint32_t layer =
		layer_finder_classify(&classifier->layer_finder, sample->frames, sample->depth);
	bool is_other = layer == classifier->breakdown->layers->list.count;

	classifier->path.count = 0;
	array_push(&classifier->path, classifier->layer_marks.items[layer]);
	if (is_other)
		path_append(classifier, sample->frames[0]);

	struct sample_rows rows = path_finish(classifier, false);
	rows.is_unmatched = is_other;
	return rows;
}

struct breakdown layers_breakdown(const struct layers *layers, const struct args *args)
{
	return (struct breakdown){
		.find_rows = find_layer,
		.layers = layers,
		.layer_choice = args_flag(args, "any-frame") ? LAYER_OF_ANY_FRAME :
							       LAYER_OF_INNERMOST_FRAME,
	};
}

static void add(void *classifier, const struct sample *selected)
{
	struct sample sample = *selected;

	sample.slot = sample.wait != NULL;
	classifier_add(classifier, &sample, 0);
}

static void layer_cost_add(struct layer_cost *sum, const struct layer_cost *added)
{
	cost_add(&sum->all, added->all);
	cost_add(&sum->on_cpu, added->on_cpu);
	cost_add(&sum->off_cpu, added->off_cpu);
}

/* By layer, with <other> last. Also fills other_leaves. The caller frees the array. */
static struct layer_cost *add_up_layers(struct layers_report *self)
{
	const struct row_table *counted = &self->base.rows;
	const struct frame_table *frames = self->base.report.query.frames;
	struct layer_cost *sums = mem_zeroed(self->layers.list.count + 1, sizeof(*sums));
	struct interner names = { 0 };

	for (size_t i = 0; i <= self->layers.list.count; i++)
		interner_add_string(&names, layers_name(&self->layers, i));
	for (size_t i = 0; i < row_table_count(counted); i++) {
		struct row_key key = row_table_key(counted, i);
		const struct row_costs *costs = row_table_costs(counted, i);
		struct layer_cost cost = { costs[false].total, costs[false].total,
					   costs[true].total };

		cost_add(&cost.all, cost.off_cpu);
		layer_cost_add(
			&sums[interner_find_string(&names, frame_table_name(frames, key.ids[0]))],
			&cost);
		if (key.length > 1) {
			uint32_t leaf = row_table_add(&self->other_leaves,
						      (struct row_key){ key.ids + 1, 1 });

			row_table_costs(&self->other_leaves, leaf)->self = cost.all;
		}
	}
	interner_deinit(&names);
	return sums;
}

static int compare_rows(const void *left, const void *right)
{
	const struct layer_row *a = left;
	const struct layer_row *b = right;
	int order = COMPARE(b->cost.all.weight, a->cost.all.weight);

	return order ? order : strcmp(a->name, b->name);
}

static void warn_of_idle_rules(struct layers_report *self)
{
	AUTO_BUFFER struct buffer names = { 0 };

	array_for_each (name, &self->idle_rules)
		buffer_printf(&names, "%s[%s]", names.size ? ", " : "", *name);
	if (names.size && report_total(&self->base.report)->cost.samples)
		warn(&self->base.report.query.result.warnings, WARN_UNMATCHED_RULE,
		     .path = self->layers.file.path, .detail = buffer_text(&names));
}

static bool conclude(struct report *report, struct error *err)
{
	struct layers_report *self = REPORT_OF(struct layers_report, report);
	const struct layers *layers = &self->layers;
	AUTO_FREE struct layer_cost *sums = add_up_layers(self);

	(void)err;
	for (size_t i = 0; i <= layers->list.count; i++) {
		struct layer_row row = { layers_name(layers, i), sums[i] };

		if (row.cost.all.samples || row.cost.all.weight)
			array_push(&self->rows, row);
		else if (i < layers->list.count)
			array_push(&self->idle_rules, row.name);
	}
	for (size_t i = 0; i < layers->list.count; i++) {
		cost_add(&report->matched, sums[i].all);
		query_result_check_pattern(&report->query.result, layers->list.items[i].pattern);
	}
	report->has_matched = true;
	report->matched_broken = self->base.rows.matched_broken;
	array_sort(&self->rows, compare_rows);
	self->shown_rows = MIN(self->rows.count, report->view.top);
	for (size_t i = self->shown_rows; i < self->rows.count; i++)
		layer_cost_add(&self->rest, &self->rows.items[i].cost);
	frame_rows_fill(&self->other_functions, &self->other_leaves, report->query.frames);
	frame_rows_sort(&self->other_functions);
	warn_of_idle_rules(self);
	return true;
}

static bool shows_waits(const struct layers_report *self)
{
	return event_slot_is_mixed(&report_total(&self->base.report)->event);
}

static size_t other_functions_shown(const struct layers_report *self)
{
	return MIN(self->other_functions.list.count, (size_t)OTHER_FUNCTIONS_SHOWN);
}

static void write_cost(const struct layers_report *self, struct json *json,
		       const struct layer_cost *cost)
{
	report_json_cost_fields(&self->base.report, json, cost->all);
	if (shows_waits(self)) {
		report_json_cost(&self->base.report, json, "on_cpu", cost->on_cpu);
		report_json_cost(&self->base.report, json, "off_cpu", cost->off_cpu);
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
	const struct report *report = &self->base.report;
	struct json json = report_begin_json(report);

	write_rows(self, &json);
	json_begin_array(&json, "other_functions");
	for (size_t i = 0; i < other_functions_shown(self); i++) {
		const struct frame_row *row = &self->other_functions.list.items[i];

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
	const struct report *report = &self->base.report;
	const struct event_total *total = report_total(report);

	table_percent(table, percent_of(cost->all.weight, total->cost.weight));
	table_cost(table, report_shown_cost(report, cost->all.weight), total->event.unit);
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
	struct table *table = table_create(&self->base.report.view);

	table_add_column(table, (struct column){ "Share", "percent", COLUMN_NUMBER });
	table_add_column(
		table,
		(struct column){ report_cost_title(report_total(&self->base.report)->event.unit),
				 "weight", COLUMN_NUMBER });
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
	const struct report *report = &self->base.report;
	const struct frame_rows *rows = &self->other_functions;
	size_t count = other_functions_shown(self);
	struct brief_names names = frame_rows_brief_names(rows, count, report);
	struct table *table = table_create(&report->view);

	view_section(&report->view, "The heaviest functions in %s, by self cost", LAYER_OTHER_NAME);
	share_add_columns(table, "Share", "", report_total(report));
	frame_rows_add_name_columns(rows, table);
	for (size_t i = 0; i < count; i++) {
		table_add_row(table, ROW_PLAIN);
		share_add_cells(table, report, rows->list.items[i].costs->self,
				report_total(report));
		frame_rows_add_name_cells(rows, &rows->list.items[i], &names, table);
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
	report_print_heading(
		report, "Cost by layer, from %s%s", path_basename(self->layers.file.path),
		self->base.breakdown.layer_choice == LAYER_OF_ANY_FRAME ? ", by any frame" : "");
	view_blank_line(&report->view);
	print_layers(self);
	/* CSV has room for one table only. */
	if (other_functions_shown(self) && report->view.format != FORMAT_CSV)
		print_other_functions(self);
}

static void deinit(struct report *report)
{
	struct layers_report *self = REPORT_OF(struct layers_report, report);

	frame_rows_deinit(&self->other_functions);
	array_free(&self->idle_rules);
	array_free(&self->rows);
	row_table_deinit(&self->other_leaves);
	row_report_deinit(&self->base);
	layers_deinit(&self->layers);
}

struct report *layers_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .conclude = conclude,
					       .print = print,
					       .deinit = deinit };
	const char *path = args_string(&request->args, "rules");
	struct event_request *events = &request->settings.events;

	if (!path) {
		error_format(err, ERROR_USAGE,
			     "layers needs --rules FILE; see perfsift layers --help");
		return NULL;
	}
	/* The report itself keeps the two apart. */
	if (events->off_cpu == OFF_CPU_SEPARATE)
		events->off_cpu = OFF_CPU_MIXED;

	struct layers_report *self =
		row_report_create(sizeof(*self), &ops, (struct breakdown){ 0 }, BY_FUNCTION);
	self->base.breakdown = layers_breakdown(&self->layers, &request->args);
	self->base.rows.slots = 2;
	self->base.report.query.projection.add = add;
	self->base.report.query.projection.takes_totals = true;
	self->base.report.query.projection.shows_totals = true;
	row_table_init(&self->other_leaves, 1, ROWS_WITH_COST);

	bool ok = layers_load(&self->layers, path, err);
	layers_list_patterns(&self->layers, &request->settings.used_patterns);
	return report_if(&self->base.report, ok);
}
