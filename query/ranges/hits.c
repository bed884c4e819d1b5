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
};

struct hit_worker {
	struct hit_search *search;
	struct frame_translator translator;
	struct selector selector;
	struct matcher matcher;
	hit_list hits;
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
	if (matcher_innermost(&own->matcher, sample.frames, sample.depth) < sample.depth)
		add_hit(own, taken);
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

	};

	return collect(&search, err);
}
