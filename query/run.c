#include "query/run.h"

#include "base/workers.h"
#include "profile/open.h"
#include "query/inlined_search.h"
#include "query/query_result.h"
#include "query/query_worker.h"
#include "query/ranges/markers.h"
#include "query/ranges/within.h"
#include "query/thread_search.h"

struct query_batch {
	struct query *const *queries;
	size_t count;
	struct profile *profile;
	bool is_asked_again;
	bool is_one_of_several; /* runs, so that warnings name it */
};

typedef ARRAY(struct active_query) active_queries;

static bool index_if_needed(const struct query_batch *batch, struct error *err)
{
	struct profile *profile = batch->profile;
	bool is_needed = batch->is_asked_again;
	uint64_t keep_last = batch->is_asked_again ? UINT64_MAX : 0;

	for (size_t i = 0; i < batch->count; i++) {
		const struct query *query = batch->queries[i];
		bool needs_all = query->projection.needs_index || query->selection.thread_of ||
				 ranges_are_requested(&query->ranges);

		is_needed |= window_is_requested(&query->window) || needs_all ||
			     projection_needs_time_order(&query->projection);
		keep_last =
			MAX(keep_last, needs_all ? UINT64_MAX : window_reach_back(&query->window));
	}
	return !is_needed ||
	       profile->ops->index(profile, keep_last, profile->context->workers, err);
}

static bool accept_damage(const struct context *context, const struct warnings *warnings,
			  struct error *err)
{
	const struct warning *damage = warnings_first_damage(warnings);

	return !damage || !context->refuse_damage || context->refuse_damage(damage, err);
}

/* Before a report that streams has printed anything. */
static bool accept_known_damage(struct profile *profile, struct error *err)
{
	struct warnings warnings = { 0 };

	if (profile->context->refuse_damage)
		profile->ops->add_warnings(profile, &warnings);

	bool ok = accept_damage(profile->context, &warnings, err);
	warnings_deinit(&warnings);
	return ok;
}

/* Later runs must show the event that the first one did. A marker is never the default. */
static bool choose_events(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct query_result *result = &query->result;
	enum event_coverage coverage = query->projection.coverage;
	struct event_request request = query->events;
	const char *implied = markers_other_event(scan);

	if (request.names.count || request.weight_field || coverage >= COVERS_RECORDED_EVENTS)
		return event_choice_make(&scan->events, scan->profile, &request, coverage, err);

	/* A run without samples has no say. */
	if (!result->sample_records)
		event_agreement_deinit(&result->agreement);

	const char *agreed = event_agreement_add(
		&result->agreement, scan->profile,
		implied ? implied : event_default(scan->profile)->family, &result->warnings, err);
	if (implied || result->sample_records)
		request.names = (string_list){ &agreed, 1 };
	return agreed && event_choice_make(&scan->events, scan->profile, &request, coverage, err);
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	return markers_find_event(query, scan, err) && choose_events(query, scan, err) &&
	       query_result_enter(query, scan, err) &&
	       (!window_is_requested(&query->window) ||
		window_resolve(&query->window, query->frames, scan->anchors, &scan->window, err)) &&
	       (!query->selection.thread_of || thread_search(query, scan, err)) &&
	       (!ranges_are_requested(&query->ranges) || within_enter(query, scan, err)) &&
	       (!query->projection.enter || query->projection.enter(query, scan, err));
}

static void scan_deinit(struct profile_scan *scan)
{
	event_choice_deinit(&scan->events);
	range_set_destroy(scan->ranges);
	map_deinit(&scan->threads);
}

static void enter_all(const struct query_batch *batch, struct anchors *anchors,
		      const struct inlined_filter *filters, active_queries *actives)
{
	for (size_t i = 0; i < batch->count; i++) {
		struct active_query active = { batch->queries[i],
					       { .profile = batch->profile,
						 .anchors = anchors,
						 .filter = &filters[i].base,
						 .window = TIME_RANGE_ALL } };
		struct query_result *result = &active.query->result;

		if (result->failed)
			continue;
		anchors->filter = active.scan.filter;
		if (enter(active.query, &active.scan, &result->error)) {
			array_push(actives, active);
			continue;
		}
		result->failed = true;
		error_add_context(&result->error, "%s", profile_title(batch->profile->path));
		scan_deinit(&active.scan);
	}
}

static void leave_all(const struct query_batch *batch, const struct warnings *warnings,
		      active_queries *actives)
{
	const char *title = batch->is_one_of_several ? profile_title(batch->profile->path) : NULL;

	array_for_each (active, actives) {
		struct query *query = active->query;

		warnings_merge(&query->result.warnings, warnings, title);
		query_result_leave(query, &active->scan);
		active->scan.warnings = warnings;
		if (query->projection.leave)
			query->projection.leave(query, &active->scan);
	}
}

static bool read_run(void *state, unsigned worker, struct error *err)
{
	const struct query_batch *batch = state;
	struct profile *profile = batch->profile;
	const struct context *context = profile->context;
	struct anchors anchors = { .profile = profile };
	struct warnings warnings = { 0 };
	active_queries actives = { 0 };
	AUTO_FREE struct inlined_filter *filters = mem_zeroed(batch->count, sizeof(*filters));
	bool ok = index_if_needed(batch, err) && accept_known_damage(profile, err) &&
		  inlined_search(profile, batch->queries, batch->count, filters, err);

	(void)worker;
	if (ok)
		enter_all(batch, &anchors, filters, &actives);
	ok = ok &&
	     (!actives.count || query_workers_run(profile, actives.items, actives.count, err)) &&
	     frame_table_check(profile->frames, err);
	for (size_t i = 0; ok && i < batch->count; i++)
		ok = frame_table_check(batch->queries[i]->frames, err);
	if (ok)
		profile->ops->add_warnings(profile, &warnings);
	if (ok && context->symbols->proguard)
		proguard_warn(context->symbols->proguard, &warnings);
	ok = ok && accept_damage(context, &warnings, err);
	if (ok)
		leave_all(batch, &warnings, &actives);

	array_for_each (active, &actives)
		scan_deinit(&active->scan);
	array_free(&actives);
	for (size_t i = 0; i < batch->count; i++)
		inlined_filter_deinit(&filters[i]);
	array_free(&anchors.known);
	warnings_deinit(&warnings);
	if (!ok && profile->run_count > 1)
		error_add_context(err, "%s", profile->path);
	return ok || error_wrap(err, "%s", profile_title(profile->file));
}

static bool read_all_runs(struct query_batch *batch, struct error *err)
{
	struct profile *profile = batch->profile;
	bool ok = true;

	batch->is_one_of_several |= profile->run_count > 1;
	for (size_t run = 0; ok && run < profile->run_count; run++) {
		profile_choose_run(profile, run);
		ok = workers_run(1, read_run, batch, err);
	}
	return ok;
}

static bool conclude_all(const struct query_batch *batch)
{
	for (size_t i = 0; i < batch->count; i++)
		if (!batch->queries[i]->result.failed)
			query_result_conclude(batch->queries[i]);
	return true;
}

bool query_run_profiles(struct profile *const *profiles, size_t profile_count,
			struct query *const *queries, size_t count, struct error *err)
{
	struct query_batch batch = { queries, count, .is_asked_again = true,
				     .is_one_of_several = profile_count > 1 };

	for (size_t i = 0; i < profile_count; i++) {
		batch.profile = profiles[i];
		if (!read_all_runs(&batch, err))
			return false;
	}
	return conclude_all(&batch);
}

bool query_run(struct profile *profile, struct query *const *queries, size_t count,
	       struct error *err)
{
	return query_run_profiles(&profile, 1, queries, count, err);
}

bool query_stream_run(struct profile *profile, size_t run, struct query *query, struct error *err)
{
	struct query_batch batch = { &query, 1, profile };

	profile_choose_run(profile, run);
	return workers_run(1, read_run, &batch, err) && conclude_all(&batch);
}

bool query_run_files(const struct context *context, const string_list *paths,
		     struct query *const *queries, size_t count, struct error *err)
{
	struct query_batch batch = { queries, count, .is_one_of_several = paths->count > 1 };

	array_for_each (path, paths) {
		batch.profile = profile_open(context, *path, err);

		bool ok = batch.profile && read_all_runs(&batch, err);
		profile_close(batch.profile);
		if (!ok)
			return false;
	}
	return conclude_all(&batch);
}
