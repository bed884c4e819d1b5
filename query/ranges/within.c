#include "query/ranges/within.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "base/text/suggest.h"
#include "query/ranges/markers.h"

enum { NANOSECONDS_PER_SECOND = 1000000000 };

void range_set_destroy(struct range_set *set)
{
	if (!set)
		return;
	array_free(&set->list);
	range_index_deinit(&set->index);
	free(set);
}

void range_totals_destroy(struct range_totals *result)
{
	if (result)
		interner_deinit(&result->names);
	free(result);
}

/* Two 64-bit signed numbers never add up to more than it holds. */
static struct time_range shifted(const struct range_row *row, int64_t offset)
{
	__int128 from = (__int128)row->start + offset;
	__int128 to = (__int128)row->end + offset;

	return to < 0 ? TIME_RANGE_EMPTY :
			(struct time_range){ (uint64_t)MAX(from, 0), (uint64_t)to };
}

static void take_file(struct query *query, const struct profile *profile, struct range_set *set)
{
	const struct range_file *file = query->ranges.file;
	struct range_totals *result = query->result.ranges;
	int64_t first = INT64_MAX;

	/* In this order, each name keeps its id. */
	for (uint32_t i = 0; i < interner_count(&file->names); i++)
		interner_add_string(&result->names, interner_string(&file->names, i));
	array_for_each (row, &file->rows) {
		enum range_scope scope = row->tid < 0 ? SCOPE_ALL : SCOPE_THREAD;

		array_push(&set->list,
			   (struct range){ shifted(row, query->ranges.offset),
					   (uint64_t)row->end - (uint64_t)row->start,
					   range_owner(scope, (struct task_id){ 0 },
						       (struct task_id){ .id = row->tid }),
					   row->name,
					   .ending_thread =
						   row->tid < 0 ? 0 :
								  thread_as_owner((struct task_id){
									  .id = row->tid }) });
		first = MIN(first, row->start);
	}
	set->lining_up = (__int128)profile->times.from - first;
}

static bool no_such_name(const struct pattern *pattern, const struct interner *names,
			 struct error *err)
{
	string_list known = { 0 };
	const char *quoted = pattern_describe(pattern);
	AUTO_FREE char *word = mem_strndup(quoted + 1, strcspn(quoted + 1, "'"));

	for (uint32_t i = 0; i < interner_count(names); i++)
		array_push(&known, interner_string(names, i));

	AUTO_FREE char *suggestion = suggest(word, known.items, known.count);
	array_free(&known);
	return error_set(err, ERROR_NO_MATCH, "no range is named %s%s", quoted, suggestion);
}

static bool keep_named(const struct pattern *pattern, const struct interner *names,
		       range_list *ranges, struct error *err)
{
	AUTO_FREE bool *is_wanted = mem_zeroed(interner_count(names), sizeof(bool));
	size_t kept = 0;

	for (uint32_t i = 0; i < interner_count(names); i++)
		is_wanted[i] = pattern_matches_text(pattern, interner_string(names, i));
	array_for_each (range, ranges)
		if (is_wanted[range->name])
			ranges->items[kept++] = *range;
	ranges->count = kept;
	return kept || no_such_name(pattern, names, err);
}

static void keep_in_window(const struct query *query, const struct profile_scan *scan,
			   struct range_set *set)
{
	const struct range_request *request = &query->ranges;
	struct range_totals *result = query->result.ranges;
	bool needs_slow = request->has_threshold && !query->projection.compares_ranges;
	size_t kept = 0;

	array_for_each (range, &set->list) {
		bool is_recorded = time_ranges_meet(range->time, scan->profile->times);

		set->meets_recording |= is_recorded;
		if (!is_recorded || !time_ranges_meet(range->time, scan->window)) {
			result->left_out++;
			continue;
		}
		set->meets_window = true;
		set->longest = MAX(set->longest, range->duration);
		set->names_threads |= request->file && owner_scope(range->owner) == SCOPE_THREAD;
		if (!needs_slow || range->duration > request->slower_than)
			set->list.items[kept++] = *range;
	}
	set->list.count = kept;
	result->count += kept;
}

/*
 * A slow frame is set against other frames, and not against the draw calls inside them. Where no
 * other range has the name of a slow one, as with "frame 1" and "frame 2", all the others count.
 */
static void assign_paces(range_list *ranges, size_t name_count, uint64_t slower_than)
{
	AUTO_FREE bool *has_slow = mem_zeroed(name_count, sizeof(bool));
	bool has_peers = false;

	array_for_each (range, ranges)
		has_slow[range->name] |= range->duration > slower_than;
	array_for_each (range, ranges)
		has_peers |= range->duration <= slower_than && has_slow[range->name];
	array_for_each (range, ranges) {
		if (range->duration > slower_than)
			range->pace = PACE_SLOW;
		else if (has_slow[range->name] || !has_peers)
			range->pace = PACE_USUAL;
	}
}

bool within_enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	const struct range_request *request = &query->ranges;

	if (!scan->profile->has_times)
		return error_set(err, ERROR_USAGE,
				 "it has no time stamps, so no range can be laid over it");
	if (!query->result.ranges)
		query->result.ranges = mem_zeroed(1, sizeof(struct range_totals));

	struct interner *names = &query->result.ranges->names;
	struct range_set *set = scan->ranges = mem_zeroed(1, sizeof(*set));
	if (request->file)
		take_file(query, scan->profile, set);
	else if (!markers_make_ranges(query, scan, &set->list, names, err))
		return false;
	if (request->names && !keep_named(request->names, names, &set->list, err))
		return false;
	keep_in_window(query, scan, set);
	if (request->has_threshold)
		assign_paces(&set->list, interner_count(names), request->slower_than);
	range_index_init(&set->index, &set->list);
	set->index.goes_by_tid_alone = request->file != NULL;
	return true;
}

static char *format_seconds(__int128 nanoseconds)
{
	__int128 size = nanoseconds < 0 ? -nanoseconds : nanoseconds;

	return mem_printf("%s%" PRIu64 ".%09" PRIu64 "s", nanoseconds < 0 ? "-" : "",
			  (uint64_t)(size / NANOSECONDS_PER_SECOND),
			  (uint64_t)(size % NANOSECONDS_PER_SECOND));
}

static enum warning_kind why_empty(const struct range_set *set, bool has_file)
{
	if (set->meets_recording && !set->meets_window)
		return WARN_RANGES_OUTSIDE_WINDOW;
	if (set->meets_window && !set->list.count)
		return WARN_NO_SLOW_RANGE;
	if (!has_file)
		return WARN_EMPTY_RANGES;
	return set->names_threads ? WARN_EMPTY_THREAD_RANGES : WARN_EMPTY_FILE_RANGES;
}

void within_leave(struct query *query, const struct profile_scan *scan)
{
	const struct range_set *set = scan->ranges;

	query->result.ranges->inside += set->inside;
	query->result.ranges->outside += set->outside;
	if (set->inside || !set->outside)
		return;

	AUTO_FREE char *offset = format_seconds(set->lining_up);
	warn(&query->result.warnings, why_empty(set, query->ranges.file != NULL),
	     .count = set->outside, .path = profile_title(scan->profile->path),
	     .amount = set->longest, .detail = offset);
}
