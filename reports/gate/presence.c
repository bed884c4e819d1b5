#include "reports/gate/presence.h"

#include <math.h>

/* How seldom a function that still runs may be taken for gone. */
static const double CHANCE_OF_NO_SAMPLE = 1e-5;
/* How many times more or less a successor may cost. */
static const double SUCCESSOR_FACTOR = 5;

static void add_samples(struct footprint *footprint, enum side_name name,
			const struct frame_samples *samples)
{
	footprint->total[name] = saturating_add(footprint->total[name], samples->total);
	footprint->self[name] = saturating_add(footprint->self[name], samples->self);
}

static void add_run(struct presence *presence, struct frame_grouper *grouper, enum side_name name,
		    const struct run *run)
{
	array_for_each (samples, &run->frames) {
		const struct frame_key *key =
			&frame_table_get(grouper->frames, samples->frame)->key;

		array_extend(&presence->frames, samples->frame + 1);
		add_samples(&presence->frames.items[samples->frame], name, samples);
		if (!key->raw || key->flags & (FRAME_MARK | FRAME_KERNEL))
			continue;

		uint32_t function = frame_grouper_get(grouper, samples->frame);
		array_extend(&presence->functions, function + 1);
		add_samples(&presence->functions.items[function], name, samples);
	}
}

void presence_init(struct presence *presence, struct comparison *comparison)
{
	struct frame_grouper grouper = { .grouping = &comparison->plan.grouping,
					 .frames = comparison->report.query.frames };

	*presence = (struct presence){ .comparison = comparison };
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++)
		array_for_each (run, &comparison->sides[name].runs)
			add_run(presence, &grouper, name, *run);
	frame_grouper_deinit(&grouper);
}

void presence_deinit(struct presence *presence)
{
	array_free(&presence->frames);
	array_free(&presence->functions);
}

struct footprint presence_of_pattern(const struct presence *presence, const struct pattern *pattern)
{
	struct matcher matcher = { .pattern = pattern,
				   .frames = presence->comparison->report.query.frames };
	struct footprint largest = { 0 };

	for (uint32_t id = 0; id < presence->frames.count; id++) {
		const struct footprint *frame = &presence->frames.items[id];

		for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++) {
			if (frame->total[name] > largest.total[name] &&
			    matcher_test(&matcher, id)) {
				largest.total[name] = frame->total[name];
				largest.self[name] = frame->self[name];
			}
		}
	}
	matcher_deinit(&matcher);
	return largest;
}

static double runs_of(const struct presence *presence, enum side_name name)
{
	return (double)presence->comparison->sides[name].runs.count;
}

/* Were nothing changed, each sample would fall into the base by the base's share of the runs. */
bool presence_has_vanished(const struct presence *presence, const struct footprint *footprint)
{
	double base = runs_of(presence, SIDE_BASE), head = runs_of(presence, SIDE_HEAD);

	return !footprint->total[SIDE_HEAD] &&
	       pow(base / (base + head), (double)footprint->total[SIDE_BASE]) < CHANCE_OF_NO_SAMPLE;
}

static double self_fraction(const struct footprint *footprint, enum side_name name)
{
	return (double)footprint->self[name] / (double)footprint->total[name];
}

/* A renamed function costs about as much, and spends about as much of that in its callees. */
const char *presence_successor(const struct presence *presence, const struct footprint *vanished)
{
	double before = (double)vanished->total[SIDE_BASE] / runs_of(presence, SIDE_BASE);
	double nearest = log(SUCCESSOR_FACTOR);
	const char *best = NULL;

	for (uint32_t id = 0; id < presence->functions.count; id++) {
		const struct footprint *function = &presence->functions.items[id];

		if (function->total[SIDE_BASE] || !function->total[SIDE_HEAD])
			continue;

		const char *name = frame_table_name(comparison_names(presence->comparison), id);
		double after = (double)function->total[SIDE_HEAD] / runs_of(presence, SIDE_HEAD);
		double distance =
			fabs(log(after / before)) + fabs(self_fraction(function, SIDE_HEAD) -
							 self_fraction(vanished, SIDE_BASE));
		if (distance < nearest || (best && distance == nearest && strcmp(name, best) < 0)) {
			nearest = distance;
			best = name;
		}
	}
	return best;
}

const char *presence_largest_vanished(const struct presence *presence, uint64_t min_samples)
{
	const char *best = NULL;

	for (uint32_t id = 0; id < presence->functions.count; id++) {
		const struct footprint *function = &presence->functions.items[id];
		const char *name = frame_table_name(comparison_names(presence->comparison), id);
		uint64_t samples = function->total[SIDE_BASE];

		if (presence_has_vanished(presence, function) && samples >= min_samples &&
		    (!best || samples > min_samples || strcmp(name, best) < 0)) {
			min_samples = samples;
			best = name;
		}
	}
	return best;
}
