#include "reports/comparison/comparability.h"

#include <math.h>

#include "base/str.h"
#include "reports/report.h"

/* How far apart two shares may be, in percentage points. */
enum { LOST_APART = 5, CUT_APART = 10, UNRESOLVED_APART = 20, BINARY_UNRESOLVED_APART = 80 };
/* A binary with fewer frames than this in 100 samples cannot spoil a comparison. */
enum { BINARY_PERCENT_MIN = 1 };

static const char *title_of(const struct run *run)
{
	return profile_title(run->path);
}

static void check_recording(const struct run *a, const struct run *b, struct warnings *doubts)
{
	const struct event_slot *of_a = &run_total(a)->event;
	const struct event_slot *of_b = &run_total(b)->event;

	if (!str_equal(of_a->name, of_b->name) || !str_equal(of_a->unit, of_b->unit) ||
	    !str_equal(report_waits_note(of_a), report_waits_note(of_b)))
		warnings_add(doubts, "unlike-events",
			     "%s has %s%s and %s has %s%s; record the same event, or choose it "
			     "with --event",
			     title_of(a), of_a->name, report_waits_note(of_a), title_of(b),
			     of_b->name, report_waits_note(of_b));
	if (!str_equal(of_a->call_graph, of_b->call_graph) &&
	    !str_equal(of_a->call_graph, "unknown") && !str_equal(of_b->call_graph, "unknown"))
		warnings_add(doubts, "unlike-unwinding",
			     "the call graph is %s in %s and %s in %s; record both with the same "
			     "--call-graph",
			     of_a->call_graph, title_of(a), of_b->call_graph, title_of(b));
	if (a->query.weighs_by_samples && a->rate && b->rate && !str_equal(a->rate, b->rate))
		warnings_add(doubts, "unlike-rates",
			     "%s was sampled at %s and %s at %s; leave out --weight samples",
			     title_of(a), a->rate, title_of(b), b->rate);
}

static double lost_percent(const struct run *run)
{
	const struct query_result *result = &run->query.result;
	return percent_of(result->lost, saturating_add(result->lost, result->sample_records));
}

static double cut_percent(const struct run *run)
{
	uint64_t cut = 0;

	for (enum truncation cause = TRUNCATION_NONE + 1; cause < TRUNCATION_COUNT; cause++)
		cut += run->query.result.truncated[cause];
	return percent_of(cut, run_total(run)->cost.samples);
}

static double unresolved_percent(const struct run *run)
{
	return percent_of(run->names.unresolved, run->names.all);
}

static const struct flaw {
	const char *kind;
	double (*percent)(const struct run *run);
	double apart;
	const char *what;
	const char *remedy;
} flaws[] = {
	{ "unlike-loss", lost_percent, LOST_APART, "the samples are lost",
	  "record with a larger buffer (-m) or at a lower frequency" },
	{ "unlike-stacks", cut_percent, CUT_APART, "the stacks are cut",
	  "give each side its binaries, and record with the same stack size" },
	{ "unlike-names", unresolved_percent, UNRESOLVED_APART, "the frames have no name",
	  "give each side its symbols, with --base-symfs and --symfs" },
};

/* NAN for a binary that the run has little or nothing of. */
static double unresolved_percent_in(const struct run *run, const char *binary)
{
	uint32_t id = interner_find_string(&run->binaries, binary);

	if (id == INTERNER_ABSENT)
		return NAN;

	const struct name_counts *counts = &run->names_by_binary.items[id];
	if (percent_of(counts->all, run_total(run)->cost.samples) < BINARY_PERCENT_MIN)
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
	warnings_add(doubts, "unlike-names",
		     "%s has names in %s and hardly any in %s; give each side its symbols, with "
		     "--base-symfs and --symfs",
		     first, title_of(is_named_in_a ? a : b), title_of(is_named_in_a ? b : a));
}

void comparability_check(const struct run *a, const struct run *b, struct warnings *doubts)
{
	check_recording(a, b, doubts);
	check_binaries(a, b, doubts);
	for (const struct flaw *flaw = flaws; flaw < flaws + COUNT_OF(flaws); flaw++)
		if (fabs(flaw->percent(a) - flaw->percent(b)) > flaw->apart)
			warnings_add(doubts, flaw->kind, "%.0f%% of %s in %s, and %.0f%% in %s; %s",
				     flaw->percent(a), flaw->what, title_of(a), flaw->percent(b),
				     title_of(b), flaw->remedy);
}
