#include <ctype.h>

#include "base/str.h"
#include "reports/format/digits.h"
#include "reports/shared/share.h"
#include "reports/top_findings.h"

static bool has_ratio(const struct top *self)
{
	return self->question.ratio.numerator != NULL;
}

/* People get only the ranked measure of each of several events, so that they fit side by side. */
static bool shows_one_measure(const struct top *self)
{
	return self->tally.slots > 1 && self->report.view.format != FORMAT_CSV;
}

static void add_event_columns(const struct top *self, struct table *table, size_t slot)
{
	const struct event_total *total = top_total(self, slot);
	bool has_stacks = tally_has_stacks(self->question.by);
	AUTO_FREE char *event =
		self->tally.slots > 1 ? mem_printf("%s_", total->event.name) : mem_strdup("");
	AUTO_FREE char *self_prefix = mem_printf("%sself_", event);
	AUTO_FREE char *total_prefix = mem_printf("%stotal_", event);
	AUTO_FREE char *samples_key = mem_printf("%sself_samples", event);

	if (shows_one_measure(self)) {
		share_add_columns(table, total->event.name, event, total);
		return;
	}
	share_add_columns(table, has_stacks ? "Self" : "Share", self_prefix, total);
	table_add_column(table, (struct column){ "Samples", samples_key, COLUMN_NUMBER });
	if (has_stacks)
		share_add_columns(table, "Total", total_prefix, total);
}

/* `cost` is NULL where totals cannot be added up. */
static void add_total_cells(const struct top *self, struct table *table, size_t slot,
			    const struct cost *cost)
{
	if (cost) {
		share_add_cells(table, &self->report, *cost, top_total(self, slot));
	} else {
		table_blank(table);
		table_blank(table);
	}
}

static void add_event_cells(const struct top *self, struct table *table, size_t slot,
			    struct cost own, const struct cost *total)
{
	if (shows_one_measure(self)) {
		add_total_cells(self, table, slot, self->rows.by_total ? total : &own);
		return;
	}
	share_add_cells(table, &self->report, own, top_total(self, slot));
	table_count(table, own.samples);
	if (tally_has_stacks(self->question.by))
		add_total_cells(self, table, slot, total);
}

static double rank_of(const struct top *self, const struct tally_row *row)
{
	return has_ratio(self) ? row->ratio :
				 (double)tally_rows_measure(&self->rows, row, 0).weight;
}

static void add_row(const struct top *self, struct table *table, const struct tally_row *row,
		    const struct brief_names *names)
{
	double highest = rank_of(self, &self->rows.list.items[0]);

	table_add_row(table, ROW_PLAIN);
	if (has_ratio(self))
		table_decimal(table, row->ratio,
			      self->report.view.format == FORMAT_CSV ?
				      DECIMALS_MAX :
				      units_decimals_for(highest / 10));
	for (size_t slot = 0; slot < self->tally.slots; slot++)
		add_event_cells(self, table, slot, row->costs[slot].self, &row->costs[slot].total);
	table_bar(table, highest > 0 ? rank_of(self, row) / highest : 0);
	tally_rows_add_name_cells(&self->rows, row, names, table);
}

static void add_rest(const struct top *self, struct table *table)
{
	table_add_row(table, ROW_DIM);
	if (has_ratio(self))
		table_blank(table);
	for (size_t slot = 0; slot < self->tally.slots; slot++)
		add_event_cells(self, table, slot,
				tally_rows_rest(&self->rows, self->shown_rows, slot), NULL);
	table_bar(table, 0);
	table_rest_name(table, "", self->rows.list.count - self->shown_rows);
}

static void print_ratio_lines(const struct top *self)
{
	const struct view *view = &self->report.view;
	const char *denominator = top_total(self, self->denominator)->event.name;
	size_t min_samples = self->question.ratio.min_samples;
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
	const struct report *report = &self->report;
	const char *subject = tally_subject(self->question.by);
	const char *measure = self->rows.by_total ? "Total cost" : "Self cost";
	bool names_measure = shows_one_measure(self) && tally_has_stacks(self->question.by);

	report_print_heading(report, "%s by %c%s", names_measure ? measure : "Cost",
			     tolower(subject[0]), subject + 1);
	for (size_t slot = 1; slot < self->tally.slots; slot++) {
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

void top_print_table(const struct top *self)
{
	struct table *table = table_create(&self->report.view);
	struct brief_names names =
		tally_rows_brief_names(&self->rows, self->shown_rows, &self->report);

	print_heading(self);
	if (has_ratio(self))
		table_add_column(table, (struct column){ "Ratio", "ratio", COLUMN_NUMBER });
	for (size_t slot = 0; slot < self->tally.slots; slot++)
		add_event_columns(self, table, slot);
	table_add_column(table, (struct column){ "", "", COLUMN_BAR });
	tally_rows_add_name_columns(&self->rows, table);

	for (size_t i = 0; i < self->shown_rows; i++)
		add_row(self, table, &self->rows.list.items[i], &names);
	if (self->shown_rows < self->rows.list.count)
		add_rest(self, table);
	table_print(table);
	table_destroy(table);
	brief_names_deinit(&names);
}
