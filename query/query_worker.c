#include "query/query_worker.h"

#include "profile/frame_translator.h"
#include "query/nameless_cost.h"
#include "query/ranges/within.h"
#include "query/thread_search.h"
#include "query/wait_clip.h"

/* One query on one worker. */
struct query_worker {
	struct query *query;
	struct time_range window;
	struct range_set *ranges;  /* or NULL */
	const struct map *threads; /* or NULL for all */
	const uint32_t *slot_plus_one;
	const uint32_t *field_by_event; /* that gives the weight; or NULL */
	uint32_t run;
	bool translates;
	bool selects_by_time; /* and by event, but by nothing else that comes before the stack */
	bool edits_samples;   /* their frames or their weights */
	bool wants_this_one;
	struct frame_translator translator;
	struct frame_translator waker_translator;
	struct selector selector;
	struct wait_clipper clipper;
	void *part;

	struct cost *totals; /* by slot */
	struct stack_tally stacks;
	struct stack_tally filtered_stacks;
	struct leaf_weights leaves;
	uint64_t heaviest_sample;
	uint64_t inside_ranges;
	uint64_t outside_ranges;
};

struct pass_worker {
	size_t count;
	struct query_worker queries[];
};

struct counting_pass {
	struct pass pass;
	struct profile *profile;
	struct active_query *actives;
	size_t count;
	struct pass_worker **workers;
};

static void choose_shortcuts(struct query_worker *of_query)
{
	of_query->selects_by_time = !of_query->selector.looks_at_threads && !of_query->ranges;
	of_query->edits_samples = of_query->translates || of_query->selector.looks_at_stacks ||
				  of_query->query->weighs_by_samples || of_query->field_by_event;
}

static void *begin(struct pass *pass, unsigned worker)
{
	struct counting_pass *counting = CONTAINER_OF(pass, struct counting_pass, pass);
	struct pass_worker *own =
		mem_alloc(sizeof(*own) + counting->count * sizeof(struct query_worker));

	own->count = counting->count;
	for (size_t i = 0; i < own->count; i++) {
		const struct profile_scan *scan = &counting->actives[i].scan;
		struct query *query = counting->actives[i].query;

		own->queries[i] = (struct query_worker){
			.query = query,
			.window = scan->window,
			.ranges = scan->ranges,
			.threads = query->selection.thread_of ? &scan->threads : NULL,
			.run = (uint32_t)query->result.windows.count,
			.slot_plus_one = scan->events.slot_plus_one.items,
			.field_by_event = scan->events.field_by_event.items,
			.translates = query->frames != counting->profile->frames,
			.translator = { counting->profile->frames, query->frames, scan->filter },
			.waker_translator = { .from = counting->profile->frames,
					      .to = query->frames,
					      .filter = scan->filter },
			.clipper = { .selection = &query->selection,
				     .window = scan->window,
				     .ranges = scan->ranges ? &scan->ranges->index : NULL,
				     .cuts_at_every_range = query->projection.compares_ranges },
			.part = query->projection.begin(query),
			.leaves = { .frames = query->frames },
			.totals = mem_zeroed(scan->events.slots.count, sizeof(struct cost)),
		};
		selector_init(&own->queries[i].selector, &query->selection, query->frames);
		choose_shortcuts(&own->queries[i]);
	}
	return counting->workers[worker] = own;
}

static void translate_names(struct query_worker *of_query, struct sample *sample)
{
	sample->thread = frame_translator_map(&of_query->translator, sample->thread);
	sample->process = frame_translator_map(&of_query->translator, sample->process);
}

static bool is_selected(struct query_worker *of_query, const struct sample *sample)
{
	struct wait_remainder rest;

	if (!of_query->slot_plus_one[sample->event])
		return false;
	if (sample->wait ? !wait_clip_begin(&rest, &of_query->clipper, sample) :
			   !time_range_holds(of_query->window, sample->time))
		return false;
	if (!of_query->selector.looks_at_threads)
		return true;
	if (of_query->threads && !map_get(of_query->threads, thread_key(sample)))
		return false;

	struct sample named = *sample;
	translate_names(of_query, &named);
	return selector_wants_thread(&of_query->selector, &named);
}

static bool wait_meets_ranges(const struct query_worker *of_query, const struct sample *sample)
{
	struct wait_remainder rest;
	struct sample piece;
	struct wait wait;

	return wait_clip_begin(&rest, &of_query->clipper, sample) &&
	       wait_clip_next(&rest, &piece, &wait);
}

static bool is_in_ranges(struct query_worker *of_query, const struct sample *sample)
{
	size_t segments[SCOPE_COUNT];
	bool is_inside = sample->wait ?
				 wait_meets_ranges(of_query, sample) :
				 range_index_find(&of_query->ranges->index, sample, segments);

	*(is_inside ? &of_query->inside_ranges : &of_query->outside_ranges) += sample->cost.samples;
	return is_inside;
}

__attribute__((noinline)) static bool query_wants(struct query_worker *of_query,
						  const struct sample *sample)
{
	return is_selected(of_query, sample) &&
	       (!of_query->ranges || is_in_ranges(of_query, sample));
}

static bool wants(void *state, const struct sample *sample)
{
	struct pass_worker *own = state;
	bool by_any = false;

	for (struct query_worker *of_query = own->queries; of_query < own->queries + own->count;
	     of_query++) {
		of_query->wants_this_one =
			of_query->selects_by_time && !sample->wait ?
				of_query->slot_plus_one[sample->event] &&
					time_range_holds(of_query->window, sample->time) :
				query_wants(of_query, sample);
		by_any |= of_query->wants_this_one;
	}
	return by_any;
}

/* `is_kept` is false where its stack was not selected. */
static inline void add_to_part(struct query_worker *of_query, const struct sample *sample,
			       bool is_kept)
{
	stack_tally_add(is_kept ? &of_query->stacks : &of_query->filtered_stacks, sample);
	if (!is_kept)
		return;
	cost_add(&of_query->totals[sample->slot], sample->cost);
	leaf_weights_add(&of_query->leaves, sample);
	of_query->query->projection.add(of_query->part, sample);
}

static struct waker translate_waker(struct frame_translator *translator, struct waker waker)
{
	struct sample stack = { .frames = waker.frames, .depth = waker.depth };

	frame_translator_map_stack(translator, &stack);
	waker.thread = frame_translator_map(translator, waker.thread);
	waker.frames = stack.frames;
	waker.depth = stack.depth;
	return waker;
}

/* A wait counts as a sample in each stretch of it that is selected. */
static void count_wait(struct query_worker *of_query, const struct sample *whole, bool is_kept)
{
	struct sample piece = *whole;
	struct wait_remainder rest;
	struct waker waker;
	struct wait wait;

	if (whole->waker) {
		waker = translate_waker(&of_query->waker_translator, *whole->waker);
		piece.waker = &waker;
	}
	wait_clip_begin(&rest, &of_query->clipper, whole);
	while (wait_clip_next(&rest, &piece, &wait)) {
		if (of_query->query->weighs_by_samples)
			piece.cost.weight = piece.cost.samples;
		if (piece.cost.weight != whole->cost.weight)
			piece.spread = NULL;
		piece.cost.waiting = piece.cost.weight;
		add_to_part(of_query, &piece, is_kept);
	}
}

/* `heaviest` is the greatest weight of a single sample in it, or 0 if that is not known. */
__attribute__((noinline)) static void count_sample(struct query_worker *of_query,
						   const struct sample *original, uint64_t heaviest)
{
	struct sample sample = *original;

	if (of_query->translates || !sample.lacks_inlined) {
		translate_names(of_query, &sample);
		frame_translator_map_stack(&of_query->translator, &sample);
	}
	sample.run = of_query->run;
	sample.slot = of_query->slot_plus_one[sample.event] - 1;

	bool is_kept = !of_query->selector.looks_at_stacks ||
		       selector_edit_stack(&of_query->selector, &sample);
	if (sample.wait) {
		count_wait(of_query, &sample, is_kept);
		return;
	}
	if (of_query->query->weighs_by_samples || of_query->field_by_event) {
		sample.cost.weight = of_query->field_by_event ?
					     sample.fields[of_query->field_by_event[sample.event]] :
					     sample.cost.samples;
		sample.spread = NULL;
		/* A field may hold any number. */
		heaviest = of_query->field_by_event ? 0 : MIN(heaviest, 1);
	}
	if (heaviest > of_query->heaviest_sample && is_kept && !sample.slot)
		of_query->heaviest_sample = heaviest;
	add_to_part(of_query, &sample, is_kept);
}

/* Whether count_sample would change nothing, so that its copy can be spared. */
static bool counts_as_it_is(const struct query_worker *of_query, const struct sample *sample)
{
	return !of_query->edits_samples && sample->lacks_inlined && !sample->wait &&
	       sample->run == of_query->run && !sample->slot &&
	       of_query->slot_plus_one[sample->event] == 1;
}

static inline uint64_t own_weight(const struct sample *sample)
{
	return sample->cost.samples == 1 ? sample->cost.weight : 0;
}

static inline void take_for(struct query_worker *of_query, const struct sample *sample,
			    uint64_t heaviest)
{

	if (!counts_as_it_is(of_query, sample)) {
		count_sample(of_query, sample, heaviest);
		return;
	}
	of_query->heaviest_sample = MAX(of_query->heaviest_sample, heaviest);
	add_to_part(of_query, sample, true);
}

static void take_for_all(void *state, const struct sample *sample)
{
	struct pass_worker *own = state;

	for (struct query_worker *of_query = own->queries; of_query < own->queries + own->count;
	     of_query++)
		if (of_query->wants_this_one)
			take_for(of_query, sample, own_weight(sample));
}

static void take_for_one(void *state, const struct sample *sample)
{
	take_for(((struct pass_worker *)state)->queries, sample, own_weight(sample));
}

static void flush(void *state)
{
	struct pass_worker *own = state;

	for (struct query_worker *of_query = own->queries; of_query < own->queries + own->count;
	     of_query++)
		if (of_query->query->projection.flush)
			of_query->query->projection.flush(of_query->part);
}

/* For a pass with one query. */
static bool take_total(void *state, const struct sample *total, uint64_t heaviest)
{
	struct query_worker *of_query = ((struct pass_worker *)state)->queries;

	if (!of_query->slot_plus_one[total->event])
		return false;
	take_for(of_query, total, heaviest);
	return true;
}

static enum pass_selection selection_of(const struct active_query *active)
{
	const struct selection *selection = &active->query->selection;
	const struct profile_scan *scan = &active->scan;

	if (scan->ranges || selection->cpus.count)
		return SELECTS_BY_ANYTHING;
	return scan->window.from || scan->window.to != UINT64_MAX ||
			       selection_looks_at_threads(selection) ?
		       SELECTS_BY_THREAD :
		       SELECTS_BY_EVENT;
}

static void merge_worker(struct query_worker *of_query, size_t slots)
{
	struct query_result *result = &of_query->query->result;

	for (size_t i = 0; i < slots; i++)
		cost_add(&result->totals.items[i].cost, of_query->totals[i]);
	stack_tally_merge(&result->stacks, &of_query->stacks);
	stack_tally_merge(&result->filtered_stacks, &of_query->filtered_stacks);
	nameless_cost_merge(of_query->query, &of_query->leaves);
	result->heaviest_sample = MAX(result->heaviest_sample, of_query->heaviest_sample);
	if (of_query->ranges) {
		of_query->ranges->inside += of_query->inside_ranges;
		of_query->ranges->outside += of_query->outside_ranges;
	}
	if (of_query->query->projection.merge)
		of_query->query->projection.merge(of_query->query, of_query->part);
	frame_translator_deinit(&of_query->translator);
	frame_translator_deinit(&of_query->waker_translator);
	selector_deinit(&of_query->selector);
	free(of_query->totals);
}

/* Whether a query counts any event that measures neither running nor waiting. */
static bool counts_scheduler(const struct profile *profile, const struct active_query *actives,
			     size_t count)
{
	for (size_t event = 0; event < profile->events.count; event++) {
		if (profile->events.items[event].measures_running ||
		    profile->events.items[event].is_wait)
			continue;
		for (size_t i = 0; i < count; i++)
			if (actives[i].scan.events.slot_plus_one.items[event])
				return true;
	}
	return false;
}

bool query_workers_run(struct profile *profile, struct active_query *actives, size_t count,
		       struct error *err)
{
	unsigned workers = profile->context->workers;
	AUTO_FREE struct pass_worker **by_worker = mem_zeroed(workers, sizeof(*by_worker));
	struct counting_pass counting = {
		{ .workers = workers,
		  .counts = true,
		  .skips_callers = true,
		  .begin = begin,
		  .wants = wants,
		  .take = count == 1 ? take_for_one : take_for_all },
		profile,
		actives,
		count,
		by_worker,
	};
	struct time_range range = TIME_RANGE_EMPTY;

	for (size_t i = 0; i < count; i++) {
		const struct projection *projection = &actives[i].query->projection;

		time_range_join(&range, actives[i].scan.window);
		counting.pass.skips_callers &=
			projection->skips_callers &&
			!selection_looks_at_stacks(&actives[i].query->selection);
		counting.pass.needs_addresses |= projection->needs_addresses;
		counting.pass.needs_wakers |= projection->needs_wakers;
		counting.pass.needs_fields |=
			projection->needs_fields || actives[i].query->events.weight_field;
		if (projection_needs_time_order(projection)) {
			counting.pass.order = ORDER_BY_TIME;
			counting.pass.flush = flush;
		}
	}
	counting.pass.skips_scheduler = !counts_scheduler(profile, actives, count);
	counting.pass.from = range.from;
	counting.pass.to = range.to;
	counting.pass.selection = count == 1 ? selection_of(actives) : SELECTS_BY_ANYTHING;
	if (count == 1 && actives->query->projection.takes_totals)
		counting.pass.take_total = take_total;

	bool ok = profile->ops->read(profile, &counting.pass, err);
	for (unsigned worker = 0; worker < workers; worker++) {
		for (size_t i = 0; by_worker[worker] && i < count; i++)
			merge_worker(&by_worker[worker]->queries[i],
				     actives[i].scan.events.slots.count);
		free(by_worker[worker]);
	}
	return ok;
}
