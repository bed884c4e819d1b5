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

static const char *describe_rate(struct arena *texts, const struct visit *visit)
{
	for (size_t i = 0; i < visit->source->events.count; i++) {
		const struct source_event *event = &visit->source->events.items[i];

		if (visit->events.slot_plus_one.items[i] && event->frequency)
			return arena_printf(texts, "%" PRIu64 " Hz", event->frequency);
		if (visit->events.slot_plus_one.items[i] && event->period)
			return arena_printf(texts, "a period of %" PRIu64, event->period);
	}
	return NULL;
}

static bool enter(struct query *query, struct visit *visit, struct error *err)
{
	struct run *run = run_of(query);
	const struct source *source = visit->source;

	(void)err;
	run->is_uncounted = source->lacks_sample_counts;
	run->rate = describe_rate(&query->outcome.arena, visit);
	run->blocked = (struct time_range){ MAX(source->times.from, visit->window.from),
					    MIN(source->times.to, visit->window.to) };
	run->has_blocks = run->projection.needs_index && source->has_times &&
			  time_range_length(run->blocked) >= TIME_BLOCKS;
	for (size_t i = 0; i < run->probe_count; i++)
		ledger_init(&run->ledgers[i], run->has_blocks);
	return true;
}

static void *begin(struct query *query)
{
	const struct run *run = run_of(query);
	struct part *part = mem_alloc(sizeof(*part));

	*part = (struct part){ run,
			       { query->frames, run->stable },
			       .probers = mem_zeroed(run->probe_count, sizeof(*part->probers)) };
	for (size_t i = 0; i < run->probe_count; i++)
		prober_init(&part->probers[i], &run->probes[i], &part->stabilizer, run->has_blocks);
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
	for (size_t i = 0; i < part->run->probe_count; i++)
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

	for (size_t i = 0; i < run->probe_count; i++) {
		ledger_merge(&run->ledgers[i], &part->probers[i].ledger);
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

struct run *run_create(const char *path, const struct probe *probes, size_t probe_count,
		       struct frame_table *stable, bool is_alone)
{
	struct run *run = mem_alloc(sizeof(*run));

	*run = (struct run){
		.query.projection = &run->projection,
		.path = path,
		.ledgers = mem_zeroed(probe_count, sizeof(*run->ledgers)),
		.probes = probes,
		.probe_count = probe_count,
		.stable = stable,
		.projection = { .needs_index = is_alone,
				.enter = enter,
				.begin = begin,
				.add = add,
				.merge = merge },
	};
	for (size_t i = 0; i < probe_count; i++)
		run->projection.needs_callers |= probes[i].kind == PROBE_CALLEES;
	return run;
}

void run_destroy(struct run *run)
{
	if (!run)
		return;
	for (size_t i = 0; i < run->probe_count; i++)
		ledger_deinit(&run->ledgers[i]);
	free(run->ledgers);
	interner_deinit(&run->binaries);
	array_free(&run->names_by_binary);
	outcome_deinit(&run->query.outcome);
	free(run);
}
