#include "reports/spans/thread_states.h"

#include "base/str.h"
#include "query/ranges/within.h"
#include "query/wait_clip.h"
#include "reports/spans/ending_thread.h"

struct state_pass {
	struct pass pass;
	struct thread_states *states;
	const struct profile *profile;
	const struct profile_event *clock; /* whose samples tell running time; or NULL */
	struct wait_clipper clipper;
	struct time_range *longest_sleeps; /* by segment */
};

static void *begin(struct pass *pass, unsigned worker)
{
	(void)worker;
	return CONTAINER_OF(pass, struct state_pass, pass);
}

static void add_piece(struct state_pass *self, const struct sample *piece)
{
	size_t segments[SCOPE_COUNT];

	if (!range_index_find(&self->states->index, piece, segments))
		return;
	for (enum wait_state state = 0; state < WAIT_STATE_COUNT; state++)
		self->states->from_segment.items[segments[0]].in[state] +=
			wait_time_in(piece->wait, state);

	struct time_range *longest = &self->longest_sleeps[segments[0]];
	uint64_t sleep = piece->wait->length - wait_time_in(piece->wait, WAIT_RUNNABLE);
	if (sleep > time_range_length(*longest) ||
	    (sleep == time_range_length(*longest) && piece->time < longest->from))
		*longest = wait_extent(piece->time, sleep);
}

static bool note_sample(void *state, const struct sample *sample)
{
	struct state_pass *self = state;
	const struct profile_event *event = &self->profile->events.items[sample->event];
	size_t segments[SCOPE_COUNT];
	struct wait_remainder rest;
	struct sample piece = *sample;
	struct wait wait;

	if (sample->wait) {
		if (!sample->wait->is_total && wait_clip_begin(&rest, &self->clipper, sample))
			while (wait_clip_next(&rest, &piece, &wait))
				add_piece(self, &piece);
	} else if (self->clock && str_equal(event->family, self->clock->family) &&
		   range_index_find(&self->states->index, sample, segments)) {
		self->states->from_segment.items[segments[0]].in[STATE_RUNNING] +=
			str_equal(event->unit, "ns") ? sample->cost.weight : self->states->interval;
	}
	return false;
}

static void choose_events(struct state_pass *self)
{
	struct thread_states *states = self->states;

	array_for_each (event, &self->profile->events) {
		states->has_waits |= event->is_wait;
		if (!self->clock && event->samples && event->measures_running &&
		    (profile_event_interval(event) || str_equal(event->unit, "ns")))
			self->clock = event;
	}
	if (self->clock)
		states->interval = MAX(profile_event_interval(self->clock), 1);
	if (states->has_waits)
		self->clock = NULL;
}

uint64_t thread_states_thread(const struct thread_states *states, const struct range *range)
{
	return range->ending_thread ? range->ending_thread : states->found_thread;
}

static struct range owned_by_thread(const struct thread_states *states, struct range range)
{
	range.owner = thread_states_thread(states, &range);
	return range;
}

static void index_ranges(struct thread_states *states, const struct range_set *set)
{
	range_list owned = { 0 };

	array_for_each (range, &set->list)
		if (thread_states_thread(states, range))
			array_push(&owned, owned_by_thread(states, *range));
	range_index_init(&states->index, &owned);
	states->index.goes_by_tid_alone = set->index.goes_by_tid_alone;
	array_extend(&states->from_segment, states->index.segments.count + 1);
	array_free(&owned);
}

static void index_sleeps(struct thread_states *states, const struct time_range *longest)
{
	range_list sleeps = { 0 };

	for (size_t i = 0; i < states->index.segments.count; i++)
		if (states->index.segments.items[i].ranges[PACE_SLOW] &&
		    time_range_length(longest[i]) > 1)
			array_push(&sleeps,
				   (struct range){
					   .time = { longest[i].from + 1, longest[i].to - 1 },
					   .owner = range_owner(SCOPE_ALL, (struct task_id){ 0 },
								(struct task_id){ 0 }) });
	range_index_init(&states->sleeps, &sleeps);
	array_free(&sleeps);
}

bool thread_states_read(struct thread_states *states, const struct profile_scan *scan,
			struct error *err)
{
	static const struct selection everything = { 0 };
	struct profile *profile = scan->profile;
	struct state_pass self = {
		.pass = { .workers = 1, .to = UINT64_MAX, .begin = begin, .wants = note_sample },
		.states = states,
		.profile = profile,
		.clipper = { .selection = &everything,
			     .window = TIME_RANGE_ALL,
			     .ranges = &states->index,
			     .cuts_at_every_range = true },
	};

	states->recorded = profile->times;
	choose_events(&self);
	if (!ending_thread_find(profile, &scan->ranges->list, &states->found_thread, err))
		return false;
	index_ranges(states, scan->ranges);

	size_t count = states->index.segments.count;
	AUTO_FREE struct time_range *longest = mem_zeroed(count + 1, sizeof(*longest));
	self.longest_sleeps = longest;
	if (count && !profile->ops->read(profile, &self.pass, err))
		return false;
	index_sleeps(states, longest);
	/* These sums may wrap; their differences are right. */
	for (struct state_times *times = states->from_segment.items; count--;)
		for (size_t state = 0; state < STATE_COUNT; state++)
			times[count].in[state] += times[count + 1].in[state];
	return true;
}

void thread_states_deinit(struct thread_states *states)
{
	range_index_deinit(&states->index);
	range_index_deinit(&states->sleeps);
	array_free(&states->from_segment);
	*states = (struct thread_states){ 0 };
}

bool thread_states_of(const struct thread_states *states, const struct range *range,
		      struct state_times *times)
{
	if (!thread_states_thread(states, range) || !(states->has_waits || states->interval))
		return false;

	struct range owned = owned_by_thread(states, *range);
	struct segment_run run = range_index_run_of(&states->index, &owned);
	struct time_range whole = { saturating_sub(range->time.to, range->duration),
				    range->time.to };
	uint64_t recorded = time_range_length(time_range_common(whole, states->recorded));
	uint64_t rest = range->duration;

	for (size_t state = 0; state < STATE_COUNT; state++) {
		times->in[state] = MIN(rest, states->from_segment.items[run.first].in[state] -
						     states->from_segment.items[run.end].in[state]);
		rest -= times->in[state];
	}
	if (states->has_waits) {
		times->in[STATE_RUNNING] = saturating_sub(rest, range->duration - recorded);
		rest -= times->in[STATE_RUNNING];
	}
	times->in[WAIT_UNKNOWN] += rest;
	return true;
}

const uint32_t *thread_states_own_ranges(const struct thread_states *states,
					 const struct sample *wait)
{
	size_t segments[SCOPE_COUNT];

	return range_index_find(&states->index, wait, segments) ?
		       states->index.segments.items[segments[0]].ranges :
		       NULL;
}

bool thread_states_may_wait_for(const struct thread_states *states, const struct sample *wait)
{
	struct sample end = { .time = wait_extent(wait->time, wait->wait->length).to };
	size_t segments[SCOPE_COUNT];

	return !states->index.segments.count || range_index_find(&states->sleeps, &end, segments);
}
