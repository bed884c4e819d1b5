#include "reports/top/top.h"

#include <ctype.h>

#include "base/str.h"
#include "reports/format/digits.h"
#include "reports/shared/frame_rows.h"
#include "reports/shared/name_warnings.h"
#include "reports/shared/row_report.h"
#include "reports/shared/share.h"
#include "reports/top/task_rows.h"

enum { RATIO_MIN_SAMPLES = 10 };

/* Both events are among those of the query. */
struct ratio_question {
	const char *numerator; /* NULL for no ratio */
	const char *denominator;
	size_t min_samples; /* of the denominator, for a row to be shown */
};

struct top {
	struct row_report base;
	struct ratio_question ratio;
	struct row_table tasks;
	struct frame_rows rows;
	size_t shown_rows;
	bool has_totals; /* apart from self cost */
	bool is_self_only;

	/* With a ratio. */
	size_t numerator; /* slots */
	size_t denominator;
	size_t thin_rows; /* left out for too few samples */
};

static const struct event_total *top_total(const struct top *top, size_t slot)
{
	return &top->base.report.query.result.totals.items[slot];
}

/* Of all that was selected. Not finite if the denominator has no weight. */
static double top_overall_ratio(const struct top *top)
{
	return (double)top_total(top, top->numerator)->cost.weight /
	       (double)top_total(top, top->denominator)->cost.weight;
}

static struct sample_rows find_frames(struct classifier *classifier, const struct sample *sample)
{
	(void)classifier;
	return (struct sample_rows){ .ids = sample->frames, .count = sample->depth };
}

/* An inlined call that only another rule asked for takes no self cost from the function around it.
 */
static bool is_leaf_of_match(struct classifier *classifier, uint32_t frame)
{
	const struct frame_table *frames = classifier->match.frames;

	return matcher_test(&classifier->match, frame) ||
	       frame_table_naming(frames)->keeps_inlined ||
	       !(frame_table_get(frames, frame)->key.flags & FRAME_INLINED) ||
	       frame_grouper_counts_as_call(&classifier->grouper, frame);
}

static struct sample_rows find_leaf(struct classifier *classifier, const struct sample *sample)
{
	const uint32_t *leaf = sample->frames;

	if (!classifier->breakdown->match)
		return (struct sample_rows){ .ids = leaf, .count = 1 };
	while (leaf < sample->frames + sample->depth - 1 && !is_leaf_of_match(classifier, *leaf))
		leaf++;
	return (struct sample_rows){ .ids = leaf,
				     .count = matcher_test(&classifier->match, *leaf) };
}

static struct sample_rows find_first_frame(struct classifier *classifier,
					   const struct sample *sample)
{
	(void)classifier;
	return (struct sample_rows){ .ids = sample->frames, .count = 1 };
}

static struct sample_rows find_thread(struct classifier *classifier, const struct sample *sample)
{
	(void)classifier;
	return (struct sample_rows){ .ids = &sample->thread, .count = 1 };
}

static struct sample_rows find_process(struct classifier *classifier, const struct sample *sample)
{
	(void)classifier;
	return (struct sample_rows){ .ids = &sample->process, .count = 1 };
}

struct breakdown top_breakdown(void)
{
	return (struct breakdown){ .find_rows = find_frames };
}

struct breakdown top_leaf_breakdown(const struct pattern *match)
{
	return (struct breakdown){ .find_rows = find_leaf, .match = match };
}

static bool find_slot(const struct profile_scan *scan, const char *name, size_t *slot,
		      struct error *err)
{
	const struct profile *profile = scan->profile;
	const struct profile_event *named = event_named(profile, name);

	/* A switch is counted as the wait that it starts. */
	array_for_each (event, &profile->events) {
		uint32_t plus_one = scan->events.slot_plus_one.items[event - profile->events.items];

		if (plus_one && named &&
		    (event == named || (named->starts_wait && event->is_wait))) {
			*slot = plus_one - 1;
			return true;
		}
	}
	return error_set(err, ERROR_USAGE, "--trace-offcpu leaves out %s, which --ratio needs",
			 name);
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct top *self = REPORT_OF(struct top, query);
	const struct ratio_question *ratio = &self->ratio;
	size_t slots = scan->events.slots.count;

	if (query->result.windows.count && self->base.rows.slots != slots)
		return error_set(err, ERROR_USAGE,
				 "the names mean %zu events here, and %zu in the first recording",
				 slots, self->base.rows.slots);

	self->base.rows.slots = slots;
	if (!ratio->numerator)
		return true;
	return find_slot(scan, ratio->numerator, &self->numerator, err) &&
	       find_slot(scan, ratio->denominator, &self->denominator, err) &&
	       (self->numerator != self->denominator ||
		error_set(err, ERROR_USAGE, "--ratio needs two events, but %s and %s are one",
			  ratio->numerator, ratio->denominator));
}

/* Only the denominator needs many samples: no misses in a thousand loads is a finding. */
static void keep_rows_with_ratios(struct top *self)
{
	struct frame_rows *rows = &self->rows;
	size_t kept = 0;

	array_for_each (row, &rows->list) {
		struct cost above = frame_rows_measure(rows, row, self->numerator);
		struct cost below = frame_rows_measure(rows, row, self->denominator);

		if (below.samples >= self->ratio.min_samples && below.weight) {
			row->ratio = (double)above.weight / (double)below.weight;
			rows->list.items[kept++] = *row;
		} else if (above.samples || below.samples) {
			self->thin_rows++;
		}
	}
	rows->list.count = kept;
	if (!kept && self->thin_rows)
		warn(&self->base.report.query.result.warnings, WARN_TOO_FEW_SAMPLES,
		     .count = self->ratio.min_samples,
		     .name = top_total(self, self->denominator)->event.name);
}

static void warn_of_folding(struct top *self)
{
	struct folded_functions folded = { .query = &self->base.report.query };

	for (size_t i = 0; i < self->shown_rows; i++) {
		const struct frame_row *row = &self->rows.list.items[i];

		if (self->rows.subject == SUBJECT_FUNCTION)
			folded_functions_add(&folded, row->frame, row->costs[0].total.weight);
	}
	folded_functions_warn(&folded);
}

static bool conclude(struct report *report, struct error *err)
{
	struct top *self = REPORT_OF(struct top, report);

	(void)err;
	if (self->rows.subject >= SUBJECT_TID)
		task_rows_fill(&self->rows, &self->tasks, &self->base.rows, &report->query);
	else
		frame_rows_fill(&self->rows, &self->base.rows, report->query.frames);
	if (self->ratio.numerator)
		keep_rows_with_ratios(self);
	frame_rows_sort(&self->rows);
	self->shown_rows = MIN(self->rows.list.count, report->view.top);
	warn_of_folding(self);
	return true;
}

static void write_events(const struct top *self, struct json *json)
{
	json_begin_array(json, "events");
	for (size_t slot = 0; slot < self->base.rows.slots; slot++) {
		const struct event_total *total = top_total(self, slot);

		json_begin_object(json, NULL);
		json_string(json, "name", total->event.name);
		json_string(json, "unit", total->event.unit);
		report_json_cost_fields(&self->base.report, json, total->cost);
		if (self->shown_rows < self->rows.list.count)
			report_json_cost(&self->base.report, json, "rest",
					 frame_rows_rest(&self->rows, self->shown_rows, slot));
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_ratio(const struct top *self, struct json *json)
{
	json_begin_object(json, "ratio");
	json_string(json, "numerator", top_total(self, self->numerator)->event.name);
	json_string(json, "denominator", top_total(self, self->denominator)->event.name);
	json_string(json, "measure", self->rows.by_total ? "total" : "self");
	json_double(json, "overall", top_overall_ratio(self));
	json_unsigned(json, "min_samples", self->ratio.min_samples);
	json_unsigned(json, "rows_left_out", self->thin_rows);
	json_end_object(json);
}

static void write_costs(const struct top *self, struct json *json, const struct row_costs *cost)
{
	report_json_cost(&self->base.report, json, "self", cost->self);
	if (!self->is_self_only)
		report_json_cost(&self->base.report, json, "total", cost->total);
}

static void write_row(const struct top *self, struct json *json, const struct frame_row *row)
{
	json_begin_object(json, NULL);
	json_string(json, "name", row->name);
	json_string(json, "binary", row->binary);
	if (self->rows.subject == SUBJECT_TID || self->rows.subject == SUBJECT_PID)
		json_signed(json, self->rows.subject == SUBJECT_TID ? "tid" : "pid", row->task.id);
	write_costs(self, json, &row->costs[0]);
	if (self->base.rows.slots > 1) {
		json_begin_array(json, "events");
		for (size_t slot = 0; slot < self->base.rows.slots; slot++) {
			json_begin_object(json, NULL);
			json_string(json, "name", top_total(self, slot)->event.name);
			write_costs(self, json, &row->costs[slot]);
			json_end_object(json);
		}
		json_end_array(json);
	}
	if (self->ratio.numerator)
		json_double(json, "ratio", row->ratio);
	json_end_object(json);
}

static void print_json(const struct top *self)
{
	const struct report *report = &self->base.report;
	struct json json = report_begin_json(report);

	if (self->base.rows.slots > 1)
		write_events(self, &json);
	if (self->ratio.numerator)
		write_ratio(self, &json);
	json_begin_array(&json, "rows");
	for (size_t i = 0; i < self->shown_rows; i++)
		write_row(self, &json, &self->rows.list.items[i]);
	json_end_array(&json);
	if (self->shown_rows < self->rows.list.count)
		report_json_cost(report, &json, "rest",
				 frame_rows_rest(&self->rows, self->shown_rows, 0));
	report_end_json(report, &json);
}

static bool has_ratio(const struct top *self)
{
	return self->ratio.numerator != NULL;
}

/* People get only the ranked measure of each of several events, so that they fit side by side. */
static bool shows_one_measure(const struct top *self)
{
	return self->base.rows.slots > 1 && self->base.report.view.format != FORMAT_CSV;
}

static void add_event_columns(const struct top *self, struct table *table, size_t slot)
{
	const struct event_total *total = top_total(self, slot);
	bool has_stacks = subject_has_stacks(self->rows.subject);
	AUTO_FREE char *event =
		self->base.rows.slots > 1 ? mem_printf("%s_", total->event.name) : mem_strdup("");
	AUTO_FREE char *self_prefix = mem_printf("%sself_", event);
	AUTO_FREE char *total_prefix = mem_printf("%stotal_", event);
	AUTO_FREE char *samples_key = mem_printf("%sself_samples", event);

	if (shows_one_measure(self)) {
		share_add_columns(table, total->event.name, event, total);
		return;
	}
	share_add_columns(table, has_stacks ? "Self" : "Share", self_prefix, total);
	table_add_column(table, (struct column){ "Samples", samples_key, COLUMN_NUMBER });
	if (self->has_totals)
		share_add_columns(table, "Total", total_prefix, total);
}

/* `cost` is NULL where totals cannot be added up. */
static void add_total_cells(const struct top *self, struct table *table, size_t slot,
			    const struct cost *cost)
{
	if (cost)
		share_add_cells(table, &self->base.report, *cost, top_total(self, slot));
	else
		share_add_blanks(table, top_total(self, slot));
}

static void add_event_cells(const struct top *self, struct table *table, size_t slot,
			    struct cost own, const struct cost *total)
{
	if (shows_one_measure(self)) {
		add_total_cells(self, table, slot, self->rows.by_total ? total : &own);
		return;
	}
	share_add_cells(table, &self->base.report, own, top_total(self, slot));
	table_count(table, own.samples);
	if (self->has_totals)
		add_total_cells(self, table, slot, total);
}

static double rank_of(const struct top *self, const struct frame_row *row)
{
	return has_ratio(self) ? row->ratio :
				 (double)frame_rows_measure(&self->rows, row, 0).weight;
}

static void add_row(const struct top *self, struct table *table, const struct frame_row *row,
		    const struct brief_names *names)
{
	double highest = rank_of(self, &self->rows.list.items[0]);

	table_add_row(table, ROW_PLAIN);
	if (has_ratio(self))
		table_decimal(table, row->ratio,
			      self->base.report.view.format == FORMAT_CSV ?
				      DECIMALS_MAX :
				      units_decimals_for(highest / 10));
	for (size_t slot = 0; slot < self->base.rows.slots; slot++)
		add_event_cells(self, table, slot, row->costs[slot].self, &row->costs[slot].total);
	table_bar(table, highest > 0 ? rank_of(self, row) / highest : 0);
	frame_rows_add_name_cells(&self->rows, row, names, table);
}

static void add_rest(const struct top *self, struct table *table)
{
	table_add_row(table, ROW_DIM);
	if (has_ratio(self))
		table_blank(table);
	for (size_t slot = 0; slot < self->base.rows.slots; slot++)
		add_event_cells(self, table, slot,
				frame_rows_rest(&self->rows, self->shown_rows, slot), NULL);
	table_bar(table, 0);
	table_rest_name(table, "", self->rows.list.count - self->shown_rows);
}

static void print_ratio_lines(const struct top *self)
{
	const struct view *view = &self->base.report.view;
	const char *denominator = top_total(self, self->denominator)->event.name;
	size_t min_samples = self->ratio.min_samples;
	double overall = top_overall_ratio(self);

	view_line(view, "The ratio is %s / %s; overall it is %s",
		  top_total(self, self->numerator)->event.name, denominator,
		  units_decimal(overall, units_decimals_for(overall)).text);
	if (self->thin_rows)
		view_line(view,
			  "Left out: %s row%s with fewer than %zu sample%s of %s (--min-samples)",
			  units_count(self->thin_rows).text, plural(self->thin_rows), min_samples,
			  plural(min_samples), denominator);
}

static void print_heading(const struct top *self)
{
	const struct report *report = &self->base.report;
	const char *subject = subject_title(self->rows.subject);
	const char *measure = self->rows.by_total ? "Total cost" : "Self cost";
	bool names_measure = shows_one_measure(self) && subject_has_stacks(self->rows.subject);

	report_print_heading(report, "%s by %c%s", names_measure ? measure : "Cost",
			     tolower(subject[0]), subject + 1);
	for (size_t slot = 1; slot < self->base.rows.slots; slot++) {
		const struct event_total *total = top_total(self, slot);

		view_line(
			&report->view, "100%% of %s is %s in %s sample%s", total->event.name,
			units_cost(report_shown_cost(report, total->cost.weight), total->event.unit)
				.text,
			units_count(total->cost.samples).text, plural(total->cost.samples));
	}
	if (has_ratio(self))
		print_ratio_lines(self);
	view_blank_line(&report->view);
}

static void print_table(const struct top *self)
{
	struct table *table = table_create(&self->base.report.view);
	struct brief_names names =
		frame_rows_brief_names(&self->rows, self->shown_rows, &self->base.report);

	print_heading(self);
	if (has_ratio(self))
		table_add_column(table, (struct column){ "Ratio", "ratio", COLUMN_NUMBER });
	for (size_t slot = 0; slot < self->base.rows.slots; slot++)
		add_event_columns(self, table, slot);
	table_add_column(table, (struct column){ "", "", COLUMN_BAR });
	frame_rows_add_name_columns(&self->rows, table);

	for (size_t i = 0; i < self->shown_rows; i++)
		add_row(self, table, &self->rows.list.items[i], &names);
	if (self->shown_rows < self->rows.list.count)
		add_rest(self, table);
	table_print(table);
	table_destroy(table);
	brief_names_deinit(&names);
}

static void print(struct report *report)
{
	if (report->view.format == FORMAT_JSON)
		print_json(REPORT_OF(struct top, report));
	else
		print_table(REPORT_OF(struct top, report));
}

static void deinit(struct report *report)
{
	struct top *self = REPORT_OF(struct top, report);

	frame_rows_deinit(&self->rows);
	row_table_deinit(&self->tasks);
	row_report_deinit(&self->base);
}

/*
 * A name such as cpu/event=0x3c/u holds two slashes, and only modifiers follow the second. That
 * tells which of three slashes divides. NULL if there is no telling.
 */
static const char *find_division(const char *text)
{
	const char *slashes[6];
	size_t count = 0;

	for (const char *at = text; count < COUNT_OF(slashes) && (at = strchr(at, '/')); at++)
		slashes[count++] = at;
	if (count == 3) {
		const char *modifiers = slashes[1] + 1;
		bool ends_name = modifiers + strspn(modifiers, "ukhIGHpPSDWebR") == slashes[2];

		return ends_name && slashes[2][1] ? slashes[2] : slashes[0];
	}
	return count == 1 || count == 5 ? slashes[count / 2] : NULL;
}

static bool read_ratio(struct request *request, struct ratio_question *ratio, struct error *err)
{
	struct settings *settings = &request->settings;
	const char *text = args_string(&request->args, "ratio");

	if (!text)
		return !args_flag(&request->args, "min-samples") ||
		       error_set(err, ERROR_USAGE, "--min-samples goes with --ratio");
	if (settings->weighs_by_samples)
		return error_set(err, ERROR_USAGE,
				 "--ratio divides periods, so it cannot go with --weight samples");

	const char *spaced = strstr(text, " / ");
	const char *division = spaced ? spaced : find_division(text);
	const char *after = division ? division + strlen(spaced ? " / " : "/") : "";
	if (division == text || !*after)
		return error_set(err, ERROR_USAGE,
				 "--ratio takes two events, as A/B or 'A / B', not '%s'", text);

	ratio->numerator = arena_text(&settings->arena, text, (size_t)(division - text));
	ratio->denominator = after;
	ratio->min_samples = RATIO_MIN_SAMPLES;
	array_push(&settings->events.names, ratio->numerator);
	array_push(&settings->events.names, ratio->denominator);
	return args_count(&request->args, "min-samples", 1, SIZE_MAX, &ratio->min_samples, err);
}

struct report *top_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .conclude = conclude,
					       .print = print,
					       .deinit = deinit };
	static const char *const subjects[] = { "function", "binary", "thread", "process",   "file",
						"line",	    "tid",    "pid",	"recording", NULL };
	static const char *const orders[] = { "self", "total", NULL };
	static const struct {
		struct breakdown breakdown;
		enum frame_group by;
	} ways[SUBJECT_RECORDING + 1] = {
		[SUBJECT_FUNCTION] = { { find_frames }, BY_FUNCTION },
		[SUBJECT_BINARY] = { { find_frames }, BY_BINARY },
		[SUBJECT_THREAD] = { { find_thread }, BY_FUNCTION },
		[SUBJECT_PROCESS] = { { find_process }, BY_FUNCTION },
		[SUBJECT_FILE] = { { find_frames }, BY_FILE },
		[SUBJECT_LINE] = { { find_frames }, BY_LINE },
	};
	struct naming *naming = &request->settings.naming;
	struct ratio_question ratio = { 0 };
	int subject = SUBJECT_FUNCTION;
	int sorts_by_total = false;

	if (!args_choice(&request->args, "by", subjects, &subject, err) ||
	    !args_choice(&request->args, "sort", orders, &sorts_by_total, err) ||
	    !read_ratio(request, &ratio, err))
		return NULL;

	bool is_self_only = args_flag(&request->args, "no-children");
	if (is_self_only && sorts_by_total) {
		error_format(err, ERROR_USAGE,
			     "--no-children finds no totals, so it cannot go with --sort total");
		return NULL;
	}
	/* The line that was running is that of the innermost inlined call. */
	if (subject == SUBJECT_FILE || subject == SUBJECT_LINE)
		naming->keeps_lines = naming->keeps_inlined = true;

	struct top *self =
		row_report_create(sizeof(*self), &ops, ways[subject].breakdown, ways[subject].by);
	self->base.report.query.projection.coverage = COVERS_NAMED_EVENTS;
	self->base.report.query.projection.enter = enter;
	if (subject >= SUBJECT_TID)
		self->base.breakdown = task_breakdown((enum row_subject)subject);
	else if (is_self_only && subject_has_stacks((enum row_subject)subject))
		self->base.breakdown.find_rows = find_first_frame;
	self->is_self_only = is_self_only;
	self->has_totals = subject_has_stacks((enum row_subject)subject) && !is_self_only;
	self->base.report.query.projection.shows_totals = self->has_totals;
	self->base.report.query.projection.skips_callers = is_self_only;
	self->base.report.query.projection.takes_totals =
		ways[subject].breakdown.find_rows == find_frames;
	self->ratio = ratio;
	self->rows = (struct frame_rows){ (enum row_subject)subject, sorts_by_total };
	return &self->base.report;
}
