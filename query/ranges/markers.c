#include "query/ranges/markers.h"

#include "base/str.h"
#include "profile/task_numbers.h"
#include "query/ranges/calls.h"
#include "query/ranges/pairs.h"

static bool find_event(const struct profile *profile, const char *name,
		       const struct profile_event **event, struct error *err)
{
	*event = name ? event_named(profile, name) : NULL;
	return !name || *event ||
	       error_set(
		       err, ERROR_USAGE,
		       "it has no event '%s' to take as a marker; `perfsift info` lists its events",
		       name);
}

bool markers_find_event(const struct query *query, struct profile_scan *scan, struct error *err)
{
	if (!find_event(scan->profile, query->ranges.marker_event, &scan->marker_event, err) ||
	    !find_event(scan->profile, query->ranges.end_event, &scan->end_event, err))
		return false;
	return !scan->end_event || scan->end_event != scan->marker_event ||
	       error_set(err, ERROR_USAGE,
			 "%s cannot both begin and end a range; --marker-event goes from one hit "
			 "to the next",
			 scan->end_event->name);
}

const char *markers_other_event(const struct profile_scan *scan)
{
	const struct profile_event *other = NULL;

	if (!scan->marker_event)
		return NULL;
	array_for_each (event, &scan->profile->events)
		if (event != scan->marker_event && event != scan->end_event && event->samples &&
		    (!other || (event->measures_running && !other->measures_running)))
			other = event;
	return other ? other->family : NULL;
}

static uint64_t owner_of(const struct hit *hit, enum range_scope scope)
{
	return range_owner(scope, hit->pid, hit->tid);
}

static int compare_in_scope(const void *left, const void *right, void *context)
{
	const enum range_scope *scope = context;
	const struct hit *a = left, *b = right;

	if (owner_of(a, *scope) != owner_of(b, *scope))
		return COMPARE(owner_of(a, *scope), owner_of(b, *scope));
	return a->time != b->time ? COMPARE(a->time, b->time) : task_id_compare(&a->tid, &b->tid);
}

static uint32_t label_of(const struct hit *hit, enum range_scope scope)
{
	return scope == SCOPE_THREAD ? hit->thread : hit->process;
}

static bool owners_differ(const hit_list *hits, enum range_scope scope)
{
	const struct hit *first = hits->items;

	array_for_each (hit, hits)
		if (owner_of(hit, scope) != owner_of(first, scope) &&
		    label_of(hit, scope) != label_of(first, scope))
			return true;
	return false;
}

static void warn_of_sampling(struct query *query, const hit_list *hits)
{
	size_t barely_seen = 0;

	array_for_each (hit, hits)
		barely_seen += hit->samples == 1 && !hit->is_wait;
	warn(&query->result.warnings, WARN_SAMPLED_MARKER, .count = barely_seen,
	     .total = hits->count);
}

/* The sample at a hit belongs to the range that it ends. */
static void join_hits(struct query *query, const struct profile_scan *scan, const hit_list *hits,
		      range_list *ranges, struct interner *names)
{
	enum range_scope scope = query->ranges.marker_scope;
	bool names_owners = owners_differ(hits, scope);
	bool is_shared = false;
	AUTO_BUFFER struct buffer name = { 0 };

	for (const struct hit *hit = hits->items + 1; hit <= array_last(hits); hit++) {
		const struct hit *previous = hit - 1;

		if (owner_of(hit, scope) != owner_of(previous, scope) ||
		    hit->time == previous->time)
			continue;
		is_shared |= task_id_compare(&hit->tid, &previous->tid) != 0;
		name.size = 0;
		buffer_puts(&name, query->ranges.title);
		if (names_owners)
			buffer_printf(
				&name, " in %s",
				frame_table_name(scan->profile->frames, label_of(hit, scope)));
		array_push(ranges, range_ended_by(hit, scope,
						  (struct time_range){ previous->time, hit->time },
						  interner_add_string(names, buffer_text(&name))));
		array_last(ranges)->time.from++;
	}
	if (is_shared && scope == SCOPE_PROCESS)
		warn(&query->result.warnings, WARN_SHARED_MARKER);
}

static bool explain_no_ranges(const struct query *query, size_t hit_count, struct error *err)
{
	const struct range_request *request = &query->ranges;
	AUTO_FREE char *suggestion =
		request->marker ? matcher_suggest(request->marker, query->frames, false) :
				  mem_strdup("");

	if (!hit_count)
		return error_set(err, ERROR_NO_MATCH, "the marker '%s' is in no sample%s%s",
				 request->title, request->marker_thread ? " of those threads" : "",
				 suggestion);
	return error_set(err, ERROR_NO_MATCH,
			 "the marker '%s' has %zu hit%s, and a range needs two%s", request->title,
			 hit_count, plural(hit_count),
			 hit_count > 1 ? " in one --marker-scope" :
					 "; consecutive samples in a function are one hit");
}

static bool make_from_hit_to_hit(struct query *query, const struct profile_scan *scan,
				 hit_list *hits, range_list *ranges, struct interner *names,
				 struct error *err)
{
	if (hits->count && query->ranges.marker && !calls_join(query, scan, hits, err))
		return false;
	if (hits->count) {
		qsort_r(hits->items, hits->count, sizeof(*hits->items), compare_in_scope,
			&query->ranges.marker_scope);
		join_hits(query, scan, hits, ranges, names);
	}
	if (!ranges->count)
		return explain_no_ranges(query, hits->count, err);
	if (query->ranges.marker)
		warn_of_sampling(query, hits);
	return true;
}

/* A lost event joins two ranges into one, which would pass for a slow one. */
static bool drop_ranges_with_loss(struct query *query, const time_list *loss_times,
				  range_list *ranges, struct error *err)
{
	time_list losses = { 0 };
	size_t kept = 0;

	array_for_each (time, loss_times)
		array_push(&losses, *time);
	time_list_sort(&losses);
	array_for_each (range, ranges)
		if (!time_list_count_in(&losses,
					(struct time_range){ range->time.to - range->duration + 1,
							     range->time.to }))
			ranges->items[kept++] = *range;
	if (kept < ranges->count)
		warn(&query->result.warnings, WARN_RANGES_WITH_LOSS, .count = ranges->count - kept);
	ranges->count = kept;
	array_free(&losses);
	return kept || error_set(err, ERROR_NO_MATCH, "records were lost in every range of %s",
				 query->ranges.title);
}

bool markers_make_ranges(struct query *query, const struct profile_scan *scan, range_list *ranges,
			 struct interner *names, struct error *err)
{
	const time_list *losses = scan->profile->loss_times;
	hit_list hits = { 0 };
	bool ok = hits_find(query, scan, &hits, err) &&
		  (scan->end_event ?
			   pairs_make_ranges(query, scan, &hits, ranges,
					     interner_add_string(names, query->ranges.title), err) :
			   make_from_hit_to_hit(query, scan, &hits, ranges, names, err));

	array_free(&hits);
	return ok && (!losses || !scan->marker_event ||
		      drop_ranges_with_loss(query, losses, ranges, err));
}
