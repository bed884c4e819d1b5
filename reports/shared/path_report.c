#include "reports/shared/path_report.h"

#include <string.h>

#include "base/str.h"
#include "query/broken_stacks.h"
#include "query/query_result.h"
#include "reports/shared/brief_names.h"
#include "reports/shared/name_warnings.h"
#include "reports/shared/row_report.h"
#include "reports/shared/share.h"

enum { MATCHES_NAMED = 5, LEFT_OUT_PERCENT_MIN = 25 };

struct path {
	const uint32_t *ids;
	size_t length;
	struct cost cost;
};

typedef ARRAY(struct path) path_list;

struct path_report {
	struct row_report base; /* its rows start with the frame that matched */
	const struct path_words *words;

	struct row_table paths;
	struct row_table matches;
	path_list ranked_rows;
	path_list ranked_matches;
	size_t shown_rows;
	struct cost rest; /* of the rows past those */
};

static bool shows_lines(const struct path_report *self)
{
	return frame_table_naming(self->base.report.query.frames)->keeps_lines;
}

/* A function is one match, whichever of its lines matched. */
static void add_up_matches(struct path_report *self)
{
	const struct row_table *rows = &self->base.rows;
	AUTO_FREE uint32_t *functions = frames_first_by_name(self->base.report.query.frames);

	for (size_t i = 0; i < row_table_count(rows); i++) {
		struct row_key match = { &functions[row_table_key(rows, i).ids[0]], 1 };

		cost_add(&row_table_costs(&self->matches, row_table_add(&self->matches, match))
				  ->total,
			 row_table_costs(rows, i)->total);
	}
}

static int compare_frames(const struct frame *a, const struct frame *b)
{
	int order = strcmp(a->shown, b->shown);

	if (!order)
		order = strcmp(a->key.file ? a->key.file : "", b->key.file ? b->key.file : "");
	return order ? order : COMPARE(a->key.line, b->key.line);
}

static int compare_paths(const void *left, const void *right, void *frames)
{
	const struct path *a = left;
	const struct path *b = right;
	int order = COMPARE(b->cost.weight, a->cost.weight);

	for (size_t i = 0; !order && i < a->length && i < b->length; i++)
		order = compare_frames(frame_table_get(frames, a->ids[i]),
				       frame_table_get(frames, b->ids[i]));
	return order ? order : COMPARE(a->length, b->length);
}

/* By weight and then by name. The list points into the table. */
static path_list rank(const struct row_table *table, struct frame_table *frames)
{
	path_list list = { 0 };

	array_reserve(&list, row_table_count(table));
	for (size_t i = 0; i < row_table_count(table); i++) {
		struct row_key key = row_table_key(table, i);

		array_push(&list,
			   (struct path){ key.ids, key.length, row_table_costs(table, i)->total });
	}
	qsort_r(list.items, list.count, sizeof(*list.items), compare_paths, frames);
	return list;
}

/* The C library and the runtimes also start every thread, so all is among their callees. */
static void warn_of_callees(struct path_report *self)
{
	const struct pattern *match = self->base.breakdown.match;
	uint64_t left_out = self->base.left_out.weight;
	double percent =
		percent_of(left_out, saturating_add(left_out, self->base.rows.matched.cost.weight));

	if (percent >= LEFT_OUT_PERCENT_MIN && !pattern_has_set(match, SET_LIBC) &&
	    !pattern_has_set(match, SET_STL) && !pattern_has_set(match, SET_RUNTIME))
		warn(&self->base.report.query.result.warnings, WARN_CALLEES_LEFT_OUT,
		     .name = pattern_describe(match), .percent = percent);
}

static void warn_of_folding(struct path_report *self)
{
	const struct row_table *rows = &self->base.rows;
	struct folded_functions folded = { .query = &self->base.report.query };

	for (size_t i = 0; i < row_table_count(rows); i++)
		for (size_t at = 0; at < row_table_key(rows, i).length; at++)
			folded_functions_add(&folded, row_table_key(rows, i).ids[at],
					     row_table_costs(rows, i)->total.weight);
	folded_functions_warn(&folded);
}

static bool conclude(struct report *report, struct error *err)
{
	struct path_report *self = REPORT_OF(struct path_report, report);

	query_result_check_pattern(&report->query.result, self->base.breakdown.match);
	query_result_check_pattern(&report->query.result, self->base.breakdown.skip);
	row_table_merge_part(&self->paths, &self->base.rows, 1, SIZE_MAX);
	add_up_matches(self);
	self->ranked_rows = rank(&self->paths, report->query.frames);
	self->ranked_matches = rank(&self->matches, report->query.frames);
	self->shown_rows = MIN(self->ranked_rows.count, report->view.top);
	for (size_t i = self->shown_rows; i < self->ranked_rows.count; i++)
		cost_add(&self->rest, self->ranked_rows.items[i].cost);
	warn_of_callees(self);
	warn_of_folding(self);
	report->has_matched = true;
	report->matched = self->base.rows.matched.cost;
	report->matched_broken = self->base.rows.matched_broken;
	return report->matched.samples || report_no_match(report, self->base.breakdown.match, err);
}

static void write_json_row(const struct path_report *self, struct json *json,
			   const struct path *row)
{
	const struct frame_table *frames = self->base.report.query.frames;

	json_begin_object(json, NULL);
	json_begin_array(json, "path");
	for (size_t i = 0; i < row->length; i++)
		json_string(json, NULL, frame_table_name(frames, row->ids[i]));
	json_end_array(json);
	if (shows_lines(self)) {
		json_begin_array(json, "lines");
		for (size_t i = 0; i < row->length; i++) {
			const struct frame_key *key = &frame_table_get(frames, row->ids[i])->key;
			AUTO_FREE char *site =
				key->file ? mem_printf("%s:%u", key->file, key->line) : NULL;
			json_string(json, NULL, site);
		}
		json_end_array(json);
	}
	report_json_cost_fields(&self->base.report, json, row->cost);
	json_end_object(json);
}

static void print_json(const struct path_report *self)
{
	const struct report *report = &self->base.report;
	struct json json = report_begin_json(report);

	json_begin_array(&json, "functions");
	array_for_each (match, &self->ranked_matches) {
		json_begin_object(&json, NULL);
		json_string(&json, "name", frame_table_name(report->query.frames, match->ids[0]));
		report_json_cost_fields(report, &json, match->cost);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_begin_array(&json, "rows");
	for (size_t i = 0; i < self->shown_rows; i++)
		write_json_row(self, &json, &self->ranked_rows.items[i]);
	json_end_array(&json);
	if (self->rest.samples)
		report_json_cost(report, &json, "rest", self->rest);
	report_end_json(report, &json);
}

static void print_matches(const struct path_report *self)
{
	const struct report *report = &self->base.report;
	const path_list *matches = &self->ranked_matches;
	size_t named = MIN(matches->count, (size_t)MATCHES_NAMED);
	struct brief_names names = { report };
	AUTO_BUFFER struct buffer line = { 0 };

	for (size_t i = 0; i < named; i++)
		brief_names_add(&names, matches->items[i].ids[0]);
	buffer_printf(&line, "%.2f%% matched, %s, in",
		      percent_of(report->matched.weight, report_total(report)->cost.weight),
		      report_describe_cost(report, report->matched).text);
	if (matches->count == 1)
		view_line(&report->view, "%s %s", buffer_text(&line),
			  brief_names_get(&names, matches->items[0].ids[0]));
	else
		view_line(&report->view, "%s %zu functions:", buffer_text(&line), matches->count);
	for (size_t i = 0; matches->count > 1 && i < named; i++)
		view_line(&report->view, "  %5.1f%%  %s",
			  percent_of(matches->items[i].cost.weight, report->matched.weight),
			  brief_names_get(&names, matches->items[i].ids[0]));
	if (matches->count > named)
		view_line(&report->view, "  and %zu more, which --format json lists",
			  matches->count - named);
	brief_names_deinit(&names);

	struct cost at_most = report_matched_at_most(report);
	if (broken_stacks_matter(&report->query) && at_most.samples > report->matched.samples)
		view_line(&report->view, "%.2f%% at most, if the broken stacks belong to it too",
			  percent_of(at_most.weight, report_total(report)->cost.weight));
}

/* All of a row but its name. */
static void add_row(const struct path_report *self, struct table *table, enum row_style style,
		    struct cost cost)
{
	const struct report *report = &self->base.report;
	double of_match = percent_of(cost.weight, report->matched.weight);

	table_add_row(table, style);
	table_percent(table, percent_of(cost.weight, report_total(report)->cost.weight));
	table_percent(table, of_match);
	table_cost(table, report_shown_cost(report, cost.weight), report_total(report)->event.unit);
	share_add_waiting_cell(table, report, cost, report_total(report));
	table_count(table, cost.samples);
	table_bar(table, of_match / 100);
}

static const char *describe_path(const struct path_report *self, const struct brief_names *names,
				 const struct path *row, struct buffer *text)
{
	bool is_for_people = self->base.report.view.format == FORMAT_TEXT;

	text->size = 0;
	for (size_t i = 0; i < row->length; i++) {
		const struct frame_key *key =
			&frame_table_get(self->base.report.query.frames, row->ids[i])->key;

		buffer_puts(text, i ? self->words->separator : "");
		buffer_puts(text, brief_names_get(names, row->ids[i]));
		if (key->file)
			buffer_printf(text, " at %s:%u",
				      is_for_people ? path_basename(key->file) : key->file,
				      key->line);
	}
	return buffer_text(text);
}

static void print_table(const struct path_report *self)
{
	const struct report *report = &self->base.report;
	const struct path *rows = self->ranked_rows.items;
	struct table *table = table_create(&report->view);
	struct brief_names names = { report };
	AUTO_BUFFER struct buffer text = { 0 };

	table_add_column(table, (struct column){ "Of all", "percent", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Of match", "percent_of_match", COLUMN_NUMBER });
	table_add_column(table,
			 (struct column){ report_cost_title(report_total(report)->event.unit),
					  "weight", COLUMN_NUMBER });
	share_add_waiting_column(table, "", report_total(report));
	table_add_column(table, (struct column){ "Samples", "samples", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "", "", COLUMN_BAR });
	table_add_column(table, (struct column){ self->words->column, "path", COLUMN_NAME });

	for (size_t i = 0; i < self->shown_rows; i++)
		for (size_t at = 0; at < rows[i].length; at++)
			brief_names_add(&names, rows[i].ids[at]);
	for (size_t i = 0; i < self->shown_rows; i++) {
		add_row(self, table, ROW_PLAIN, rows[i].cost);
		table_text(table, describe_path(self, &names, &rows[i], &text));
	}
	if (self->rest.samples) {
		add_row(self, table, ROW_DIM, self->rest);
		table_rest_name(table, "", self->ranked_rows.count - self->shown_rows);
	}
	table_print(table);
	table_destroy(table);
	brief_names_deinit(&names);
}

static void print(struct report *report)
{
	const struct path_report *self = REPORT_OF(struct path_report, report);

	if (report->view.format == FORMAT_JSON) {
		print_json(self);
		return;
	}
	report_print_heading(report, "%s %s", self->words->title,
			     pattern_describe(self->base.breakdown.match));
	print_matches(self);
	view_blank_line(&report->view);
	print_table(self);
}

static void deinit(struct report *report)
{
	struct path_report *self = REPORT_OF(struct path_report, report);

	row_report_deinit(&self->base);
	row_table_deinit(&self->paths);
	row_table_deinit(&self->matches);
	array_free(&self->ranked_rows);
	array_free(&self->ranked_matches);
}

struct report *path_report_create(struct request *request, const struct path_words *words,
				  struct breakdown breakdown, struct error *err)
{
	static const struct report_ops ops = { .conclude = conclude,
					       .print = print,
					       .deinit = deinit };

	if (!breakdown.match)
		breakdown.match = settings_compile(&request->settings, &request->pattern, 1,
						   PATTERN_FOR_FRAMES, err);
	if (!breakdown.match ||
	    !args_count(&request->args, "depth", 1, UINT32_MAX, &breakdown.depth, err))
		return NULL;

	struct path_report *self = row_report_create(sizeof(*self), &ops, breakdown, BY_CALL_SITE);
	self->base.report.query.projection.needs_callers = true;
	self->base.report.query.projection.takes_totals = true;
	self->words = words;
	row_table_init(&self->paths, 1, ROWS_WITH_COST);
	row_table_init(&self->matches, 1, ROWS_WITH_COST);
	return &self->base.report;
}
