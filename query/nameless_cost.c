#include "query/nameless_cost.h"

#include "base/str.h"

enum { PERCENT_WORTH_A_WARNING = 10 };

void leaf_weights_add_slowly(struct leaf_weights *weights, uint32_t leaf, uint64_t weight)
{
	if (frame_table_get(weights->frames, leaf)->key.raw) {
		array_extend(&weights->known_to_be_named, leaf / 64 + 1);
		weights->known_to_be_named.items[leaf / 64] |= (uint64_t)1 << leaf % 64;
		return;
	}
	if (leaf >= weights->by_frame.count)
		array_extend(&weights->by_frame, (size_t)leaf + 1);
	weights->by_frame.items[leaf] += weight;
}

void nameless_cost_merge(struct query *query, struct leaf_weights *weights)
{
	for (uint32_t id = 0; id < weights->by_frame.count; id++) {
		const struct frame *frame =
			weights->by_frame.items[id] ? frame_table_get(query->frames, id) : NULL;

		if (!frame || !frame->key.binary)
			continue;
		array_extend(&query->result.nameless, (size_t)frame->binary_id + 1);

		struct nameless_binary *binary = &query->result.nameless.items[frame->binary_id];
		binary->path = frame->key.binary;
		binary->weight = saturating_add(binary->weight, weights->by_frame.items[id]);
	}
	array_free(&weights->by_frame);
	array_free(&weights->known_to_be_named);
}

static bool is_stripped(struct profile *profile, const char *path)
{
	profile_find_gaps(profile);
	array_for_each (gap, &profile->gaps)
		if (str_equal(gap->binary, path))
			return profile_gap_is_stripped(gap);
	return false;
}

void nameless_cost_warn(struct query *query, struct profile *profile)
{
	struct query_result *result = &query->result;
	const struct naming *naming = frame_table_naming(query->frames);
	struct nameless_binary worst = { 0 };
	uint64_t total = 0;

	/* `pack` and `annotate` take what there is. */
	if (naming->unresolved > profile->nameless_detail && result->nameless.count &&
	    !query->projection.stores_inlined && !naming->finds_own_lines)
		warn(&result->warnings, WARN_NO_NAMELESS_DETAIL);
	if (profile->nameless_detail == NAMELESS_BY_BINARY ||
	    naming->unresolved != NAMELESS_BY_BINARY)
		return;
	array_for_each (slot, &result->totals)
		total = saturating_add(total, slot->cost.weight);
	array_for_each (binary, &result->nameless) {
		if (percent_of(binary->weight, total) < PERCENT_WORTH_A_WARNING ||
		    binary->weight < worst.weight ||
		    (worst.path && binary->weight == worst.weight &&
		     strcmp(binary->path, worst.path) > 0))
			continue;
		binary->is_stripped = binary->is_stripped || is_stripped(profile, binary->path);
		if (binary->is_stripped)
			worst = *binary;
	}
	/* The share is that of all profiles so far. */
	warnings_drop(&result->warnings, WARN_NAMELESS_COST);
	if (worst.path)
		warn(&result->warnings, WARN_NAMELESS_COST, .name = path_basename(worst.path),
		     .path = worst.path, .percent = percent_of(worst.weight, total));
}
