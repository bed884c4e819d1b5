/*
 * A call has ended when its thread is seen elsewhere. What remains in doubt is a pause, with no
 * sample, between two samples in the marker. A swap of buffers blocks in mid-call, whereas a
 * function that fills its thread has returned and been called again. Recorded waits leave no such
 * pauses. Without them, each thread's samples as a whole tell which kind of marker it has.
 */
#include "query/ranges/calls.h"

#include "base/str.h"
#include "profile/task_numbers.h"

enum {
	SURE_SAMPLES = 3,	   /* sampling does not miss a stretch that gets so many */
	BLOCKS_IN_A_CALL = 3,	   /* at most, in a marker that blocks */
	BLOCKING_CALLS_RATIO = 10, /* a marker blocks if one call in so many is seen to */
	/* However rare most calls are, there may be bursts of them at a display's rate. */
	BRIEF_PAUSE_LIMIT_NS = 4000000,
	BRIEF_PERIOD_LIMIT_NS = 12000000,
};

/* What a thread did between a hit and the one before it. */
struct interlude {
	_Atomic uint64_t samples;    /* outside the marker */
	_Atomic uint64_t first_time; /* of those; 0 for none */
	_Atomic uint64_t preempted;  /* nanoseconds, in waits that have no stack */
};

struct interlude_pass {
	struct pass pass;
	const hit_list *hits;
	const bool *event_sees_marker; /* one without stacks cannot tell that a call has ended */
	struct interlude *interludes;  /* by hit */
};

/* The hits of one thread. */
struct thread_hits {
	const struct hit *hits;
	const struct interlude *interludes;
	size_t count;
	uint64_t interval; /* between two samples while it runs */
};

static void *begin(struct pass *pass, unsigned worker)
{
	(void)worker;
	return CONTAINER_OF(pass, struct interlude_pass, pass);
}

/* NULL for a sample in the marker, or before the first hit of its thread, or after the last. */
static struct interlude *interlude_of(const struct interlude_pass *self,
				      const struct sample *sample)
{
	const struct hit *hits = self->hits->items;
	struct task_id tid = sample_thread_id(sample);
	size_t next = 0;

	for (size_t high = self->hits->count; next < high;) {
		size_t middle = next + (high - next) / 2;
		int order = task_id_compare(&hits[middle].tid, &tid);

		if (order < 0 || (!order && hits[middle].last_start < sample->time))
			next = middle + 1;
		else
			high = middle;
	}
	if (next == self->hits->count || task_id_compare(&hits[next].tid, &tid) ||
	    hits[next].start <= sample->time)
		return NULL;
	return next && !task_id_compare(&hits[next - 1].tid, &tid) ? &self->interludes[next] : NULL;
}

static bool note_sample(void *state, const struct sample *sample)
{
	const struct interlude_pass *self = state;
	struct interlude *interlude = interlude_of(self, sample);

	if (!interlude)
		return false;
	if (sample->wait && sample->wait->gaps & WAIT_LACKS_STACK) {
		if (sample->wait->state == WAIT_RUNNABLE)
			interlude->preempted += sample->wait->length;
	} else if (self->event_sees_marker[sample->event]) {
		uint64_t first = interlude->first_time;

		interlude->samples++;
		while ((!first || sample->time < first) &&
		       !atomic_compare_exchange_weak(&interlude->first_time, &first, sample->time))
			continue;
	}
	return false;
}

static bool find_interludes(struct profile *profile, const hit_list *hits,
			    struct interlude *interludes, struct error *err)
{
	AUTO_FREE bool *sees_marker = mem_zeroed(profile->events.count, sizeof(bool));
	struct interlude_pass self = {
		.pass = { .workers = profile->context->workers,
			  .to = UINT64_MAX,
			  .begin = begin,
			  .wants = note_sample },
		.hits = hits,
		.event_sees_marker = sees_marker,
		.interludes = interludes,
	};

	array_for_each (hit, hits)
		sees_marker[hit->event] = true;
	/* A marker may be seen only while it waits, or only while it runs. */
	array_for_each (event, &profile->events)
		sees_marker[event - profile->events.items] |=
			event->is_wait ||
			(profile_event_interval(event) && !str_equal(event->call_graph, "none"));
	return profile->ops->read(profile, &self.pass, err);
}

/* The time between the hit and the one before it, but for preemption. */
static uint64_t gap_before(const struct thread_hits *thread, size_t i)
{
	return saturating_sub(saturating_sub(thread->hits[i].start, thread->hits[i - 1].time),
			      thread->interludes[i].preempted);
}

/* Of the gaps in which the thread was not seen, and that last at least so long. 0 for none. */
static uint64_t gap_percentile(const struct thread_hits *thread, uint64_t least, unsigned percent)
{
	time_list gaps = { 0 };

	for (size_t i = 1; i < thread->count; i++)
		if (!thread->interludes[i].samples && gap_before(thread, i) >= least)
			array_push(&gaps, gap_before(thread, i));
	time_list_sort(&gaps);

	uint64_t gap = gaps.count ? gaps.items[gaps.count * percent / 100] : 0;
	array_free(&gaps);
	return gap;
}

static uint64_t sampling_interval(const struct profile *profile, const struct thread_hits *thread)
{
	for (size_t i = 0; i < thread->count; i++) {
		uint64_t stated =
			profile_event_interval(&profile->events.items[thread->hits[i].event]);

		if (stated)
			return stated;
	}
	return gap_percentile(thread, 1, 50);
}

static bool follows_pause(const struct thread_hits *thread, size_t i)
{
	return thread->interval && gap_before(thread, i) / thread->interval >=
					   PAUSE_INTERVALS + thread->interludes[i].samples;
}

enum marker_habit { MARKER_RUNS_THROUGH, MARKER_BLOCKS, MARKER_FILLS_THREAD };

/*
 * The evidence is in how the thread comes to be seen elsewhere, after a pause between two samples
 * in the marker. If it goes straight on, that pause was its sleep for the frame, inside the call.
 * If it sleeps again and is barely seen, then it sleeps between calls, where sampling may miss it.
 */
static enum marker_habit judge_marker(const struct thread_hits *thread)
{
	uint64_t inside = thread->hits[0].samples, elsewhere = 0;
	size_t pauses = 0, returns = 0, straight = 0, barely_seen = 0, well_seen = 0;
	bool has_paused = false;

	for (size_t i = 1; i < thread->count; i++) {
		uint64_t samples = thread->interludes[i].samples;

		inside += thread->hits[i].samples;
		if (!samples) {
			pauses += follows_pause(thread, i);
			has_paused |= follows_pause(thread, i);
			continue;
		}
		elsewhere += samples;
		returns++;
		if (has_paused && !follows_pause(thread, i))
			straight++;
		else if (has_paused)
			++*(samples < SURE_SAMPLES ? &barely_seen : &well_seen);
		has_paused = false;
	}
	if (barely_seen > straight + well_seen ||
	    (inside > elsewhere && pauses > BLOCKS_IN_A_CALL * returns))
		return MARKER_FILLS_THREAD;
	return straight > barely_seen + well_seen && straight * BLOCKING_CALLS_RATIO > returns ?
		       MARKER_BLOCKS :
		       MARKER_RUNS_THROUGH;
}

/* The least pause that parts two calls, and the least time from the start of one to the next. */
struct call_boundary {
	uint64_t pause;
	uint64_t period;
};

/* Pauses far below the usual one are taken for a lock, a handover or preemption, inside a call. */
static struct call_boundary find_parting(const struct thread_hits *thread)
{
	uint64_t least = MIN(thread->interval, UINT64_MAX / PAUSE_INTERVALS) * PAUSE_INTERVALS;
	uint64_t usual = gap_percentile(thread, least, 75);

	return (struct call_boundary){
		.pause = MAX(least, MIN(usual / 3, (uint64_t)BRIEF_PAUSE_LIMIT_NS)),
		.period = MIN(usual / 4 * 3, (uint64_t)BRIEF_PERIOD_LIMIT_NS)
	};
}

/* Recorded waits have stacks, and so tell of each pause whether it is inside the marker. */
static bool has_waits_with_stacks(const struct profile *profile)
{
	array_for_each (event, &profile->events)
		if (event->is_wait && !str_equal(event->name, BARE_WAITS_NAME))
			return true;
	return false;
}

static void join_in_thread(struct query *query, const struct profile *profile,
			   const struct thread_hits *thread, hit_list *calls)
{
	enum marker_habit habit =
		has_waits_with_stacks(profile) ? MARKER_RUNS_THROUGH : judge_marker(thread);
	struct call_boundary parting = habit == MARKER_FILLS_THREAD ?
					       find_parting(thread) :
					       (struct call_boundary){ .pause = UINT64_MAX };
	bool has_blocked = false;

	if (habit == MARKER_FILLS_THREAD)
		warn(&query->result.warnings, WARN_FILLING_MARKER, .amount = parting.pause);
	array_push(calls, thread->hits[0]);
	for (size_t i = 1; i < thread->count; i++) {
		const struct interlude *interlude = &thread->interludes[i];
		struct hit *call = array_last(calls);
		struct hit hit = thread->hits[i];

		if (!interlude->samples && (gap_before(thread, i) < parting.pause ||
					    hit.start - call->start < parting.period)) {
			has_blocked |= follows_pause(thread, i);
			hit.start = call->start;
			hit.samples += call->samples;
			hit.is_wait |= call->is_wait;
			hit.time = MAX(hit.time, call->time);
			*call = hit;
			continue;
		}
		/* It blocked after its last sample, and returned before the next one. */
		if (habit == MARKER_BLOCKS && !has_blocked &&
		    saturating_sub(interlude->first_time, call->time) / thread->interval >=
			    PAUSE_INTERVALS)
			call->time = interlude->first_time - thread->interval;
		has_blocked = false;
		array_push(calls, hit);
	}
}

bool calls_join(struct query *query, const struct profile_scan *scan, hit_list *hits,
		struct error *err)
{
	AUTO_FREE struct interlude *interludes = mem_zeroed(hits->count, sizeof(*interludes));
	hit_list calls = { 0 };

	if (!find_interludes(scan->profile, hits, interludes, err))
		return false;
	for (size_t first = 0, end = 0; first < hits->count; first = end) {
		while (end < hits->count &&
		       !task_id_compare(&hits->items[end].tid, &hits->items[first].tid))
			end++;

		struct thread_hits thread = { .hits = hits->items + first,
					      .interludes = interludes + first,
					      .count = end - first };
		thread.interval = sampling_interval(scan->profile, &thread);
		join_in_thread(query, scan->profile, &thread, &calls);
	}
	array_free(hits);
	*hits = calls;
	return true;
}
