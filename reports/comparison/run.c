#include "reports/comparison/run.h"

#include <inttypes.h>

#include "base/str.h"

/* A sample's vote, which its frames share. One wild chain of a hundred frames then gets one. */
enum { VOTE = 1 << 20 };

struct frame_use {
	uint64_t count;
	uint64_t votes;
};

struct part {
	const struct run *run;
	struct stabilizer stabilizer;
	ARRAY(struct frame_use) uses; /* by frame id */
	struct prober *probers;
};

static struct run *run_of(struct query *query)
{
	return CONTAINER_OF(query, struct run, query);
}

static const char *describe_rate(struct arena *texts, const struct profile_scan *scan)
{
	for (size_t i = 0; i < scan->profile->events.count; i++) {
		const struct profile_event *event = &scan->profile->events.items[i];

		if (scan->events.slot_plus_one.items[i] && event->frequency)
			return arena_printf(texts, "%" PRIu64 " Hz", event->frequency);
		if (scan->events.slot_plus_one.items[i] && event->period)
			return arena_printf(texts, "a period of %" PRIu64, event->period);
	}
	return NULL;
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct run *run = run_of(query);
	const struct profile *profile = scan->profile;

	(void)err;
	run->is_uncounted = profile->lacks_sample_counts;
	run->rate = describe_rate(&query->result.arena, scan);
	run->blocked = (struct time_range){ MAX(profile->times.from, scan->window.from),
					    MIN(profile->times.to, scan->window.to) };
	run->has_blocks = run->projection.needs_index && profile->has_times &&
			  time_range_length(run->blocked) >= TIME_BLOCKS;
	for (size_t i = 0; i < run->metric_count; i++)
		metric_table_init(&run->tables[i], run->has_blocks);
	return true;
}

static void *begin(struct query *query)
{
	const struct run *run = run_of(query);
	struct part *part = mem_alloc(sizeof(*part));

	*part = (struct part){ run,
			       { query->frames, run->stable },
			       .probers = mem_zeroed(run->metric_count, sizeof(*part->probers)) };
	for (size_t i = 0; i < run->metric_count; i++)
		prober_init(&part->probers[i], &run->metrics[i], &part->stabilizer,
			    run->has_blocks);
	return part;
}

static unsigned block_of(const struct run *run, uint64_t time)
{
	uint64_t width = time_range_length(run->blocked) / TIME_BLOCKS + 1;

	return (unsigned)MIN(saturating_sub(time, run->blocked.from) / width, TIME_BLOCKS - 1);
}

static void add(void *state, const struct sample *sample)
{
	struct part *part = state;
	unsigned block = block_of(part->run, sample->time);
	uint64_t votes = sample->cost.samples * (VOTE / sample->depth);

	for (size_t i = 0; i < sample->depth; i++) {
		if (sample->frames[i] >= part->uses.count)
			array_extend(&part->uses, sample->frames[i] + 1);
		part->uses.items[sample->frames[i]].count += sample->cost.samples;
		part->uses.items[sample->frames[i]].votes += votes;
	}
	for (size_t i = 0; i < part->run->metric_count; i++)
		prober_add(&part->probers[i], sample, block);
}

static void count_name(struct name_counts *counts, const struct frame *frame, uint64_t uses)
{
	counts->all += uses;
	counts->unresolved += frame->key.raw ? 0 : uses;
}

static void count_names(struct run *run, const struct frame *frame, struct frame_use use)
{
	count_name(&run->names, frame, use.votes);
	if (!frame->key.binary)
		return;

	uint32_t binary = interner_add_string(&run->binaries, path_basename(frame->key.binary));
	array_extend(&run->names_by_binary, binary + 1);
	count_name(&run->names_by_binary.items[binary], frame, use.count);
}

static void merge(struct query *query, void *state)
{
	struct run *run = run_of(query);
	struct part *part = state;

	for (size_t i = 0; i < run->metric_count; i++) {
		metric_table_merge(&run->tables[i], &part->probers[i].metric_table);
		prober_deinit(&part->probers[i]);
	}
	for (uint32_t id = 0; id < part->uses.count; id++)
		if (part->uses.items[id].count)
			count_names(run, frame_table_get(query->frames, id), part->uses.items[id]);
	stabilizer_deinit(&part->stabilizer);
	array_free(&part->uses);
	free(part->probers);
	free(part);
}

struct run *run_create(const char *path, const struct metric *metrics, size_t metric_count,
		       struct frame_table *stable, bool is_alone)
{
	struct run *run = mem_alloc(sizeof(*run));

	*run = (struct run){
		.query.projection = &run->projection,
		.path = path,
		.tables = mem_zeroed(metric_count, sizeof(*run->tables)),
		.metrics = metrics,
		.metric_count = metric_count,
		.stable = stable,
		.projection = { .needs_index = is_alone,
				.enter = enter,
				.begin = begin,
				.add = add,
				.merge = merge },
	};
	for (size_t i = 0; i < metric_count; i++)
		run->projection.needs_callers |= metrics[i].kind == METRIC_CALLEES;
	return run;
}

void run_destroy(struct run *run)
{
	if (!run)
		return;
	for (size_t i = 0; i < run->metric_count; i++)
		metric_table_deinit(&run->tables[i]);
	free(run->tables);
	interner_deinit(&run->binaries);
	array_free(&run->names_by_binary);
	query_result_deinit(&run->query.result);
	free(run);
}
