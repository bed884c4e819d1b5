#include "reports/waits/waits.h"

#include "base/str.h"
#include "query/query_result.h"
#include "reports/waits/wait_rows.h"

enum { GAP_PERCENT_TOLERATED = 5, PERCENT_THAT_HIDES_ALL = 99 };

/* Under load a thread is preempted in hundreds of functions, a little in each. */
#define TEXT_MIN_PERCENT 0.1

struct waits_report {
	struct waits_findings findings;
	struct site_rules rules;
	struct frame_grouping grouping;
	struct wait_tally tally;
	ARRAY(uint64_t) elapsed; /* by run */
	bool lacks_wakeups;	 /* some run did not record them */
};

struct waits_part {
	struct site_finder finder;
	struct wait_tally tally;
};

static void *begin(struct query *query)
{
	struct waits_report *self = REPORT_OF(struct waits_report, query);
	struct waits_part *part = mem_zeroed(1, sizeof(*part));

	site_finder_init(
		&part->finder, &self->rules,
		(struct frame_grouper){ .grouping = &self->grouping, .frames = query->frames });
	return part;
}

static void add(void *state, const struct sample *sample)
{
	struct waits_part *part = state;

	if (sample->wait)
		wait_tally_add_wait(&part->tally, site_finder_locate(&part->finder, sample),
				    sample);
	else
		wait_tally_add_running(&part->tally, sample_thread_id(sample), sample->cost.weight);
}

static void merge(struct query *query, void *state)
{
	struct waits_part *part = state;

	wait_tally_merge(&REPORT_OF(struct waits_report, query)->tally, &part->tally);
	wait_tally_deinit(&part->tally);
	site_finder_deinit(&part->finder);
	free(part);
}

static void leave(struct query *query, struct profile_scan *scan)
{
	struct waits_report *self = REPORT_OF(struct waits_report, query);
	const struct profile *profile = scan->profile;
	bool has_wakeups = false;

	array_push(&self->elapsed,
		   profile->has_times ?
			   time_range_length(time_range_common(profile->times, scan->window)) :
			   profile->elapsed);
	array_for_each (event, &profile->events)
		has_wakeups |= str_starts_with(event->name, "sched:sched_wak");
	self->lacks_wakeups |= !has_wakeups;
}

static void warn_of_gaps(struct waits_report *self)
{
	struct query_result *result = &self->findings.report.query.result;
	uint64_t waits = self->findings.all.cost.samples;
	double began_earlier =
		percent_of(self->tally.weight_without_start, self->findings.all.cost.weight);

	if (self->tally.without_state)
		warn(&result->warnings, WARN_NO_WAIT_STATES, .count = self->tally.without_state,
		     .total = waits);
	if (percent_of(self->tally.without_stack, waits) > GAP_PERCENT_TOLERATED)
		warn(&result->warnings, WARN_NO_WAIT_STACKS, .count = self->tally.without_stack,
		     .total = waits);
	/* Much of it is usual, from pools that idle. */
	if (began_earlier > PERCENT_THAT_HIDES_ALL)
		warn(&result->warnings, WARN_WAITS_BEGAN_EARLIER, .percent = began_earlier);
	if (self->lacks_wakeups && waits)
		warn(&result->warnings, WARN_NO_WAKERS);
}

static bool conclude(struct report *report, struct error *err)
{
	struct waits_report *self = REPORT_OF(struct waits_report, report);
	AUTO_FREE struct site_verdict *verdicts = idleness_judge((struct idleness_input){
		.tally = &self->tally,
		.frames = report->query.frames,
		.elapsed = ranges_are_requested(&report->query.ranges) ? NULL : self->elapsed.items,
	});

	(void)err;
	query_result_check_pattern(&report->query.result, self->rules.owners.skip);
	wait_rows_make(&self->findings, &self->tally, verdicts);
	warn_of_gaps(self);
	return true;
}

static void print(struct report *report)
{
	if (report->view.format == FORMAT_JSON)
		waits_print_json(REPORT_OF(struct waits_findings, report));
	else
		waits_print_tables(REPORT_OF(struct waits_findings, report));
}

static void deinit(struct report *report)
{
	struct waits_report *self = REPORT_OF(struct waits_report, report);

	wait_rows_deinit(&self->findings);
	wait_tally_deinit(&self->tally);
	frame_grouping_deinit(&self->grouping);
	array_free(&self->elapsed);
}

static bool check_settings(const struct settings *settings, struct error *err)
{
	if (settings->events.off_cpu == OFF_CPU_ON)
		return error_set(err, ERROR_USAGE,
				 "only running time is selected, and that is no wait");
	if (settings->events.names.count || settings->events.weight_field ||
	    settings->weighs_by_samples)
		return error_set(
			err, ERROR_USAGE,
			"waits gives both their number and their time, and takes no --event or "
			"--weight");
	return true;
}

struct report *waits_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .conclude = conclude,
					       .print = print,
					       .deinit = deinit };
	static const struct projection projection = {
		.coverage = COVERS_WAITS,
		.needs_callers = true,
		.needs_wakers = true,
		.begin = begin,
		.add = add,
		.merge = merge,
		.leave = leave,
	};
	struct waits_report *self = report_create(sizeof(*self), &ops, projection);

	if (request->format == FORMAT_TEXT && !args_flag(&request->args, "top"))
		self->findings.min_percent = TEXT_MIN_PERCENT;
	frame_grouping_init(&self->grouping, BY_CALL_SITE);
	return report_if(&self->findings.report,
			 check_settings(&request->settings, err) &&
				 site_rules_read(&self->rules, request, err));
}
