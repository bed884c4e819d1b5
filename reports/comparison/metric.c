#include "reports/comparison/metric.h"

#include <string.h>

#include "profile/profile.h"

struct function_rows {
	uint32_t total;
	uint64_t last_sample; /* so that recursion counts a sample once; 0 before there is a row */
};

void prober_init(struct prober *prober, const struct metric *metric, struct stabilizer *stabilizer,
		 bool has_blocks)
{
	*prober = (struct prober){
		.metric = metric,
		.stabilizer = stabilizer,
		.self_mark = frame_table_mark(stabilizer->stable, SELF_NAME),
		.match = { metric->match, stabilizer->frames },
		.thread = { metric->thread, stabilizer->frames },
		.layer_finder = { metric->layers, stabilizer->frames, metric->layer_choice },
	};
	metric_table_init(&prober->metric_table, has_blocks);
	for (size_t i = 0; metric->layers && i <= metric->layers->list.count; i++)
		array_push(&prober->layer_marks,
			   frame_table_label(stabilizer->stable, layers_name(metric->layers, i)));
}

void prober_deinit(struct prober *prober)
{
	metric_table_deinit(&prober->metric_table);
	matcher_deinit(&prober->match);
	matcher_deinit(&prober->thread);
	layer_finder_deinit(&prober->layer_finder);
	array_free(&prober->layer_marks);
	array_free(&prober->functions);
	array_free(&prober->stack);
}

static struct sums *sums_at(struct prober *prober, const uint32_t *ids, size_t length)
{
	uint32_t row = metric_table_row(&prober->metric_table, ids, length);
	return &prober->metric_table.sums.items[row];
}

static void keep_stack(struct prober *prober, uint32_t group, const struct sample *sample,
		       size_t depth)
{
	struct stabilizer *stabilizer = prober->stabilizer;

	stabilizer_stack(stabilizer, sample->frames, depth, SIZE_MAX);
	array_reserve(&prober->stack, stabilizer->stack.count + 1);
	prober->stack.items[0] = group;
	memcpy(prober->stack.items + 1, stabilizer->stack.items,
	       stabilizer->stack.count * sizeof(uint32_t));
	paths_add(&prober->metric_table.stacks, prober->stack.items, stabilizer->stack.count + 1,
		  sample->cost);
}

static void add_functions(struct prober *prober, const struct sample *sample, unsigned block)
{
	uint32_t leaf[] = { stabilizer_frame(prober->stabilizer, sample->frames[0]),
			    prober->self_mark };

	prober->samples_seen++;
	for (size_t i = 0; i < sample->depth; i++) {
		uint32_t function = stabilizer_frame(prober->stabilizer, sample->frames[i]);

		if (function >= prober->functions.count)
			array_extend(&prober->functions, function + 1);

		struct function_rows *rows = &prober->functions.items[function];
		if (!rows->last_sample)
			rows->total = metric_table_row(&prober->metric_table, &function, 1);
		if (rows->last_sample != prober->samples_seen)
			sums_add(&prober->metric_table.sums.items[rows->total], sample->cost,
				 block);
		rows->last_sample = prober->samples_seen;
	}
	sums_add(sums_at(prober, leaf, COUNT_OF(leaf)), sample->cost, block);
}

/* The match is the last of the `depth` frames. */
static struct sums *sums_of_callees(struct prober *prober, const uint32_t *frames, size_t depth)
{
	struct stabilizer *stabilizer = prober->stabilizer;
	size_t wanted = prober->metric->depth + 1;
	size_t first = prober->metric->names_match ? 0 : 1;

	stabilizer_stack(stabilizer, frames, depth, wanted);
	if (stabilizer->stack.count < wanted)
		array_push(&stabilizer->stack, prober->self_mark);
	return sums_at(prober, stabilizer->stack.items + first, stabilizer->stack.count - first);
}

/* How many frames, from the leaf, the metric is about; 0 if the sample does not match. */
static size_t matched_depth(struct prober *prober, const struct sample *sample)
{
	if (!prober->metric->match)
		return sample->depth;
	if (prober->metric->kind == METRIC_LEAVES)
		return matcher_test(&prober->match, sample->frames[0]) ? sample->depth : 0;

	size_t at = matcher_outermost(&prober->match, sample->frames, sample->depth);
	return at < sample->depth ? at + 1 : 0;
}

void prober_add(struct prober *prober, const struct sample *sample, unsigned block)
{
	const struct metric *metric = prober->metric;

	if (metric->thread && !matcher_test(&prober->thread, sample->thread))
		return;
	sums_add(&prober->metric_table.whole, sample->cost, block);

	size_t depth = matched_depth(prober, sample);
	if (!depth)
		return;
	sums_add(&prober->metric_table.matched, sample->cost, block);

	uint32_t group = sample_starts_with_its_thread(sample, prober->stabilizer->frames) ?
				 FRAME_NONE :
				 stabilizer_frame(prober->stabilizer, sample->thread);
	uint32_t leaf = stabilizer_frame(prober->stabilizer, sample->frames[0]);
	switch (metric->kind) {
	case METRIC_FUNCTIONS:
		add_functions(prober, sample, block);
		break;
	case METRIC_CALLEES:
		sums_add(sums_of_callees(prober, sample->frames, depth), sample->cost, block);
		break;
	case METRIC_LEAVES:
		sums_add(sums_at(prober, &leaf, 1), sample->cost, block);
		break;
	case METRIC_LAYERS:
		group = prober->layer_marks.items[layer_finder_classify(&prober->layer_finder,
									sample->frames, depth)];
		sums_add(sums_at(prober, &group, 1), sample->cost, block);
		break;
	}
	if (metric->keeps_stacks)
		keep_stack(prober, group, sample, depth);
}
