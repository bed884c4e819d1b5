#include "reports/info/info.h"

#include "base/str.h"
#include "profile/task_numbers.h"
#include "reports/info/info_findings.h"
#include "reports/wording.h"

static struct event_finding *find_event(struct info *self, const struct profile_event *event)
{
	/* Within one source, two events of one name stay two. */
	size_t index = (size_t)(event - self->profile->events.items);

	if (index < self->events.count &&
	    str_equal(self->events.items[index].event.name, event->name))
		return &self->events.items[index];
	array_for_each (known, &self->events)
		if (self->report.query.result.windows.count &&
		    str_equal(known->event.name, event->name) &&
		    known->event.is_derived == event->is_derived)
			return known;

	struct event_finding finding = { *event };
	finding.event.name = finding.event.family = arena_strdup(&self->arena, event->name);
	finding.event.unit = arena_strdup(&self->arena, event->unit);
	finding.event.call_graph = arena_strdup(&self->arena, event->call_graph);
	array_push(&self->events, finding);
	return array_last(&self->events);
}

static void choose_main_event(struct info *self, const struct profile_scan *scan)
{
	const struct profile *profile = scan->profile;
	const struct profile_event *first = NULL;

	array_for_each (event, &profile->events)
		if (scan->events.slot_plus_one.items[event - profile->events.items] &&
		    event->samples &&
		    (!first || (event->measures_running && !first->measures_running)))
			first = event;
	if (!self->main_event && first)
		self->main_event = arena_strdup(&self->arena, first->family);
	self->is_main.count = 0;
	array_for_each (event, &profile->events)
		array_push(&self->is_main,
			   self->main_event && str_equal(event->family, self->main_event));
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct info *self = REPORT_OF(struct info, query);
	const struct profile *profile = self->profile = scan->profile;
	struct arena *arena = &self->arena;

	(void)err;
	self->span = (struct time_range){ MAX(profile->times.from, scan->window.from),
					  MIN(profile->times.to, scan->window.to) };
	if (!profile->has_times)
		self->span = TIME_RANGE_EMPTY;
	self->activity_span = MAX(self->activity_span, time_range_length(self->span));
	self->activity_start = saturating_sub(self->span.from, profile->times.from);
	array_for_each (event, &profile->events)
		find_event(self, event);
	choose_main_event(self, scan);
	if (self->format)
		return true;

	self->format = arena_strdup(arena, profile->format);
	array_for_each (fact, &profile->facts)
		array_push(&self->facts, (struct profile_fact){ arena_strdup(arena, fact->key),
								arena_strdup(arena, fact->title),
								arena_strdup(arena, fact->value) });
	return true;
}

static void *begin(struct query *query)
{
	const struct info *self = REPORT_OF(struct info, query);
	struct recording_stats stats = { .times = self->span, .is_main = self->is_main.items };

	return mem_copy(&stats, sizeof(stats));
}

static void add(void *part, const struct sample *sample)
{
	recording_stats_add(part, sample);
}

static void merge(struct query *query, void *part)
{
	struct info *self = REPORT_OF(struct info, query);
	struct recording_stats *stats = part;

	for (size_t i = 0; i < stats->events.count; i++) {
		cost_add(&find_event(self, &self->profile->events.items[i])->cost,
			 stats->events.items[i]);
		self->samples += stats->events.items[i].samples;
		self->main_samples += self->is_main.items[i] ? stats->events.items[i].samples : 0;
	}
	recording_stats_merge(&self->stats, stats);
	recording_stats_deinit(stats);
	free(stats);
}

static struct unresolved_finding *finding_for(struct info *self, const struct frame *frame)
{
	array_extend(&self->unresolved, frame->binary_id + 1);
	self->unresolved.items[frame->binary_id].binary = frame->key.binary;
	return &self->unresolved.items[frame->binary_id];
}

/* The causes of unresolved frames are known only while the profile is open. */
static void leave(struct query *query, struct profile_scan *scan)
{
	struct info *self = REPORT_OF(struct info, query);

	profile_find_gaps(scan->profile);
	array_for_each (gap, &scan->profile->gaps) {
		uint32_t frame =
			frame_table_add(query->frames, (struct frame_key){ .binary = gap->binary });
		struct unresolved_finding *finding =
			finding_for(self, frame_table_get(query->frames, frame));

		if (!finding->cause) {
			finding->cause = warning_fact(&gap->why, &self->arena);
			finding->remedy = warning_remedy(&gap->why, &self->arena);
		}
	}
}

static int compare_threads(const void *left, const void *right)
{
	const struct thread_stats *a = left;
	const struct thread_stats *b = right;

	if (a->main_samples != b->main_samples)
		return COMPARE(b->main_samples, a->main_samples);
	if (a->samples != b->samples)
		return COMPARE(b->samples, a->samples);
	int order = task_id_compare(&a->pid, &b->pid);
	return order ? order : task_id_compare(&a->tid, &b->tid);
}

static int compare_unresolved(const void *left, const void *right)
{
	const struct unresolved_finding *a = left;
	const struct unresolved_finding *b = right;

	if (a->frames != b->frames)
		return COMPARE(b->frames, a->frames);
	return strcmp(a->binary ? a->binary : "", b->binary ? b->binary : "");
}

static void count_unresolved(struct info *self)
{
	const struct warning *no_maps =
		warnings_find(&self->report.query.result.warnings, WARN_MISSING_MAPS);

	for (uint32_t id = 0; id < self->stats.frames.count; id++) {
		const struct frame *frame = frame_table_get(self->report.query.frames, id);
		struct frame_stats count = self->stats.frames.items[id];

		if (frame->key.flags & FRAME_MARK)
			continue;
		self->frames += count.occurrences;
		if (frame->key.raw || !count.occurrences)
			continue;

		struct unresolved_finding *finding = finding_for(self, frame);
		finding->frames += count.occurrences;
		finding->leaves += count.as_leaf;
		self->unresolved_frames += count.occurrences;
		self->unresolved_leaves += count.as_leaf;
		if (!frame->key.binary && no_maps) {
			finding->cause = warning_fact(no_maps, &self->arena);
			finding->remedy = warning_remedy(no_maps, &self->arena);
		} else if (!frame->key.binary) {
			finding->cause =
				"no map covers these addresses, as when code has no frame pointers";
			finding->remedy = "build with -fno-omit-frame-pointer, or record with "
					  "--call-graph dwarf";
		}
	}
}

static bool conclude(struct report *report, struct error *err)
{
	struct info *self = REPORT_OF(struct info, report);

	(void)err;
	count_unresolved(self);
	array_sort(&self->unresolved, compare_unresolved);
	while (self->unresolved.count && !array_last(&self->unresolved)->frames)
		self->unresolved.count--;
	array_sort(&self->stats.threads, compare_threads);
	return true;
}

static void print(struct report *report)
{
	if (report->view.format == FORMAT_JSON)
		info_write_json(REPORT_OF(struct info, report));
	else
		info_write_tables(REPORT_OF(struct info, report));
}

static void deinit(struct report *report)
{
	struct info *self = REPORT_OF(struct info, report);

	arena_deinit(&self->arena);
	array_free(&self->facts);
	array_free(&self->is_main);
	array_free(&self->events);
	array_free(&self->unresolved);
	recording_stats_deinit(&self->stats);
}

struct report *info_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .conclude = conclude,
					       .print = print,
					       .deinit = deinit };
	static const struct projection projection = {
		.coverage = COVERS_RECORDED_EVENTS,
		.needs_index = true,
		.enter = enter,
		.begin = begin,
		.add = add,
		.merge = merge,
		.leave = leave,
	};

	request->keeps_arguments = true;
	(void)err;
	return report_create(sizeof(struct info), &ops, projection);
}
