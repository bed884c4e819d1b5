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
	struct thread_states states; /* likewise */
	uint64_t cut_by_window;
	uint64_t running[SIDE_COUNT]; /* nanoseconds, of all selected threads */
};

struct spans_part {
	const struct spans_report *report;
	struct classifier classifier;
};

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct spans_report *self = REPORT_OF(struct spans_report, query);

	self->index = &scan->ranges->index;
	free(self->by_segment);
	self->by_segment = mem_zeroed(self->index->segments.count + 1, sizeof(struct shared_cost));
	thread_states_deinit(&self->states);

	bool is_telling = query->ranges.has_threshold;
	array_for_each (event, &scan->profile->events)
		is_telling |= event->is_wait;
	return !is_telling || thread_states_read(&self->states, scan, err);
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

/* Every wait ends in the same kernel functions, which would outrank the code that called them. */
static void drop_kernel_frames(const struct frame_table *frames, struct sample *wait)
{
	size_t first = 0;

	while (first < wait->depth &&
	       frame_table_get(frames, wait->frames[first])->key.flags & FRAME_KERNEL)
		first++;
	if (first < sample_depth_without_mark(wait, frames)) {
		wait->frames += first;
		wait->depth -= first;
	}
}

static void add_to_side(struct spans_part *part, struct sample sample, uint32_t side,
			uint32_t ranges)
{
	if (!ranges)
		return;
	if (sample.wait)
		drop_kernel_frames(part->classifier.grouper.frames, &sample);
	sample.slot = side;
	sample.cost = (struct cost){ times(sample.cost.samples, ranges),
				     times(sample.cost.weight, ranges),
				     times(sample.cost.waiting, ranges) };
	classifier_add(&part->classifier, &sample, 0);
}

static void add_to_sides(struct spans_part *part, const struct sample *sample,
			 const uint32_t *ranges)
{
	add_to_side(part, *sample, SIDE_SLOW, ranges[PACE_SLOW]);
	add_to_side(part, *sample, SIDE_USUAL, ranges[PACE_USUAL]);
}

/* `ranges` counts those that hold the wait, and that another thread ends. */
static void add_wait_of_other(struct spans_part *part, const struct sample *wait,
			      const uint32_t *ranges)
{
	const struct thread_states *states = &part->report->states;

	/* No thread waits for a disk because it has nothing to do. */
	if (wait->wait->state == WAIT_UNINTERRUPTIBLE) {
		add_to_side(part, *wait, SIDE_USUAL, ranges[PACE_USUAL]);
		if (ranges[PACE_SLOW] && thread_states_may_wait_for(states, wait))
			add_to_side(part, *wait, SIDE_SLOW, ranges[PACE_SLOW]);
	} else if (wait->wait->state != WAIT_RUNNABLE) {
		add_to_side(part, *wait, SLOT_USUAL_SLEEP, ranges[PACE_USUAL]);
		if (ranges[PACE_SLOW] && thread_states_may_wait_for(states, wait))
			add_to_side(part, *wait, SLOT_AWAITED, ranges[PACE_SLOW]);
	}
}

static void add(void *state, const struct sample *sample)
{
	struct spans_part *part = state;
	const struct range_index *index = part->report->index;
	size_t segments[SCOPE_COUNT];
	size_t count = range_index_find(index, sample, segments);
	const uint32_t *own =
		sample->wait ? thread_states_own_ranges(&part->report->states, sample) : NULL;

	for (size_t i = 0; i < count; i++) {
		struct shared_cost *sum = &part->report->by_segment[segments[i]];
		const uint32_t *ranges = index->segments.items[segments[i]].ranges;

		atomic_fetch_add_explicit(&sum->samples, sample->cost.samples,
					  memory_order_relaxed);
		atomic_fetch_add_explicit(&sum->weight, sample->cost.weight, memory_order_relaxed);
		if (sample->wait)
			atomic_fetch_add_explicit(&sum->waiting, sample->cost.waiting,
						  memory_order_relaxed);
		if (!sample->wait)
			add_to_sides(part, sample, ranges);
		else if (!own)
			add_wait_of_other(part, sample, ranges);
	}
	if (own)
		add_to_sides(part, sample, own);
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
	bool is_in_nanoseconds = str_equal(query_result_total(&query->result)->event.unit, "ns");

	self->findings.has_waits |= self->states.has_waits;
	self->findings.found_thread = self->states.found_thread;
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
			.pace = range->pace,
			.ending_thread = thread_states_thread(&self->states, range),
		};

		span.has_states = thread_states_of(&self->states, range, &span.states);
		self->findings.states[range->pace].count += span.has_states;
		state_times_add(&self->findings.states[range->pace].times, &span.states);

		array_push(&self->findings.spans, span);
		self->cut_by_window +=
			range->time.from < scan->window.from || range->time.to > scan->window.to;
		if (range->pace != PACE_UNCOMPARED) {
			excess->counts[side]++;
			cost_add(&excess->costs[side], span.cost);
			excess->durations[side] =
				saturating_add(excess->durations[side], span.duration);
			self->running[side] += is_in_nanoseconds ?
						       span.cost.weight :
						       span.cost.samples * self->states.interval;
		}
	}
}

/* Work on another thread explains a slow range as well, since the one that ends it may wait for
 * that. */
static void warn_if_unexplained(struct spans_report *self)
{
	struct spans_findings *findings = &self->findings;
	const struct slow_excess *excess = &findings->excess;
	double longer =
		excess_between(excess, excess->durations[SIDE_SLOW], excess->durations[SIDE_USUAL]);
	double running =
		MAX(state_extra(findings, STATE_RUNNING),
		    excess_between(excess, self->running[SIDE_SLOW], self->running[SIDE_USUAL]));

	if (!findings->has_waits && self->states.interval && running < longer / 2)
		warn(&findings->report.query.result.warnings, WARN_SLOW_OFF_CPU,
		     .amount = (uint64_t)MIN(longer, (double)INT64_MAX),
		     .low = (uint64_t)MAX(running, 0));
}

static void add_warnings(struct spans_report *self)
{
	struct query *query = &self->findings.report.query;
	const uint64_t *counts = self->findings.excess.counts;

	if (self->cut_by_window)
		warn(&query->result.warnings, WARN_CUT_RANGES, .count = self->cut_by_window);
	if (counts[SIDE_SLOW] && counts[SIDE_USUAL])
		warn_if_unexplained(self);
	else if (query->ranges.has_threshold)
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
	findings->in_order = spans_in_order(&findings->spans);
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
	thread_states_deinit(&self->states);
	free(self->findings.in_order);
	array_free(&self->findings.spans);
	array_free(&self->findings.groups);
	excess_deinit(&self->findings.excess);
}

struct report *spans_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .conclude = conclude,
					       .print = print,
					       .deinit = deinit };
	static const char *const orders[] = { "duration", "time", NULL };
	int by_time = false;

	if (!args_choice(&request->args, "sort", orders, &by_time, err))
		return NULL;

	if (!ranges_are_requested(&request->settings.ranges)) {
		error_format(err, ERROR_USAGE,
			     "spans needs ranges: --within FILE.csv, --marker PATTERN, "
			     "--marker-event NAME, or --begin-event NAME --end-event NAME");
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
	self->findings.question =
		(struct spans_question){ .slowest = SLOWEST_SHOWN,
					 .lists = by_time || args_flag(&request->args, "list"),
					 .lists_by_time = by_time };
	frame_grouping_init(&self->findings.excess.grouping, BY_FUNCTION);
	row_table_init(&self->findings.excess.table, SLOT_COUNT, ROWS_WITH_COST);
	return report_if(&self->findings.report, args_count(&request->args, "slowest", 0, SIZE_MAX,
							    &self->findings.question.slowest, err));
}
