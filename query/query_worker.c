#include "query/query_worker.h"

#include "profile/frame_translator.h"
#include "query/ranges/within.h"

struct lane {
	struct query *query;
	struct time_range window;
	struct range_set *ranges; /* or NULL */
	const uint32_t *slot_plus_one;
	bool translates;
	bool wants_this_one;
	struct frame_translator translator;
	struct selector selector;
	void *part;

	struct cost *totals; /* by slot */
	uint64_t truncated[TRUNCATION_COUNT];
	uint64_t heaviest_sample;
	uint64_t inside_ranges;
	uint64_t outside_ranges;
};

struct worker_lanes {
	const struct profile_event *events;
	size_t count;
	struct lane lanes[];
};

struct counting {
	struct pass pass;
	struct profile *profile;
	struct visitor *visitors;
	size_t count;
	struct worker_lanes **workers;
};

static void *begin(struct pass *pass, unsigned worker)
{
	struct counting *counting = CONTAINER_OF(pass, struct counting, pass);
	struct worker_lanes *own = mem_alloc(sizeof(*own) + counting->count * sizeof(struct lane));

	own->events = counting->profile->events.items;
	own->count = counting->count;
	for (size_t i = 0; i < own->count; i++) {
		const struct profile_scan *scan = &counting->visitors[i].scan;
		struct query *query = counting->visitors[i].query;

		own->lanes[i] = (struct lane){
			.query = query,
			.window = scan->window,
			.ranges = scan->ranges,
			.slot_plus_one = scan->events.slot_plus_one.items,
			.translates = query->frames != counting->profile->frames,
			.translator = { counting->profile->frames, query->frames },
			.part = query->projection->begin(query),
			.totals = mem_zeroed(scan->events.slots.count, sizeof(struct cost)),
		};
		selector_init(&own->lanes[i].selector, &query->selection, query->frames);
	}
	return counting->workers[worker] = own;
}

static void translate_names(struct lane *lane, struct sample *sample)
{
	sample->thread = frame_translator_map(&lane->translator, sample->thread);
	sample->process = frame_translator_map(&lane->translator, sample->process);
}

static bool lane_wants(struct lane *lane, const struct sample *sample)
{
	if (!lane->slot_plus_one[sample->event] || !time_range_holds(lane->window, sample->time))
		return false;
	if (!lane->selector.looks_at_threads)
		return true;

	struct sample named = *sample;
	translate_names(lane, &named);
	return selector_wants_thread(&lane->selector, &named);
}

static bool is_in_ranges(struct lane *lane, const struct sample *sample)
{
	size_t segments[SCOPE_COUNT];
	bool is_inside = range_index_find(&lane->ranges->index, sample, segments);

	*(is_inside ? &lane->inside_ranges : &lane->outside_ranges) += sample->cost.samples;
	return is_inside;
}

static bool wants(void *state, const struct sample *sample)
{
	struct worker_lanes *own = state;
	bool by_any = false;

	for (struct lane *lane = own->lanes; lane < own->lanes + own->count; lane++) {
		lane->wants_this_one =
			lane_wants(lane, sample) && (!lane->ranges || is_in_ranges(lane, sample));
		by_any |= lane->wants_this_one;
	}
	return by_any;
}

static void lane_take(struct lane *lane, struct sample sample, bool is_wait)
{
	if (lane->translates) {
		translate_names(lane, &sample);
		frame_translator_map_stack(&lane->translator, &sample);
	}
	if (lane->selector.looks_at_stacks && !selector_edit_stack(&lane->selector, &sample))
		return;
	if (lane->query->weighs_by_samples)
		sample.cost.weight = sample.cost.samples;
	sample.slot = lane->slot_plus_one[sample.event] - 1;
	sample.is_wait = is_wait;

	cost_add(&lane->totals[sample.slot], sample.cost);
	if (sample.truncation)
		lane->truncated[sample.truncation] += sample.cost.samples;
	/* A long wait is no fault, and a total of many samples is no single one. */
	if (sample.cost.weight > lane->heaviest_sample && !is_wait && !sample.slot &&
	    sample.cost.samples == 1)
		lane->heaviest_sample = sample.cost.weight;
	lane->query->projection->add(lane->part, &sample);
}

static void take(void *state, const struct sample *sample)
{
	struct worker_lanes *own = state;

	for (struct lane *lane = own->lanes; lane < own->lanes + own->count; lane++)
		if (lane->wants_this_one)
			lane_take(lane, *sample, own->events[sample->event].is_wait);
}

static void merge_lane(struct lane *lane, size_t slots)
{
	struct query_result *result = &lane->query->result;

	for (size_t i = 0; i < slots; i++)
		cost_add(&result->totals.items[i].cost, lane->totals[i]);
	for (size_t i = 0; i < TRUNCATION_COUNT; i++)
		result->truncated[i] += lane->truncated[i];
	result->heaviest_sample = MAX(result->heaviest_sample, lane->heaviest_sample);
	if (lane->ranges) {
		lane->ranges->inside += lane->inside_ranges;
		lane->ranges->outside += lane->outside_ranges;
	}
	if (lane->query->projection->merge)
		lane->query->projection->merge(lane->query, lane->part);
	frame_translator_deinit(&lane->translator);
	selector_deinit(&lane->selector);
	free(lane->totals);
}

bool lanes_run(struct profile *profile, struct visitor *visitors, size_t count, unsigned workers,
	       struct error *err)
{
	AUTO_FREE struct worker_lanes **by_worker = mem_zeroed(workers, sizeof(*by_worker));
	struct counting counting = {
		{ .workers = workers,
		  .counts = true,
		  .begin = begin,
		  .wants = wants,
		  .take = take },
		profile,
		visitors,
		count,
		by_worker,
	};
	struct time_range range = TIME_RANGE_EMPTY;

	for (size_t i = 0; i < count; i++) {
		const struct projection *projection = visitors[i].query->projection;

		time_range_join(&range, visitors[i].scan.window);
		counting.pass.needs_addresses |= projection->needs_addresses;
		if (projection->needs_time_order)
			counting.pass.order = ORDER_BY_TIME;
	}
	counting.pass.from = range.from;
	counting.pass.to = range.to;

	bool ok = profile->ops->read(profile, &counting.pass, err);
	for (unsigned worker = 0; worker < workers; worker++) {
		for (size_t i = 0; by_worker[worker] && i < count; i++)
			merge_lane(&by_worker[worker]->lanes[i],
				   visitors[i].scan.events.slots.count);
		free(by_worker[worker]);
	}
	return ok;
}
