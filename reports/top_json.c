/* The keys of a single event are always there, and are those of the first. */
#include "reports/top_findings.h"

static void write_events(const struct top *self, struct json *json)
{
	json_begin_array(json, "events");
	for (size_t slot = 0; slot < self->tally.slots; slot++) {
		const struct event_total *total = top_total(self, slot);

		json_begin_object(json, NULL);
		json_string(json, "name", total->event.name);
		json_string(json, "unit", total->event.unit);
		report_json_cost_fields(&self->report, json, total->cost);
		if (self->shown_rows < self->rows.list.count)
			report_json_cost(&self->report, json, "rest",
					 tally_rows_rest(&self->rows, self->shown_rows, slot));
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
	json_unsigned(json, "min_samples", self->question.ratio.min_samples);
	json_unsigned(json, "rows_left_out", self->thin_rows);
	json_end_object(json);
}

static void write_costs(const struct top *self, struct json *json, const struct tally_cost *cost)
{
	report_json_cost(&self->report, json, "self", cost->self);
	report_json_cost(&self->report, json, "total", cost->total);
}

static void write_row(const struct top *self, struct json *json, const struct tally_row *row)
{
	json_begin_object(json, NULL);
	json_string(json, "name", row->name);
	json_string(json, "binary", row->binary);
	write_costs(self, json, &row->costs[0]);
	if (self->tally.slots > 1) {
		json_begin_array(json, "events");
		for (size_t slot = 0; slot < self->tally.slots; slot++) {
			json_begin_object(json, NULL);
			json_string(json, "name", top_total(self, slot)->event.name);
			write_costs(self, json, &row->costs[slot]);
			json_end_object(json);
		}
		json_end_array(json);
	}
	if (self->question.ratio.numerator)
		json_double(json, "ratio", row->ratio);
	json_end_object(json);
}

void top_print_json(const struct top *self)
{
	const struct report *report = &self->report;
	struct json json = report_begin_json(report);

	if (self->tally.slots > 1)
		write_events(self, &json);
	if (self->question.ratio.numerator)
		write_ratio(self, &json);
	json_begin_array(&json, "rows");
	for (size_t i = 0; i < self->shown_rows; i++)
		write_row(self, &json, &self->rows.list.items[i]);
	json_end_array(&json);
	if (self->shown_rows < self->rows.list.count)
		report_json_cost(report, &json, "rest",
				 tally_rows_rest(&self->rows, self->shown_rows, 0));
	report_end_json(report, &json);
}
