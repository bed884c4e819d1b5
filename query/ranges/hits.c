/*
 * One pass collects the samples that hold the marker. A second, which needs no stacks, finds
 * between which of them their thread was seen elsewhere. So neither needs the samples in order.
 */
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
	atomic_bool *event_sees_marker; /* one without stacks cannot tell that a call has ended */
	atomic_bool *starts_call;	/* by hit */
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
	array_push(&own->hits,
		   (struct hit){ sample->time, sample_process_id(sample), sample_thread_id(sample),
				 sample->thread, sample->process, 1 });
}

static bool wants_stack(void *state, const struct sample *sample)
{
	struct hit_worker *own = state;
	const struct profile_scan *scan = own->search->scan;

	if (!time_range_holds(scan->profile->times, sample->time) || !may_mark(own, *sample))
		return false;
	if (!scan->marker_event)
		return true;
	if (&scan->profile->events.items[sample->event] == scan->marker_event)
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
	add_hit(own, taken);
	own->search->event_sees_marker[sample.event] = true;
}

static int compare_hits(const void *left, const void *right)
{
	const struct hit *a = left, *b = right;

	if (task_id_compare(&a->tid, &b->tid))
		return task_id_compare(&a->tid, &b->tid);
	return a->time != b->time ? COMPARE(a->time, b->time) : task_id_compare(&a->pid, &b->pid);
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

static void *begin_parting(struct pass *pass, unsigned worker)
{
	(void)worker;
	return CONTAINER_OF(pass, struct hit_search, pass);
}

static bool part_calls(void *state, const struct sample *sample)
{
	const struct hit_search *search = state;
	const hit_list *hits = search->hits;
	const struct hit key = { sample->time, sample_process_id(sample),
				 sample_thread_id(sample) };
	size_t next = 0;

	if (!search->event_sees_marker[sample->event] ||
	    (sample->wait && sample->wait->gaps & WAIT_LACKS_STACK))
		return false;
	for (size_t high = hits->count; next < high;) {
		size_t middle = next + (high - next) / 2;

		if (compare_hits(&hits->items[middle], &key) < 0)
			next = middle + 1;
		else
			high = middle;
	}
	if (next < hits->count && compare_hits(&hits->items[next], &key) != 0 &&
	    !task_id_compare(&hits->items[next].tid, &key.tid) && !search->starts_call[next])
		search->starts_call[next] = true;
	return false;
}

static bool join_calls(struct hit_search *search, struct error *err)
{
	struct profile *profile = search->scan->profile;
	hit_list *hits = search->hits;
	AUTO_FREE atomic_bool *starts_call = mem_zeroed(hits->count, sizeof(*starts_call));
	size_t last = 0;

	search->starts_call = starts_call;
	search->pass.begin = begin_parting;
	search->pass.wants = part_calls;
	if (!profile->ops->read(profile, &search->pass, err))
		return false;
	for (size_t i = 1; i < hits->count; i++) {
		struct hit hit = hits->items[i];

		if (starts_call[i] || task_id_compare(&hit.tid, &hits->items[last].tid))
			last++;
		else
			hit.samples += hits->items[last].samples;
		hits->items[last] = hit;
	}
	hits->count = last + 1;
	return true;
}

bool hits_find(const struct query *query, const struct profile_scan *scan, hit_list *hits,
	       struct error *err)
{
	unsigned count = scan->profile->context->workers;
	AUTO_FREE struct hit_worker **workers = mem_zeroed(count, sizeof(*workers));
	AUTO_FREE atomic_bool *sees_marker =
		mem_zeroed(scan->profile->events.count, sizeof(*sees_marker));
	struct hit_search search = {
		.pass = { ORDER_ANY, count, 0, UINT64_MAX, .begin = begin_seeking,
			  .wants = wants_stack, .take = look_for_marker },
		.query = query,
		.scan = scan,
		.selection = selection_for_markers(query),
		.workers = workers,
		.hits = hits,
		.event_sees_marker = sees_marker,
	};

	return collect(&search, err) &&
	       (scan->marker_event || !hits->count || join_calls(&search, err));
}
