#include "query/breakdown.h"

void classifier_init(struct classifier *classifier, const struct breakdown *breakdown,
		     struct frame_grouper grouper, const struct row_table *like)
{
	const struct layers *layers = breakdown->layers;

	*classifier = (struct classifier){
		.breakdown = breakdown,
		.grouper = grouper,
		.match = { breakdown->match, grouper.frames },
		.skip = { breakdown->skip, grouper.frames },
		.runtime = { breakdown->runtime, grouper.frames },
		.sealed = { breakdown->sealed, grouper.frames },
		.layer_finder = { layers, grouper.frames, breakdown->layer_choice },
		.match_level = SIZE_MAX,
	};
	if (breakdown->end_mark)
		classifier->end_mark =
			frame_grouper_mark(&classifier->grouper, breakdown->end_mark);
	for (size_t i = 0; layers && i <= layers->list.count; i++)
		array_push(&classifier->layer_marks,
			   frame_grouper_mark(&classifier->grouper, layers_name(layers, i)));
	row_table_init(&classifier->rows, like->slots, like->detail);
}

void classifier_deinit(struct classifier *classifier)
{
	frame_grouper_deinit(&classifier->grouper);
	matcher_deinit(&classifier->match);
	matcher_deinit(&classifier->skip);
	matcher_deinit(&classifier->runtime);
	matcher_deinit(&classifier->sealed);
	layer_finder_deinit(&classifier->layer_finder);
	array_free(&classifier->layer_marks);
	array_free(&classifier->path);
	row_table_deinit(&classifier->rows);
	recent_sums_deinit(&classifier->recent);
	array_free(&classifier->sample_rows);
	array_free(&classifier->row_plus_one_by_frame);
	array_free(&classifier->row_plus_one_by_group);
}

static uint32_t row_of_group(struct classifier *classifier, uint32_t group)
{
	if (group >= classifier->row_plus_one_by_group.count)
		array_extend(&classifier->row_plus_one_by_group, group + 1);

	uint32_t *plus_one = &classifier->row_plus_one_by_group.items[group];
	if (!*plus_one)
		*plus_one = row_table_add(&classifier->rows, (struct row_key){ &group, 1 }) + 1;
	return *plus_one - 1;
}

static inline uint32_t row_of_frame(struct classifier *classifier, uint32_t frame)
{
	if (frame >= classifier->row_plus_one_by_frame.count)
		array_extend(&classifier->row_plus_one_by_frame, frame + 1);

	uint32_t *plus_one = &classifier->row_plus_one_by_frame.items[frame];
	if (!*plus_one)
		*plus_one =
			row_of_group(classifier, frame_grouper_get(&classifier->grouper, frame)) +
			1;
	return *plus_one - 1;
}

static inline void count(struct row_table *rows, size_t row, enum row_measure measure,
			 const struct sample *sample, unsigned block)
{
	struct row_costs *costs = &row_table_costs(rows, row)[sample->slot];

	cost_add(measure == MEASURE_SELF ? &costs->self : &costs->total, sample->cost);
	if (rows->detail != ROWS_WITH_COST)
		sums_add(&rows->sums.items[row * MEASURE_COUNT + measure], sample, block);
}

/*
 * The hot loop of `top`, for samples other than waits. It stops at a frame that has no row yet, and
 * returns how far it got.
 */
static inline size_t count_known_frames(struct classifier *classifier, struct sample_rows found,
					const struct sample *sample)
{
	const uint32_t *frames = found.ids;
	const uint32_t *row_plus_one = classifier->row_plus_one_by_frame.items;
	const size_t known_frames = classifier->row_plus_one_by_frame.count;
	struct row_costs *costs = classifier->rows.costs.items + sample->slot;
	const size_t slots = classifier->rows.slots;
	const uint64_t serial = classifier->samples_seen;
	const uint64_t samples = sample->cost.samples;
	const uint64_t weight = sample->cost.weight;
	uint32_t previous = 0;
	size_t i = 0;

	for (; i < found.count && frames[i] < known_frames && row_plus_one[frames[i]]; i++) {
		/* By binary, most frames are in the row of the one before. */
		if (row_plus_one[frames[i]] == previous)
			continue;
		previous = row_plus_one[frames[i]];

		struct row_costs *cost = &costs[(previous - 1) * slots];
		/* All ones the first time. Under recursion a branch here would be unpredictable. */
		uint64_t mask = -(uint64_t)(cost->last_sample != serial);

		cost->last_sample = serial;
		cost->total.samples += samples & mask;
		cost->total.weight += weight & mask;
	}
	return i;
}

static void count_with_variance(struct classifier *classifier, struct sample_rows found,
				const struct sample *sample, unsigned block)
{
	uint32_t *rows = array_reserve(&classifier->sample_rows, found.count);

	for (size_t i = 0; i < found.count; i++)
		rows[i] = row_of_frame(classifier, found.ids[i]);
	recent_sums_add(&classifier->recent, &classifier->rows, rows, found.count, sample, block);
}

__attribute__((noinline)) static void count_frames(struct classifier *classifier,
						   struct sample_rows found,
						   const struct sample *sample, unsigned block)
{
	struct row_table *rows = &classifier->rows;
	/* No row holds more than all matched samples, so until that sum is full none overflows. */
	bool is_plain = !sample->wait && !sample->cost.waiting &&
			rows->matched.cost.samples < UINT64_MAX &&
			rows->matched.cost.weight < UINT64_MAX;

	if (is_plain && rows->detail != ROWS_WITH_COST && sample->cost.samples - 1 < UINT32_MAX) {
		count_with_variance(classifier, found, sample, block);
		return;
	}
	is_plain &= rows->detail == ROWS_WITH_COST;
	classifier->samples_seen++;
	count(rows, row_of_frame(classifier, found.ids[0]), MEASURE_SELF, sample, block);
	for (size_t i = is_plain ? count_known_frames(classifier, found, sample) : 0;
	     i < found.count; i++) {
		uint32_t row = row_of_frame(classifier, found.ids[i]);
		struct row_costs *costs = &row_table_costs(rows, row)[sample->slot];

		if (costs->last_sample != classifier->samples_seen)
			count(rows, row, MEASURE_TOTAL, sample, block);
		costs->last_sample = classifier->samples_seen;
	}
}

static inline void count_lone_frame(struct classifier *classifier, uint32_t frame,
				    const struct sample *sample)
{
	uint32_t row = row_of_frame(classifier, frame);
	struct row_costs *costs = &row_table_costs(&classifier->rows, row)[sample->slot];

	cost_add(&costs->self, sample->cost);
	cost_add(&costs->total, sample->cost);
}

void classifier_count(struct classifier *classifier, struct sample_rows found,
		      const struct sample *sample, unsigned block)
{
	struct row_table *rows = &classifier->rows;

	if (rows->detail == ROWS_WITH_COST)
		cost_add(&rows->matched.cost, sample->cost);
	else
		sums_add(&rows->matched, sample, block);
	if (truncation_is_broken(sample->truncation) && !found.is_unmatched)
		cost_add(&rows->matched_broken, sample->cost);
	if (!found.is_path && found.count == 1 && rows->detail == ROWS_WITH_COST)
		count_lone_frame(classifier, found.ids[0], sample);
	else if (!found.is_path)
		count_frames(classifier, found, sample, block);
	else if (found.count == 1)
		count(rows, row_of_group(classifier, found.ids[0]), MEASURE_TOTAL, sample, block);
	else
		count(rows, row_table_add(rows, (struct row_key){ found.ids, found.count }),
		      MEASURE_TOTAL, sample, block);
}
