#include "query/ranges/pairs.h"

#include "base/str.h"
#include "profile/task_numbers.h"

static bool refuse_thinned(const struct profile_scan *scan, const hit_list *hits, struct error *err)
{
	array_for_each (hit, hits)
		if (hit->stands_for_several)
			return error_set(
				err, ERROR_USAGE,
				"only some hits of %s were recorded, so they cannot be paired; "
				"record without -F and -c, and give the sampling event its own "
				"rate, as in cpu-clock/freq=999/",
				scan->profile->events.items[hit->event].name);
	return true;
}

/* An end belongs to the latest begin that is still open, so nested pairs each make a range. */
bool pairs_make_ranges(struct query *query, const struct profile_scan *scan, const hit_list *hits,
		       range_list *ranges, uint32_t name, struct error *err)
{
	time_list open = { 0 };
	size_t begins = 0;

	if (!refuse_thinned(scan, hits, err))
		return false;
	array_for_each (hit, hits) {
		if (hit != hits->items && task_id_compare(&hit->tid, &hit[-1].tid))
			open.count = 0;
		if (&scan->profile->events.items[hit->event] == scan->marker_event) {
			array_push(&open, hit->time);
			begins++;
		} else if (open.count) {
			uint64_t begin = open.items[--open.count];

			array_push(ranges,
				   range_ended_by(hit, query->ranges.marker_scope,
						  (struct time_range){ begin, hit->time }, name));
		}
	}
	array_free(&open);

	size_t ends = hits->count - begins;
	if (!ranges->count)
		return error_set(err, ERROR_NO_MATCH,
				 "%s has %zu hit%s and %s has %zu, but no thread has the one and "
				 "then the other",
				 scan->marker_event->name, begins, plural(begins),
				 scan->end_event->name, ends);
	if (begins > ranges->count || ends > ranges->count)
		warn(&query->result.warnings, WARN_UNPAIRED_EVENTS, .count = begins - ranges->count,
		     .other_count = ends - ranges->count);
	return true;
}
