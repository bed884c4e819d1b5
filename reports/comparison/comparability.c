#include "reports/comparison/comparability.h"

#include <math.h>

#include "base/str.h"
#include "ingest/event_identity.h"
#include "reports/report.h"

/* How far apart two shares may be, in percentage points. */
enum { LOST_APART = 5, BROKEN_APART = 10, UNRESOLVED_APART = 20, BINARY_UNRESOLVED_APART = 80 };
/* A binary with fewer frames than this in 100 samples cannot spoil a comparison. */
enum { BINARY_PERCENT_MIN = 1, BINARY_FRAMES_MIN = 10 };
/* Shares must be apart by this many standard errors too, so that chance parts none of 100 runs. */
enum { STANDARD_ERRORS = 4 };

static const char *title_of(const struct run *run)
{
	return profile_title(run->path);
}

static void check_recording(const struct run *a, const struct run *b, struct warnings *doubts)
{
	const struct event_slot *of_a = &run_total(a)->event;
	const struct event_slot *of_b = &run_total(b)->event;

	if (!event_names_agree(of_a->name, of_b->name) || !str_equal(of_a->unit, of_b->unit) ||
	    !str_equal(report_waits_note(of_a), report_waits_note(of_b)))
		warn(doubts, WARN_UNLIKE_EVENTS, .path = title_of(a), .name = of_a->name,
		     .detail = report_waits_note(of_a), .other_path = title_of(b),
		     .other_name = of_b->name, .other_detail = report_waits_note(of_b));
	if (!str_equal(of_a->call_graph, of_b->call_graph) &&
	    !str_equal(of_a->call_graph, "unknown") && !str_equal(of_b->call_graph, "unknown"))
		warn(doubts, WARN_UNLIKE_UNWINDING, .name = of_a->call_graph, .path = title_of(a),
		     .other_name = of_b->call_graph, .other_path = title_of(b));
	if (a->query.weighs_by_samples && a->rate && b->rate && !str_equal(a->rate, b->rate))
		warn(doubts, WARN_UNLIKE_RATES, .path = title_of(a), .name = a->rate,
		     .other_path = title_of(b), .other_name = b->rate);
}

static const char *or_else(const char *text, const char *otherwise)
{
	return text ? text : otherwise;
}

static void check_scope(const struct run *a, const struct run *b, struct warnings *doubts)
{
	const char *cpus[] = { a->facts[RUN_CPU_MODEL], b->facts[RUN_CPU_MODEL] };
	const char *windows[] = { or_else(a->window, "none"), or_else(b->window, "none") };
	const char *selections[] = { or_else(a->packed_selection, "no selection"),
				     or_else(b->packed_selection, "no selection") };

	if (cpus[0] && cpus[1] && !str_equal(cpus[0], cpus[1]))
		warn(doubts, WARN_UNLIKE_CPUS, .path = title_of(a), .name = cpus[0],
		     .other_path = title_of(b), .other_name = cpus[1]);
	if (!str_equal(windows[0], windows[1]))
		warn(doubts, WARN_UNLIKE_WINDOWS, .path = title_of(a), .name = windows[0],
		     .other_path = title_of(b), .other_name = windows[1]);
	/* A selection that is given now may well be the one that a baseline was packed with. */
	if (!str_equal(selections[0], selections[1]) &&
	    selection_takes_everything(&a->query.selection) &&
	    !ranges_are_requested(&a->query.ranges))
		warn(doubts, WARN_UNLIKE_SELECTIONS, .path = title_of(a), .name = selections[0],
		     .other_path = title_of(b), .other_name = selections[1]);
}

static double lost_percent(const struct run *run)
{
	const struct query_result *result = &run->query.result;
	return percent_of(result->lost, saturating_add(result->lost, result->sample_records));
}

static double broken_percent(const struct run *run)
{
	return percent_of(run->query.result.stacks.broken.samples, run_total(run)->cost.samples);
}

static double unresolved_percent(const struct run *run)
{
	return percent_of(run->names.unresolved, run->names.all);
}

static const struct flaw {
	enum warning_kind kind;
	double (*percent)(const struct run *run);
	double apart;
} flaws[] = {
	{ WARN_UNLIKE_LOSS, lost_percent, LOST_APART },
	{ WARN_UNLIKE_STACKS, broken_percent, BROKEN_APART },
	{ WARN_UNLIKE_NAMES, unresolved_percent, UNRESOLVED_APART },
};

/* NAN for a binary that the run has little or nothing of. */
static double unresolved_percent_in(const struct run *run, const char *binary)
{
	uint32_t id = interner_find_string(&run->binaries, binary);

	if (id == INTERNER_ABSENT)
		return NAN;

	const struct name_counts *counts = &run->names_by_binary.items[id];
	if (counts->all < BINARY_FRAMES_MIN ||
	    percent_of(counts->all, run_total(run)->cost.samples) < BINARY_PERCENT_MIN)
		return NAN;
	return percent_of(counts->unresolved, counts->all);
}

/* A leaf library has few of all frames, yet without its names a rule such as =malloc is blind. */
static void check_binaries(const struct run *a, const struct run *b, struct warnings *doubts)
{
	const char *first = NULL;

	for (uint32_t id = 0; id < interner_count(&a->binaries); id++) {
		const char *binary = interner_string(&a->binaries, id);
		double apart = unresolved_percent_in(a, binary) - unresolved_percent_in(b, binary);

		if (fabs(apart) > BINARY_UNRESOLVED_APART && (!first || strcmp(binary, first) < 0))
			first = binary;
	}
	if (!first)
		return;

	bool is_named_in_a = unresolved_percent_in(a, first) < unresolved_percent_in(b, first);
	warn(doubts, WARN_UNLIKE_BINARY_NAMES, .name = first,
	     .path = title_of(is_named_in_a ? a : b),
	     .other_path = title_of(is_named_in_a ? b : a));
}

static bool are_apart(const struct flaw *flaw, const struct run *a, const struct run *b)
{
	double of_a = flaw->percent(a), of_b = flaw->percent(b);
	double mean = (of_a + of_b) / 2;
	double variance =
		mean * (100 - mean) *
		(1 / (double)run_total(a)->cost.samples + 1 / (double)run_total(b)->cost.samples);

	return fabs(of_a - of_b) > fmax(flaw->apart, STANDARD_ERRORS * sqrt(variance));
}

void comparability_check(const struct run *a, const struct run *b, struct warnings *doubts)
{
	check_recording(a, b, doubts);
	check_scope(a, b, doubts);
	check_binaries(a, b, doubts);
	for (const struct flaw *flaw = flaws; flaw < flaws + COUNT_OF(flaws); flaw++)
		if (are_apart(flaw, a, b))
			warn(doubts, flaw->kind, .percent = flaw->percent(a), .path = title_of(a),
			     .other_percent = flaw->percent(b), .other_path = title_of(b));
}
