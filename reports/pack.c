#include "reports/pack.h"

#include <unistd.h>

#include "base/str.h"
#include "ingest/event_identity.h"
#include "profile/sources/snapshot/writer.h"
#include "reports/wording.h"

/* It writes as it reads, on one thread, so it is its own part. */
struct pack {
	struct report report;
	bool keeps_times;
	struct snapshot_writer writer; /* from the first source on */
	struct summary summary;
	struct interner event_keys; /* by the summary's event */
	struct interner gap_binaries;
	uint64_t ordinals_used;

	/* Of the source that is being read. */
	ARRAY(uint32_t) packed_event; /* by its event */
	uint64_t first_ordinal;
	uint64_t records_packed;
};

/* Events of different sources are one if they look alike. Twins within one source stay apart. */
static void add_events(struct pack *self, const struct profile *profile)
{
	struct interner looks = { 0 };
	ARRAY(size_t) twins = { 0 };

	self->packed_event.count = 0;
	array_for_each (event, &profile->events) {
		const char *name = event_is_of_core_type(event->name) ? event->name : event->family;
		AUTO_FREE char *look =
			mem_printf("%s\n%s\n%d", name, event->unit, event->is_derived);
		uint32_t look_id = interner_add_string(&looks, look);
		array_extend(&twins, look_id + 1);

		AUTO_FREE char *key = mem_printf("%s\n%zu", look, twins.items[look_id]++);
		uint32_t id = interner_add_string(&self->event_keys, key);
		if (id == self->summary.events.count) {
			array_push(&self->summary.events,
				   summary_keep_event(&self->summary.arena, *event));
			self->summary.events.items[id].samples = 0;
		}

		struct profile_event *packed = &self->summary.events.items[id];
		packed->frequency = packed->frequency == event->frequency ? packed->frequency : 0;
		packed->period = packed->period == event->period ? packed->period : 0;
		array_push(&self->packed_event, id);
	}
	interner_deinit(&looks);
	array_free(&twins);
}

static bool has_fact(const struct profile *profile, const struct profile_fact *wanted)
{
	array_for_each (fact, &profile->facts)
		if (str_equal(fact->key, wanted->key) && str_equal(fact->value, wanted->value))
			return true;
	return false;
}

static void keep_common_facts(struct summary *summary, const struct profile *profile)
{
	size_t kept = 0;

	array_for_each (fact, &summary->facts)
		if (has_fact(profile, fact))
			summary->facts.items[kept++] = *fact;
	summary->facts.count = kept;
}

static void start(struct pack *self, const struct profile *profile)
{
	const struct naming *naming = frame_table_naming(self->report.query.frames);
	struct summary *summary = &self->summary;
	struct arena *arena = &summary->arena;

	summary->has_times = self->keeps_times;
	summary->detail = (struct named_detail){ naming->keeps_inlined, naming->keeps_lines };
	array_for_each (fact, &profile->facts)
		array_push(&summary->facts,
			   (struct profile_fact){ arena_strdup(arena, fact->key),
						  arena_strdup(arena, fact->title),
						  arena_strdup(arena, fact->value) });
	snapshot_writer_init(&self->writer, self->report.view.out, self->report.query.frames,
			     self->keeps_times);
}

/* For a reader that does not get as far as the last summary: the counts are the source's own. */
static void write_early_summary(struct pack *self, const struct profile *profile)
{
	struct summary early = self->summary;
	AUTO_FREE struct profile_event *events =
		mem_copy(early.events.items, early.events.count * sizeof(*events));

	for (size_t i = 0; i < profile->events.count; i++)
		events[self->packed_event.items[i]].samples += profile->events.items[i].samples;
	early.events.items = events;
	early.sample_records += profile->sample_records;
	snapshot_writer_summarize(&self->writer, &early);
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct pack *self = REPORT_OF(struct pack, query);
	const struct profile *profile = scan->profile;
	struct summary *summary = &self->summary;
	struct time_range times = { MAX(profile->times.from, scan->window.from),
				    MIN(profile->times.to, scan->window.to) };
	size_t known_events = summary->events.count;

	if (isatty(fileno(self->report.view.out)))
		return error_set(err, ERROR_USAGE,
				 "a snapshot is binary, and not for a terminal; give -o FILE.sift");
	if (!self->writer.out)
		start(self, profile);
	keep_common_facts(summary, profile);
	add_events(self, profile);
	summary->recordings =
		saturating_add(summary->recordings, MAX(profile->merged_recordings, 1u));
	summary->has_times &= profile->has_times;
	summary->lacks_sample_counts |= profile->lacks_sample_counts;
	summary->lost = saturating_add(summary->lost, profile->lost);
	if (!summary->has_times)
		summary->times = TIME_RANGE_EMPTY;
	else if (!time_range_is_empty(times))
		time_range_join(&summary->times, times);
	if (summary->events.count > known_events)
		write_early_summary(self, profile);
	self->first_ordinal = self->ordinals_used;
	self->records_packed = 0;
	return true;
}

static void *begin(struct query *query)
{
	return query;
}

static void add(void *part, const struct sample *selected)
{
	struct pack *self = part;
	struct sample sample = *selected;

	sample.event = self->packed_event.items[sample.event];
	sample.ordinal += self->first_ordinal;
	self->ordinals_used = MAX(self->ordinals_used, sample.ordinal + 1);
	snapshot_writer_add(&self->writer, &sample);

	struct profile_event *event = &self->summary.events.items[sample.event];
	event->samples = saturating_add(event->samples, sample.cost.samples);
	if (!event->is_derived && !event->is_added_counter)
		self->records_packed = saturating_add(self->records_packed, sample.cost.samples);
}

static struct warning stored_gap(const struct warning *why, struct arena *arena)
{
	return (struct warning){ .kind = WARN_STORED_GAP,
				 .detail = warning_fact(why, arena),
				 .other_detail = warning_remedy(why, arena) };
}

/* A snapshot holds words rather than fields, so that it outlives any kind of warning. */
static void store_warning(struct warnings *stored, const struct warning *warning)
{
	AUTO_FREE char *message = warning_message(warning);

	warn(stored, warning_is_damage(warning) ? WARN_STORED_DAMAGE : WARN_STORED,
	     .name = warning_key(warning), .detail = message, .repeats = warning->repeats);
}

static void add_gaps(struct pack *self, struct profile *profile)
{
	struct arena *arena = &self->summary.arena;

	profile_find_gaps(profile);
	array_for_each (gap, &profile->gaps)
		if (interner_add_string(&self->gap_binaries, gap->binary) ==
		    self->summary.gaps.count)
			array_push(&self->summary.gaps,
				   (struct profile_gap){ .binary = arena_strdup(arena, gap->binary),
							 .why = stored_gap(&gap->why, arena) });
}

static void leave(struct query *query, struct profile_scan *scan)
{
	struct pack *self = REPORT_OF(struct pack, query);
	struct summary *summary = &self->summary;
	bool took_all = selection_takes_everything(&query->selection) &&
			!window_is_requested(&query->window) &&
			!ranges_are_requested(&query->ranges) && !query->events.names.count &&
			query->events.off_cpu == OFF_CPU_UNSAID;

	summary->sample_records =
		saturating_add(summary->sample_records,
			       took_all ? scan->profile->sample_records : self->records_packed);
	add_gaps(self, scan->profile);
	/*
	 * So far these are the sources' own. Every report derives the rest from the samples anew.
	 */
	warnings_deinit(&summary->warnings);
	array_for_each (warning, &query->result.warnings.list)
		store_warning(&summary->warnings, warning);
}

static bool conclude(struct report *report, struct error *err)
{
	struct pack *self = REPORT_OF(struct pack, report);

	if (self->keeps_times && !self->summary.has_times && self->summary.recordings > 1)
		warn(&report->query.result.warnings, WARN_NO_TIMES);
	return snapshot_writer_finish(&self->writer, &self->summary, err);
}

static void deinit(struct report *report)
{
	struct pack *self = REPORT_OF(struct pack, report);

	snapshot_writer_deinit(&self->writer);
	summary_deinit(&self->summary);
	interner_deinit(&self->event_keys);
	interner_deinit(&self->gap_binaries);
	array_free(&self->packed_event);
}

struct report *pack_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .conclude = conclude, .deinit = deinit };
	static const struct projection projection = {
		.coverage = COVERS_ALL_EVENTS,
		.needs_time_order = true,
		.enter = enter,
		.begin = begin,
		.add = add,
		.leave = leave,
	};
	struct pack *self = report_create(sizeof(*self), &ops, projection);

	(void)err;
	self->keeps_times = !args_flag(&request->args, "no-time");
	self->summary.times = TIME_RANGE_EMPTY;
	return &self->report;
}
