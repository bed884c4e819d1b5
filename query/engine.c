#include "query/engine.h"

#include "query/query_result.h"
#include "query/query_worker.h"
#include "query/ranges/markers.h"
#include "query/ranges/within.h"

struct run {
	const struct engine_options *options;
	struct query *const *queries;
	size_t query_count;
	bool has_several_sources;
};

typedef ARRAY(struct visitor) visitor_list;

static bool index_if_needed(const struct run *run, struct profile *profile, struct error *err)
{
	bool is_needed = false;
	uint64_t keep_last = 0;

	for (size_t i = 0; i < run->query_count; i++) {
		const struct query *query = run->queries[i];
		bool needs_all =
			query->projection->needs_index || ranges_are_requested(&query->ranges);

		is_needed |= window_is_requested(&query->window) || needs_all ||
			     query->projection->needs_time_order;
		keep_last =
			MAX(keep_last, needs_all ? UINT64_MAX : window_reach_back(&query->window));
	}
	return !is_needed || profile->ops->index(profile, keep_last, run->options->workers, err);
}

static bool refuse_damage(const struct run *run, const struct warnings *warnings, struct error *err)
{
	const struct warning *damage =
		run->options->is_strict ? warnings_first_damage(warnings) : NULL;

	return !damage || run->options->refuse(damage, err);
}

/* Before a report that streams has printed anything. */
static bool refuse_known_damage(const struct run *run, struct profile *profile, struct error *err)
{
	struct warnings warnings = { 0 };

	if (run->options->is_strict)
		profile->ops->add_warnings(profile, &warnings);
	bool ok = refuse_damage(run, &warnings, err);
	warnings_deinit(&warnings);
	return ok;
}

/* Later sources must show the event that the first one did. A marker is never the default. */
static bool choose_events(struct query *query, struct profile_scan *scan, struct error *err)
{
	const struct query_result *result = &query->result;
	enum event_coverage coverage = query->projection->coverage;
	struct event_request request = query->events;
	const char *implied = result->sample_records ? query_result_total(result)->event.name :
						       markers_other_event(scan);

	if (!request.names.count && implied && coverage < COVERS_RECORDED_EVENTS)
		request.names = (string_list){ &implied, 1 };
	return event_choice_make(&scan->events, scan->profile, &request, coverage, err);
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	return markers_find_event(query, scan, err) && choose_events(query, scan, err) &&
	       query_result_enter(query, scan, err) &&
	       (!window_is_requested(&query->window) ||
		window_resolve(&query->window, query->frames, scan->anchors, &scan->window, err)) &&
	       (!ranges_are_requested(&query->ranges) || within_enter(query, scan, err)) &&
	       (!query->projection->enter || query->projection->enter(query, scan, err));
}

static void visit_deinit(struct profile_scan *scan)
{
	event_choice_deinit(&scan->events);
	range_set_destroy(scan->ranges);
}

static void enter_all(const struct run *run, struct anchors *anchors, visitor_list *visitors)
{
	for (size_t i = 0; i < run->query_count; i++) {
		struct visitor visitor = {
			run->queries[i], { anchors->profile, anchors, .window = TIME_RANGE_ALL }
		};
		struct query_result *result = &visitor.query->result;

		if (result->failed)
			continue;
		if (enter(visitor.query, &visitor.scan, &result->error)) {
			array_push(visitors, visitor);
			continue;
		}
		result->failed = true;
		error_add_context(&result->error, "%s", profile_title(anchors->profile->path));
		visit_deinit(&visitor.scan);
	}
}

static void leave_all(const struct run *run, const struct warnings *warnings,
		      visitor_list *visitors)
{
	array_for_each (visitor, visitors) {
		struct query *query = visitor->query;

		warnings_merge(&query->result.warnings, warnings,
			       run->has_several_sources ?
				       profile_title(visitor->scan.profile->path) :
				       NULL);
		query_result_leave(query, &visitor->scan);
		if (query->projection->leave)
			query->projection->leave(query, &visitor->scan);
	}
}

static bool read_source(const struct run *run, struct profile *profile, struct error *err)
{
	struct anchors anchors = { profile, run->options->workers };
	struct warnings warnings = { 0 };
	visitor_list visitors = { 0 };

	if (!index_if_needed(run, profile, err) || !refuse_known_damage(run, profile, err))
		return false;
	enter_all(run, &anchors, &visitors);

	bool ok = !visitors.count ||
		  lanes_run(profile, visitors.items, visitors.count, anchors.workers, err);
	if (ok)
		profile->ops->add_warnings(profile, &warnings);
	if (ok && run->options->symbols->proguard)
		proguard_warn(run->options->symbols->proguard, &warnings);
	ok = ok && refuse_damage(run, &warnings, err);
	if (ok)
		leave_all(run, &warnings, &visitors);

	array_for_each (visitor, &visitors)
		visit_deinit(&visitor->scan);
	array_free(&visitors);
	array_free(&anchors.known);
	warnings_deinit(&warnings);
	return ok;
}

/* NULL if the queries share a table. Else they get their frames from one that keeps it all. */
static struct frame_table *create_common_table(const struct run *run, struct naming *naming)
{
	bool share_one = true;

	for (size_t i = 0; i < run->query_count; i++) {
		const struct naming *own = frame_table_naming(run->queries[i]->frames);

		share_one &= run->queries[i]->frames == run->queries[0]->frames;
		naming->keeps_inlined |= own->keeps_inlined;
		naming->keeps_lines |= own->keeps_lines;
	}
	return share_one ? NULL : frame_table_create(naming);
}

bool engine_run(const struct engine_options *options, const char *const *paths, size_t path_count,
		struct query *const *queries, size_t query_count, struct error *err)
{
	struct run run = { options, queries, query_count, path_count > 1 };
	struct naming common_naming = { NAMES_RAW };
	struct frame_table *common = create_common_table(&run, &common_naming);
	struct source_options source_options = {
		.symbols = options->symbols,
		.frames = common ? common : queries[0]->frames,
		.binaries = binary_store_create(),
		.progress = options->progress,
	};
	bool ok = true;

	for (size_t i = 0; ok && i < path_count; i++) {
		struct profile *profile = profile_open(paths[i], &source_options, err);

		ok = profile && (read_source(&run, profile, err) ||
				 error_wrap(err, "%s", profile_title(paths[i])));
		profile_close(profile);
	}
	for (size_t i = 0; ok && i < query_count; i++)
		if (!queries[i]->result.failed)
			query_result_conclude(queries[i]);
	binary_store_destroy(source_options.binaries);
	frame_table_destroy(common);
	return ok;
}
