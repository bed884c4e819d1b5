#include "query/rules/layers.h"

#include <strings.h>

#include "base/numbers.h"

static bool add_layer(struct layers *layers, const struct rule_section *rule, struct error *err)
{
	const struct rule_file *file = &layers->file;
	struct layer layer = { rule->name, rule->line };

	if (strcasecmp(rule->name, LAYER_OTHER_NAME) == 0)
		return error_set(err, ERROR_USAGE,
				 "%s:%zu: %s is the name for what no rule matches", file->path,
				 rule->line, LAYER_OTHER_NAME);
	if (!rule_pattern(file, rule, "match", PATTERN_FOR_FRAMES, &layer.pattern, err))
		return false;
	if (!layer.pattern)
		return error_set(err, ERROR_USAGE, "%s:%zu: [%.200s] needs a 'match = PATTERN'",
				 file->path, rule->line, rule->name);
	array_push(&layers->list, layer);
	return true;
}

bool layers_load(struct layers *layers, const char *path, struct error *err)
{
	static const char *const keys[] = { "match", NULL };

	*layers = (struct layers){ 0 };
	if (!rule_file_load(&layers->file, path, keys, err))
		return false;
	array_for_each (rule, &layers->file.rules) {
		if (!add_layer(layers, rule, err)) {
			layers_deinit(layers);
			return false;
		}
	}
	return true;
}

void layers_list_patterns(const struct layers *layers, pattern_list *patterns)
{
	array_for_each (layer, &layers->list)
		array_push(patterns, layer->pattern);
}

void layers_deinit(struct layers *layers)
{
	array_for_each (layer, &layers->list)
		pattern_destroy(layer->pattern);
	array_free(&layers->list);
	rule_file_deinit(&layers->file);
}

void layer_finder_deinit(struct layer_finder *finder)
{
	array_free(&finder->layer_plus_one);
}

static uint32_t test_frame(struct layer_finder *finder, uint32_t frame_id)
{
	const struct frame *frame = frame_table_get(finder->frames, frame_id);
	const struct layers *layers = finder->layers;
	uint32_t layer = 0;

	while (layer < layers->list.count &&
	       !pattern_matches_frame(layers->list.items[layer].pattern, frame))
		layer++;
	array_extend(&finder->layer_plus_one, frame_id + 1);
	finder->layer_plus_one.items[frame_id] = layer + 1;
	return layer;
}

static inline uint32_t layer_of(struct layer_finder *finder, uint32_t frame)
{
	if (frame < finder->layer_plus_one.count && finder->layer_plus_one.items[frame])
		return finder->layer_plus_one.items[frame] - 1;
	return test_frame(finder, frame);
}

uint32_t layer_finder_classify(struct layer_finder *finder, const uint32_t *frames, size_t depth)
{
	const uint32_t other = (uint32_t)finder->layers->list.count;
	/* No later frame can beat a layer below this. */
	const uint32_t settled = finder->choice == LAYER_OF_ANY_FRAME ? 1 : other;
	uint32_t best = other;

	for (size_t i = 0; i < depth && best >= settled; i++) {
		uint32_t layer = layer_of(finder, frames[i]);

		best = MIN(best, layer);
	}
	return best;
}
