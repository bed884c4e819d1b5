#include "reports/spans/spans.h"

#include <inttypes.h>

#include "base/str.h"
#include "query/ranges/within.h"
#include "reports/spans/findings.h"
#include "reports/top/top.h"

enum { SLOWEST_SHOWN = 5 };

/*
 * One for all workers, which seldom meet in a segment. Sums may wrap; their differences are right.
 */
struct shared_cost {
	_Atomic uint64_t samples;
	_Atomic uint64_t weight;
	_Atomic uint64_t waiting;
};

struct spans_report {
	struct spans_findings findings;
	struct breakdown breakdown;
	const struct range_index *index; /* of the source that is being read */
	struct shared_cost *by_segment;
	uint64_t cut_by_window;
};

struct spans_part {
	const struct spans_report *report;
	struct classifier classifier;
};

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct spans_report *self = REPORT_OF(struct spans_report, query);

	(void)err;

	self->index = &scan->ranges->index;
	free(self->by_segment);
	self->by_segment = mem_zeroed(self->index->segments.count + 1, sizeof(struct shared_cost));
	return true;
}

static void *begin(struct query *query)
{
	struct spans_report *self = REPORT_OF(struct spans_report, query);
	struct slow_excess *excess = &self->findings.excess;
	struct spans_part *part = mem_alloc(sizeof(*part));

	part->report = self;
	classifier_init(&part->classifier, &self->breakdown,
			(struct frame_grouper){ &excess->grouping, query->frames }, &excess->table);
	return part;
}

static uint64_t times(uint64_t value, uint32_t factor)
{
	return __builtin_mul_overflow(value, factor, &value) ? UINT64_MAX : value;
}

static void add_to_side(struct spans_part *part, struct sample sample, uint32_t side,
			uint32_t ranges)
{
	sample.slot = side;
	sample.cost = (struct cost){ times(sample.cost.samples, ranges),
				     times(sample.cost.weight, ranges),
				     times(sample.cost.waiting, ranges) };
	if (ranges)
		classifier_add(&part->classifier, &sample, 0);
}

static void add(void *state, const struct sample *sample)
{
	struct spans_part *part = state;
	const struct range_index *index = part->report->index;
	size_t segments[SCOPE_COUNT];
	size_t count = range_index_find(index, sample, segments);

	for (size_t i = 0; i < count; i++) {
		struct shared_cost *sum = &part->report->by_segment[segments[i]];
		const uint32_t *ranges = index->segments.items[segments[i]].ranges;

		atomic_fetch_add_explicit(&sum->samples, sample->cost.samples,
					  memory_order_relaxed);
		atomic_fetch_add_explicit(&sum->weight, sample->cost.weight, memory_order_relaxed);
		if (sample->wait)
			atomic_fetch_add_explicit(&sum->waiting, sample->cost.waiting,
						  memory_order_relaxed);
		add_to_side(part, *sample, SIDE_SLOW, ranges[PACE_SLOW]);
		add_to_side(part, *sample, SIDE_USUAL, ranges[PACE_USUAL]);
	}
}

static void merge(struct query *query, void *state)
{
	struct spans_part *part = state;

	row_table_merge(&REPORT_OF(struct spans_findings, query)->excess.table,
			&part->classifier.rows);
	classifier_deinit(&part->classifier);
	free(part);
}

/* Makes each entry the cost of its segment and all later ones. */
static void accumulate(struct shared_cost *costs, size_t count)
{
	for (size_t i = count; i-- > 0;) {
		costs[i].samples += costs[i + 1].samples;
		costs[i].weight += costs[i + 1].weight;
		costs[i].waiting += costs[i + 1].waiting;
	}
}

static struct cost cost_of(const struct spans_report *self, const struct range *range)
{
	struct segment_run run = range_index_run_of(self->index, range);
	const struct shared_cost *first = &self->by_segment[run.first];
	const struct shared_cost *end = &self->by_segment[run.end];

	return (struct cost){ first->samples - end->samples, first->weight - end->weight,
			      first->waiting - end->waiting };
}

static void leave(struct query *query, struct profile_scan *scan)
{
	struct spans_report *self = REPORT_OF(struct spans_report, query);
	struct slow_excess *excess = &self->findings.excess;

	accumulate(self->by_segment, self->index->segments.count);
	array_for_each (range, &scan->ranges->list) {
		size_t side = range->pace == PACE_SLOW ? SIDE_SLOW : SIDE_USUAL;
		struct span span = {
			.name = interner_string(&query->result.ranges->names, range->name),
			.name_id = range->name,
			.source = (uint32_t)query->result.windows.count - 1,
			.owner = range->owner,
			.time = range->time,
			.duration = range->duration,
			.cost = cost_of(self, range),
		};

		array_push(&self->findings.spans, span);
		self->cut_by_window +=
			range->time.from < scan->window.from || range->time.to > scan->window.to;
		if (range->pace != PACE_UNCOMPARED) {
			excess->counts[side]++;
			cost_add(&excess->costs[side], span.cost);
		}
	}
}

static void add_warnings(struct spans_report *self)
{
	struct query *query = &self->findings.report.query;
	const uint64_t *counts = self->findings.excess.counts;

	if (self->cut_by_window)
		warn(&query->result.warnings, WARN_CUT_RANGES, .count = self->cut_by_window);
	if (query->ranges.has_threshold && !(counts[SIDE_SLOW] && counts[SIDE_USUAL]))
		warn(&query->result.warnings,
		     counts[SIDE_SLOW] ? WARN_ALL_RANGES_SLOW : WARN_ALL_RANGES_USUAL,
		     .amount = query->ranges.slower_than,
		     .low = array_last(&self->findings.spans)->duration,
		     .high = self->findings.spans.items[0].duration);
}

static bool conclude(struct report *report, struct error *err)
{
	struct spans_findings *findings = REPORT_OF(struct spans_findings, report);
	const struct spans_question *question = &findings->question;

	if (!findings->spans.count)
		return error_set(err, ERROR_NO_MATCH, "no range of %s meets the %s",
				 report->query.ranges.title,
				 window_is_requested(&report->query.window) ? "window" :
									      "recording");
	findings->groups = spans_summarize(&findings->spans);
	findings->shown_spans =
		MIN(findings->spans.count, question->lists ? report->view.top : question->slowest);
	findings->shown_groups = MIN(findings->groups.count, report->view.top);
	for (size_t i = findings->shown_groups; i < findings->groups.count; i++) {
		findings->rest.count += findings->groups.items[i].count;
		cost_add(&findings->rest.cost, findings->groups.items[i].cost);
	}
	excess_rank(&findings->excess, report->query.frames);
	add_warnings(REPORT_OF(struct spans_report, report));
	return true;
}

static void print(struct report *report)
{
	if (report->view.format == FORMAT_JSON)
		spans_print_json(REPORT_OF(struct spans_findings, report));
	else
		spans_print_tables(REPORT_OF(struct spans_findings, report));
}

static void deinit(struct report *report)
{
	struct spans_report *self = REPORT_OF(struct spans_report, report);

	free(self->by_segment);
	array_free(&self->findings.spans);
	array_free(&self->findings.groups);
	excess_deinit(&self->findings.excess);
}

struct report *spans_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .conclude = conclude,
					       .print = print,
					       .deinit = deinit };
	struct spans_question question = { SLOWEST_SHOWN, args_flag(&request->args, "list") };

	if (!ranges_are_requested(&request->settings.ranges)) {
		error_format(err, ERROR_USAGE,
			     "spans needs ranges: --within FILE.csv, --marker PATTERN or "
			     "--marker-event NAME");
		return NULL;
	}

	struct spans_report *self = report_create(sizeof(*self), &ops,
						  (struct projection){ .compares_ranges = true,
								       .shows_totals = true,
								       .enter = enter,
								       .begin = begin,
								       .add = add,
								       .merge = merge,
								       .leave = leave });
	self->breakdown = top_breakdown();
	self->findings.question = question;
	frame_grouping_init(&self->findings.excess.grouping, BY_FUNCTION);
	row_table_init(&self->findings.excess.table, SIDE_COUNT, ROWS_WITH_COST);
	return report_if(&self->findings.report, args_count(&request->args, "slowest", 0, SIZE_MAX,
							    &self->findings.question.slowest, err));
}
