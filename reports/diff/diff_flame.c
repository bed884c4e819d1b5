#include "reports/diff/diff.h"

#include "reports/comparison/present.h"
#include "reports/flame/graph.h"

static struct flame_stack flame_stack_of(const struct stack_pair *pair, struct arena *arena)
{
	size_t depth = pair->length - 1;
	uint32_t *leaf_first = arena_alloc(arena, depth * sizeof(*leaf_first));

	for (size_t i = 0; i < depth; i++)
		leaf_first[i] = pair->ids[depth - i];
	return (struct flame_stack){ .names = leaf_first,
				     .depth = depth,
				     .cost = pair->costs[SIDE_HEAD],
				     .before = pair->costs[SIDE_BASE].weight,
				     .group = pair->ids[0] };
}

void diff_write_flame(const struct diff *diff, FILE *out)
{
	const struct comparison *comparison = diff->comparison;
	bool has_layers = comparison->metrics->kind == METRIC_LAYERS;
	const char *group_title = has_layers ? "Layer" : "Thread";
	ARRAY(struct flame_name) names = { 0 };
	ARRAY(struct flame_stack) stacks = { 0 };
	AUTO_BUFFER struct buffer heading = { 0 };
	struct arena arena = { 0 };

	for (uint32_t id = 0; id < frame_table_count(comparison->stable); id++)
		array_push(&names, flame_name_of(frame_table_get(comparison->stable, id)));
	array_for_each (pair, &diff->stacks.list) {
		array_push(&stacks, flame_stack_of(pair, &arena));
		if (pair->ids[0] == FRAME_NONE)
			group_title = NULL;
	}
	buffer_puts(&heading, "Before and after\n");
	present_describe_sides(comparison, (const char *const[]){ "Before", "After" }, &heading);

	struct flame_graph graph = {
		.names = names.items,
		.name_count = names.count,
		.stacks = stacks.items,
		.stack_count = stacks.count,
		.heading = buffer_text(&heading),
		.warnings = &comparison->warnings,
		.unit = comparison_event(comparison)->unit,
		.scale = diff->stacks.scales[SIDE_HEAD],
		.before_scale = diff->stacks.scales[SIDE_BASE],
		.group_title = group_title,
		.draws_groups = has_layers,
	};
	flame_write_html(&graph, out);
	array_free(&names);
	array_free(&stacks);
	arena_deinit(&arena);
}
