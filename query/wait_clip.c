#include "query/wait_clip.h"

static bool selects_state(const struct selection *selection, enum wait_state state)
{
	return !selection->states || selection->states & 1u << state;
}

bool wait_clip_begin(struct wait_remainder *rest, const struct wait_clipper *clipper,
		     const struct sample *whole)
{
	const struct wait *wait = whole->wait;
	bool is_point = wait->is_total || !wait->length;
	uint64_t start = is_point ? 0 : whole->time;
	uint64_t end = saturating_add(start, wait->length);
	uint64_t woken = MAX(start, end - wait->after_wakeup);
	bool keeps_sleep = selects_state(clipper->selection, wait->state);

	*rest = (struct wait_remainder){
		.clipper = clipper,
		.whole = whole,
		.from = keeps_sleep ? start : woken,
		.to = selects_state(clipper->selection, WAIT_RUNNABLE) ? end : woken,
		.is_point = is_point,
	};
	if (wait->gaps && clipper->selection->drops_unfinished_waits)
		return false;
	if (is_point)
		return (keeps_sleep || rest->from < rest->to) &&
		       time_range_holds(clipper->window, whole->time);
	rest->from = MAX(rest->from, clipper->window.from);
	rest->to = MIN(rest->to, clipper->window.to);
	return rest->from < rest->to;
}

/* Moves on to the next stretch that is inside a range, and gives its end. */
static uint64_t find_stretch(struct wait_remainder *rest)
{
	const struct wait_clipper *clipper = rest->clipper;
	uint64_t end = rest->from;

	while (end < rest->to) {
		uint64_t next;
		bool is_inside = range_index_holds_wait(clipper->ranges, rest->whole, end, &next);

		if (!is_inside && end > rest->from)
			break;
		end = MIN(next, rest->to);
		if (!is_inside)
			rest->from = end;
		else if (clipper->cuts_at_every_range)
			break;
	}
	return end;
}

bool wait_clip_next(struct wait_remainder *rest, struct sample *piece, struct wait *wait)
{
	const struct sample *whole = rest->whole;
	const struct range_index *ranges = rest->clipper->ranges;
	uint64_t start = rest->is_point ? 0 : whole->time;
	uint64_t woken = saturating_add(start, whole->wait->length - whole->wait->after_wakeup);
	uint64_t end = ranges && !rest->is_point ? find_stretch(rest) : rest->to;
	size_t segments[SCOPE_COUNT];

	if (rest->is_point ? ranges && !range_index_find(ranges, whole, segments) :
			     end <= rest->from)
		return false;

	*wait = *whole->wait;
	wait->length = end - rest->from;
	wait->after_wakeup = saturating_sub(end, MAX(woken, rest->from));
	piece->wait = wait;
	piece->time = rest->is_point ? whole->time : rest->from;
	piece->cost.weight = wait->length;
	rest->from = end;
	rest->is_point = false;
	return true;
}
