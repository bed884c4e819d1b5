#include "query/ranges/hits.h"

#include "profile/frame_translator.h"
#include "profile/task_numbers.h"

struct hit_search {
	struct pass pass;
	const struct query *query;
	const struct profile_scan *scan;
	struct selection selection;
	struct hit_worker **workers;
	hit_list *hits;
	/* For a search in time order, which joins samples as it goes. */
	uint64_t least_pause;
	struct map open_hits; /* by thread: the index, plus one, of a hit that is its last sample */
};

struct hit_worker {
	struct hit_search *search;
	struct frame_translator translator;
	struct selector selector;
	struct matcher matcher;
	hit_list hits; /* in time order also one without samples for each that is no hit */
};

/*
 * Selecting a thread must not lose the frames that another thread marks. Only what would leave a
 * range with no samples at all is applied to markers too.
 */
static struct selection selection_for_markers(const struct query *query)
{
	const struct range_request *request = &query->ranges;
	struct selection selection = { .thread = request->marker_thread };

	if (request->marker_scope != SCOPE_ALL) {
		selection.pids = query->selection.pids;
		selection.process = query->selection.process;
	}
	if (request->marker_scope == SCOPE_THREAD) {
		selection.tids = query->selection.tids;
		selection.thread = selection.thread ? selection.thread : query->selection.thread;
	}
	return selection;
}

static void *begin_seeking(struct pass *pass, unsigned worker)
{
	struct hit_search *search = CONTAINER_OF(pass, struct hit_search, pass);
	struct frame_table *frames = search->query->frames;
	struct hit_worker own = { search,
				  { search->scan->profile->frames, frames, search->scan->filter },
				  .matcher = { search->query->ranges.marker, frames } };

	selector_init(&own.selector, &search->selection, frames);
	return search->workers[worker] = mem_copy(&own, sizeof(own));
}

static bool may_mark(struct hit_worker *own, struct sample sample)
{
	if (!own->selector.looks_at_threads)
		return true;
	sample.thread = frame_translator_map(&own->translator, sample.thread);
	sample.process = frame_translator_map(&own->translator, sample.process);
	return selector_wants_thread(&own->selector, &sample);
}

static void add_hit(struct hit_worker *own, const struct sample *sample)
{
	const struct profile_event *event =
		&own->search->scan->profile->events.items[sample->event];
	const struct wait *wait = sample->wait;

	array_push(&own->hits,
		   (struct hit){
			   .start = sample->time,
			   .last_start = sample->time,
			   .time = wait && !wait->is_total ?
					   wait_extent(sample->time, wait->length).to :
					   sample->time,
			   .ordinal = sample->ordinal,
			   .pid = sample_process_id(sample),
			   .tid = sample_thread_id(sample),
			   .thread = sample->thread,
			   .process = sample->process,
			   .event = sample->event,
			   .is_wait = wait != NULL,
			   .stands_for_several = (event->frequency || event->period > 1) &&
						 sample->cost.weight > 1,
			   .samples = 1,
		   });
}

static bool wants_stack(void *state, const struct sample *sample)
{
	struct hit_worker *own = state;
	const struct profile_scan *scan = own->search->scan;

	if (own->search->pass.flush)
		array_push(&own->hits, (struct hit){ .tid = sample_thread_id(sample) });
	if (!time_range_holds(scan->profile->times, sample->time) || !may_mark(own, *sample))
		return false;
	if (!scan->marker_event)
		return true;

	const struct profile_event *event = &scan->profile->events.items[sample->event];
	if (event == scan->marker_event || event == scan->end_event)
		add_hit(own, sample);
	return false;
}

static void look_for_marker(void *state, const struct sample *taken)
{
	struct hit_worker *own = state;
	struct sample sample = *taken;

	frame_translator_map_stack(&own->translator, &sample);
	if (matcher_innermost(&own->matcher, sample.frames, sample.depth) == sample.depth)
		return;
	own->hits.count -= own->search->pass.flush != NULL;
	add_hit(own, taken);
}

/* Whether they are of one call for certain, given that the thread has no sample between them. */
static bool goes_straight_on(const struct hit_search *search, const struct hit *earlier,
			     const struct hit *hit)
{
	return !earlier->is_wait && !hit->is_wait && earlier->event == hit->event &&
	       hit->start - earlier->time < search->least_pause &&
	       profile_event_interval(&search->scan->profile->events.items[hit->event]);
}

/* Keeps memory in proportion to the calls of a marker, and not to its samples. */
static void join_neighbors(void *state)
{
	struct hit_worker *own = state;
	struct hit_search *search = own->search;

	array_for_each (hit, &own->hits) {
		uint64_t *open = map_at(&search->open_hits, thread_as_owner(hit->tid));
		struct hit *earlier = *open ? &search->hits->items[*open - 1] : NULL;

		if (!hit->samples) {
			*open = 0;
		} else if (earlier && goes_straight_on(search, earlier, hit)) {
			hit->start = earlier->start;
			hit->samples += earlier->samples;
			*earlier = *hit;
		} else {
			array_push(search->hits, *hit);
			*open = search->hits->count;
		}
	}
	own->hits.count = 0;
}

/* The shortest that any of its events could have; 0 if none states its interval. */
static uint64_t least_pause(const struct profile *profile)
{
	uint64_t least = 0;

	array_for_each (event, &profile->events) {
		uint64_t interval = profile_event_interval(event);

		least = interval && (!least || interval < least) ? interval : least;
	}
	return MIN(least, UINT64_MAX / PAUSE_INTERVALS) * PAUSE_INTERVALS;
}

static int compare_hits(const void *left, const void *right)
{
	const struct hit *a = left, *b = right;

	if (task_id_compare(&a->tid, &b->tid))
		return task_id_compare(&a->tid, &b->tid);
	if (a->start != b->start)
		return COMPARE(a->start, b->start);
	return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->ordinal, b->ordinal);
}

static bool collect(struct hit_search *search, struct error *err)
{
	struct profile *profile = search->scan->profile;
	bool ok = profile->ops->read(profile, &search->pass, err);

	for (unsigned i = 0; i < search->pass.workers; i++) {
		struct hit_worker *own = search->workers[i];
		if (!own)
			continue;
		array_for_each (hit, &own->hits)
			array_push(search->hits, *hit);
		array_free(&own->hits);
		frame_translator_deinit(&own->translator);
		selector_deinit(&own->selector);
		matcher_deinit(&own->matcher);
		free(own);
	}
	map_deinit(&search->open_hits);
	array_sort(search->hits, compare_hits);
	return ok;
}

bool hits_find(const struct query *query, const struct profile_scan *scan, hit_list *hits,
	       struct error *err)
{
	unsigned count = scan->profile->context->workers;
	AUTO_FREE struct hit_worker **workers = mem_zeroed(count, sizeof(*workers));
	struct hit_search search = {
		.pass = { ORDER_ANY, count, 0, UINT64_MAX, .begin = begin_seeking,
			  .wants = wants_stack, .take = look_for_marker },
		.query = query,
		.scan = scan,
		.selection = selection_for_markers(query),
		.workers = workers,
		.hits = hits,
		.least_pause = least_pause(scan->profile),
	};

	if (!scan->marker_event && search.least_pause && !scan->profile->holds_samples &&
	    !scan->profile->context->symbols->stitches) {
		search.pass.order = ORDER_BY_TIME;
		search.pass.flush = join_neighbors;
	}
	return collect(&search, err);
}
