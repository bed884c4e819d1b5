#include "reports/top_findings.h"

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
	const struct ratio_question *ratio = &self->question.ratio;
	size_t slots = scan->events.slots.count;

	if (self->tally.slots && self->tally.slots != slots)
		return error_set(err, ERROR_USAGE,
				 "the names mean %zu events here, and %zu in the first recording",
				 slots, self->tally.slots);
	self->tally.frames = query->frames;
	self->tally.slots = slots;
	if (!ratio->numerator)
		return true;
	return find_slot(scan, ratio->numerator, &self->numerator, err) &&
	       find_slot(scan, ratio->denominator, &self->denominator, err) &&
	       (self->numerator != self->denominator ||
		error_set(err, ERROR_USAGE, "--ratio needs two events, but %s and %s are one",
			  ratio->numerator, ratio->denominator));
}

static void *begin(struct query *query)
{
	const struct tally *sum = &REPORT_OF(struct top, query)->tally;
	struct tally tally = { sum->frames, sum->by, sum->slots };

	return mem_copy(&tally, sizeof(tally));
}

static void add(void *part, const struct sample *sample)
{
	tally_add(part, sample);
}

static void merge(struct query *query, void *part)
{
	tally_merge(&REPORT_OF(struct top, query)->tally, part);
	tally_deinit(part);
	free(part);
}

/* Only the denominator needs many samples: no misses in a thousand loads is a finding. */
static void keep_rows_with_ratios(struct top *self)
{
	struct tally_rows *rows = &self->rows;
	size_t kept = 0;

	array_for_each (row, &rows->list) {
		struct cost above = tally_rows_measure(rows, row, self->numerator);
		struct cost below = tally_rows_measure(rows, row, self->denominator);

		if (below.samples >= self->question.ratio.min_samples && below.weight) {
			row->ratio = (double)above.weight / (double)below.weight;
			rows->list.items[kept++] = *row;
		} else if (above.samples || below.samples) {
			self->thin_rows++;
		}
	}
	rows->list.count = kept;
	if (!kept && self->thin_rows)
		warn(&self->report.query.result.warnings, WARN_TOO_FEW_SAMPLES,
		     .count = self->question.ratio.min_samples,
		     .name = top_total(self, self->denominator)->event.name);
}

static bool conclude(struct report *report, struct error *err)
{
	struct top *self = REPORT_OF(struct top, report);

	(void)err;
	tally_rows_init(&self->rows, &self->tally, self->question.sorts_by_total);
	if (self->question.ratio.numerator)
		keep_rows_with_ratios(self);
	tally_rows_sort(&self->rows);
	self->shown_rows = MIN(self->rows.list.count, report->view.top);
	return true;
}

static void print(struct report *report)
{
	if (report->view.format == FORMAT_JSON)
		top_print_json(REPORT_OF(struct top, report));
	else
		top_print_table(REPORT_OF(struct top, report));
}

static void deinit(struct report *report)
{
	struct top *self = REPORT_OF(struct top, report);

	tally_rows_deinit(&self->rows);
	tally_deinit(&self->tally);
}

struct report *top_create(const struct top_question *question)
{
	static const struct report_ops ops = { conclude, print, deinit };
	static const struct projection projection = {
		.coverage = COVERS_NAMED_EVENTS,
		.enter = enter,
		.begin = begin,
		.add = add,
		.merge = merge,
	};
	struct top *self = report_create(sizeof(*self), &ops, &projection);

	self->question = *question;
	self->tally.by = question->by;
	return &self->report;
}
