#include "reports/shared/path_report.h"

#include "base/str.h"
#include "query/query_result.h"
#include "reports/shared/brief_names.h"
#include "reports/shared/share.h"

enum { MATCHES_NAMED = 5 };

struct path_report {
	struct report report;
	struct projection projection;
	const struct path_kind *kind;
	struct path_question question;

	struct paths counted; /* as the parts have them */
	struct paths rows;
	struct paths matches;
	path_list ranked_rows;
	path_list ranked_matches;
	size_t shown_rows;
	struct cost rest; /* of the rows past those */
};

static void *begin(struct query *query)
{
	const struct path_report *self = REPORT_OF(struct path_report, query);
	struct path_part part = {
		.question = &self->question,
		.pattern = { self->question.pattern, query->frames },
		.skip = { self->question.skip, query->frames },
		.end_mark = frame_table_mark(query->frames, self->kind->end_mark),
	};

	return mem_copy(&part, sizeof(part));
}

static void merge(struct query *query, void *state)
{
	struct path_part *part = state;

	paths_merge(&REPORT_OF(struct path_report, query)->counted, &part->paths);
	matcher_deinit(&part->pattern);
	matcher_deinit(&part->skip);
	array_free(&part->path);
	free(part);
}

static bool shows_lines(const struct path_report *self)
{
	return frame_table_naming(self->report.query.frames)->keeps_lines;
}

/* Parts count by frame id. Rows go by what is shown. */
static void add_up_namesakes(struct path_report *self)
{
	struct namesakes functions = { self->report.query.frames };
	struct namesakes sites = { self->report.query.frames, shows_lines(self) };
	ARRAY(uint32_t) row = { 0 };

	for (size_t i = 0; i < paths_count(&self->counted); i++) {
		struct path path = paths_get(&self->counted, i);
		uint32_t match = namesakes_first(&functions, path.ids[0]);

		row.count = 0;
		for (size_t at = 1; at < path.length; at++)
			array_push(&row, namesakes_first(&sites, path.ids[at]));
		paths_add(&self->rows, row.items, row.count, path.cost);
		paths_add(&self->matches, &match, 1, path.cost);
		cost_add(&self->report.matched, path.cost);
	}
	array_free(&row);
	namesakes_deinit(&functions);
	namesakes_deinit(&sites);
}

static bool conclude(struct report *report, struct error *err)
{
	struct path_report *self = REPORT_OF(struct path_report, report);

	query_result_check_pattern(&report->query.result, self->question.pattern);
	query_result_check_pattern(&report->query.result, self->question.skip);
	add_up_namesakes(self);
	self->ranked_rows = paths_ranked(&self->rows, report->query.frames);
	self->ranked_matches = paths_ranked(&self->matches, report->query.frames);
	self->shown_rows = MIN(self->ranked_rows.count, report->view.top);
	for (size_t i = self->shown_rows; i < self->ranked_rows.count; i++)
		cost_add(&self->rest, self->ranked_rows.items[i].cost);
	report->has_matched = true;
	return report->matched.samples || report_no_match(report, self->question.pattern, err);
}

static void write_json_row(const struct path_report *self, struct json *json,
			   const struct path *row)
{
	const struct frame_table *frames = self->report.query.frames;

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
	report_json_cost_fields(&self->report, json, row->cost);
	json_end_object(json);
}

static void print_json(const struct path_report *self)
{
	const struct report *report = &self->report;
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
	const struct report *report = &self->report;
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
}

/* All of a row but its name. */
static void add_row(const struct path_report *self, struct table *table, enum row_style style,
		    struct cost cost)
{
	const struct report *report = &self->report;
	double of_match = percent_of(cost.weight, report->matched.weight);

	table_add_row(table, style);
	table_percent(table, percent_of(cost.weight, report_total(report)->cost.weight));
	table_percent(table, of_match);
	table_cost(table, report_shown_cost(report, cost.weight), report_total(report)->event.unit);
	table_count(table, cost.samples);
	table_bar(table, of_match / 100);
}

static const char *describe_path(const struct path_report *self, const struct brief_names *names,
				 const struct path *row, struct buffer *text)
{
	bool is_for_people = self->report.view.format == FORMAT_TEXT;

	text->size = 0;
	for (size_t i = 0; i < row->length; i++) {
		const struct frame_key *key =
			&frame_table_get(self->report.query.frames, row->ids[i])->key;

		buffer_puts(text, i ? self->kind->separator : "");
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
	const struct report *report = &self->report;
	const struct path *rows = self->ranked_rows.items;
	struct table *table = table_create(&report->view);
	struct brief_names names = { report };
	AUTO_BUFFER struct buffer text = { 0 };

	table_add_column(table, (struct column){ "Of all", "percent", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Of match", "percent_of_match", COLUMN_NUMBER });
	table_add_column(table,
			 (struct column){ report_cost_title(report_total(report)->event.unit),
					  "weight", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Samples", "samples", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "", "", COLUMN_BAR });
	table_add_column(table, (struct column){ self->kind->column, "path", COLUMN_NAME });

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
	report_print_heading(report, "%s %s", self->kind->title,
			     pattern_describe(self->question.pattern));
	print_matches(self);
	view_blank_line(&report->view);
	print_table(self);
}

static void deinit(struct report *report)
{
	struct path_report *self = REPORT_OF(struct path_report, report);

	paths_deinit(&self->counted);
	paths_deinit(&self->rows);
	paths_deinit(&self->matches);
	array_free(&self->ranked_rows);
	array_free(&self->ranked_matches);
}

struct report *path_report_create(const struct path_kind *kind,
				  const struct path_question *question)
{
	static const struct report_ops ops = { conclude, print, deinit };
	struct path_report *self = report_create(sizeof(*self), &ops, NULL);

	self->projection = (struct projection){
		.needs_callers = true, .begin = begin, .add = kind->add, .merge = merge
	};
	self->report.query.projection = &self->projection;
	self->kind = kind;
	self->question = *question;
	return &self->report;
}
