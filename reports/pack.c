#include "reports/pack.h"

#include <unistd.h>

#include "base/str.h"
#include "profile/sources/snapshot/writer.h"
#include "query/inlined_search.h"
#include "reports/wording.h"

/* It writes as it reads. */
struct pack {
	struct report report;
	bool keeps_times;
	bool has_several_inputs;
	const char *label; /* or NULL, as is the next */
	char *selection;
	struct snapshot_writer writer; /* from the first run on */

	/* Of the run that is being read. */
	struct summary summary;
	struct time_range times;
	uint64_t records_packed;
};

struct pack_part {
	struct pack *report;
	struct snapshot_batch batch;
};

static void add_fact(struct summary *summary, const char *key, const char *title, const char *value)
{
	size_t kept = 0;

	if (!value)
		return;
	array_for_each (fact, &summary->facts)
		if (!str_equal(fact->key, key))
			summary->facts.items[kept++] = *fact;
	summary->facts.count = kept;
	array_push(&summary->facts,
		   (struct profile_fact){ key, title, arena_strdup(&summary->arena, value) });
}

static void add_facts(struct pack *self, const struct profile *profile)
{
	struct summary *summary = &self->summary;
	const char *earlier = profile_find_fact(profile, FACT_SELECTION);
	AUTO_FREE char *window = window_describe(&self->report.query.window, profile);

	array_for_each (fact, &profile->facts)
		array_push(&summary->facts, *fact);
	add_fact(summary, FACT_LABEL, "Label", self->label);
	add_fact(summary, FACT_WINDOW, "Packed window", window);
	add_fact(summary, FACT_SELECTION, "Packed selection",
		 earlier && self->selection ? arena_printf(&summary->arena, "%s; of that, %s",
							   earlier, self->selection) :
					      self->selection);
}

/* The summary borrows the profile's strings. */
static void summarize(struct pack *self, const struct profile *profile)
{
	const struct naming *naming = frame_table_naming(self->report.query.frames);
	bool has_times = self->keeps_times && profile->has_times;

	summary_deinit(&self->summary);
	self->summary = (struct summary){
		.run = self->report.query.result.windows.count,
		.path = self->has_several_inputs || profile->run_count > 1 ?
				profile_title(profile->path) :
				"",
		.elapsed = profile->has_times ? time_range_length(self->times) : profile->elapsed,
		.has_times = has_times,
		.has_time_blocks = profile->has_times ?
					   !has_times && time_range_has_blocks(self->times) :
					   profile->has_time_blocks,
		.recordings = MAX(profile->merged_recordings, 1),
		.lacks_sample_counts = profile->lacks_sample_counts,
		.detail = { naming->keeps_inlined, naming->keeps_lines },
		.nameless_detail = MIN(naming->unresolved, profile->nameless_detail),
		.times = has_times && !time_range_is_empty(self->times) ? self->times :
									  TIME_RANGE_EMPTY,
		.sample_records = profile->sample_records,
		.lost = profile->lost,
	};
	array_for_each (event, &profile->events)
		array_push(&self->summary.events, *event);
	add_facts(self, profile);
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct pack *self = REPORT_OF(struct pack, query);
	const struct profile *profile = scan->profile;

	if (isatty(fileno(self->report.view.out)))
		return error_set(err, ERROR_USAGE,
				 "a snapshot is binary, and not for a terminal; give -o FILE.sift");
	if (profile->events.count > SUMMARY_EVENTS_MAX)
		return error_set(err, ERROR_UNSUPPORTED, "a snapshot holds at most %d events",
				 SUMMARY_EVENTS_MAX);
	if (!self->writer.out)
		snapshot_writer_init(&self->writer, self->report.view.out, query->frames);
	self->times = profile->has_times ? time_range_common(profile->times, scan->window) :
					   TIME_RANGE_EMPTY;
	summarize(self, profile);
	snapshot_writer_begin_run(&self->writer, &self->summary);
	array_for_each (event, &self->summary.events)
		event->samples = 0;
	self->records_packed = 0;
	return true;
}

static void *begin(struct query *query)
{
	struct pack_part part = { .report = REPORT_OF(struct pack, query) };

	return mem_copy(&part, sizeof(part));
}

static void add(void *state, const struct sample *selected)
{
	struct pack_part *part = state;
	const struct pack *self = part->report;
	struct sample sample = *selected;

	if (!self->summary.has_times && !time_range_is_empty(self->times))
		sample.time_block = (uint8_t)time_block_of(self->times, sample.time);
	snapshot_batch_add(&part->batch, &sample, &self->summary.events.items[sample.event]);
}

static void flush(void *state)
{
	struct pack_part *part = state;
	struct pack *self = part->report;

	array_for_each (sample, &part->batch.queue.samples) {
		struct profile_event *event = &self->summary.events.items[sample->event];

		event->samples = saturating_add(event->samples, sample->cost.samples);
		if (!event->is_derived && !event->is_added_counter)
			self->records_packed =
				saturating_add(self->records_packed, sample->cost.samples);
	}
	snapshot_writer_add(&self->writer, &part->batch);
}

static void merge(struct query *query, void *state)
{
	struct pack_part *part = state;

	(void)query;
	snapshot_batch_deinit(&part->batch);
	free(part);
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

static void leave(struct query *query, struct profile_scan *scan)
{
	struct pack *self = REPORT_OF(struct pack, query);
	struct summary *summary = &self->summary;
	bool took_all = selection_takes_everything(&query->selection) &&
			!window_is_requested(&query->window) &&
			!ranges_are_requested(&query->ranges) && !query->events.names.count &&
			query->events.off_cpu == OFF_CPU_UNSAID;

	summary->sample_records = took_all ? scan->profile->sample_records : self->records_packed;
	summary->detail.has_inlined |= inlined_calls_are_known(scan->profile);
	profile_find_gaps(scan->profile);
	array_for_each (gap, &scan->profile->gaps)
		array_push(&summary->gaps,
			   (struct profile_gap){ .binary = gap->binary,
						 .is_stripped = profile_gap_is_stripped(gap),
						 .why = stored_gap(&gap->why, &summary->arena) });
	/* Every report derives its other warnings from the samples anew. */
	array_for_each (warning, &scan->warnings->list)
		store_warning(&summary->warnings, warning);
	snapshot_writer_end_run(&self->writer, summary);
}

static bool conclude(struct report *report, struct error *err)
{
	return snapshot_writer_finish(&REPORT_OF(struct pack, report)->writer, err);
}

static void deinit(struct report *report)
{
	struct pack *self = REPORT_OF(struct pack, report);

	snapshot_writer_deinit(&self->writer);
	summary_deinit(&self->summary);
	free(self->selection);
}

/* NULL if nothing is selected. */
static char *describe_selection(const struct args *args)
{
	static const struct option_group *const groups[] = { &selection_options, &range_options,
							     NULL };
	struct buffer text = { 0 };

	array_for_each (given, &args->options) {
		AUTO_FREE char *word = mem_printf("--%s", given->option->name);

		if (option_find(groups, word))
			buffer_printf(&text, "%s%s %s", text.size ? " " : "", word,
				      given->value ? given->value : "");
	}
	return text.size ? buffer_release(&text) : NULL;
}

struct report *pack_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .conclude = conclude, .deinit = deinit };
	static const struct projection projection = {
		.coverage = COVERS_ALL_EVENTS,
		.stores_inlined = true,
		.needs_wakers = true,
		.needs_fields = true,
		.enter = enter,
		.begin = begin,
		.add = add,
		.flush = flush,
		.merge = merge,
		.leave = leave,
	};
	struct pack *self = report_create(sizeof(*self), &ops, projection);

	(void)err;
	/* A report can merge them again. Patterns must see the names that they were written for. */
	if (!request->settings.unresolved_was_chosen && !request->settings.patterns.count)
		request->settings.naming.unresolved = NAMELESS_BY_FUNCTION;
	self->keeps_times = !args_flag(&request->args, "no-time");
	self->has_several_inputs = request->recordings.count > 1;
	self->label = args_string(&request->args, "label");
	self->selection = describe_selection(&request->args);
	return &self->report;
}
