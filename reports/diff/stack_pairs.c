#include "reports/diff/stack_pairs.h"

#include "reports/shared/folded_lines.h"
#include "reports/shared/rounding.h"

void stack_pairs_init(struct stack_pairs *pairs, struct comparison *comparison, size_t metric)
{
	*pairs = (struct stack_pairs){ 0 };
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++) {
		pairs->scales[name] = side_scale(&comparison->sides[name]);
		array_for_each (run, &comparison->sides[name].runs) {
			paths_merge(&pairs->stacks[name], &(*run)->tables[metric].stacks);
			(*run)->tables[metric].stacks = (struct paths){ 0 };
		}
	}

	const struct paths *base = &pairs->stacks[SIDE_BASE];
	const struct paths *head = &pairs->stacks[SIDE_HEAD];
	for (size_t i = 0; i < paths_count(base); i++) {
		struct path stack = paths_get(base, i);
		array_push(&pairs->list, (struct stack_pair){ stack.ids,
							      stack.length,
							      { [SIDE_BASE] = stack.cost } });
	}
	for (size_t i = 0; i < paths_count(head); i++) {
		struct path stack = paths_get(head, i);
		uint32_t twin =
			interner_find(&base->ids, stack.ids, stack.length * sizeof(uint32_t));

		if (twin < paths_count(base))
			pairs->list.items[twin].costs[SIDE_HEAD] = stack.cost;
		else
			array_push(&pairs->list,
				   (struct stack_pair){
					   stack.ids, stack.length, { [SIDE_HEAD] = stack.cost } });
	}
}

void stack_pairs_deinit(struct stack_pairs *pairs)
{
	array_free(&pairs->list);
	paths_deinit(&pairs->stacks[SIDE_BASE]);
	paths_deinit(&pairs->stacks[SIDE_HEAD]);
}

/* Folded lines add up both fields of a cost, so those can carry the weights of the two sides. */
static struct stack_set *as_two_weights(const struct stack_pairs *pairs)
{
	struct stack_set *stacks = stack_set_create();
	struct stack_feeder *feeder = stack_feeder_create(stacks);
	ARRAY(uint32_t) leaf_first = { 0 };

	array_for_each (pair, &pairs->list) {
		leaf_first.count = 0;
		for (size_t i = pair->length - 1; i > 0; i--)
			array_push(&leaf_first, pair->ids[i]);
		stack_feeder_add(feeder, leaf_first.items, leaf_first.count, pair->ids[0],
				 (struct cost){ .samples = pair->costs[SIDE_BASE].weight,
						.weight = pair->costs[SIDE_HEAD].weight });
	}
	array_free(&leaf_first);
	stack_feeder_destroy(feeder);
	return stacks;
}

static void append_cost(struct buffer *text, uint64_t weight, double scale,
			struct rounding *rounding)
{
	folded_append_count(text, rounding_apply(rounding, (long double)weight * scale));
}

void stack_pairs_write_folded(const struct stack_pairs *pairs, struct comparison *comparison,
			      FILE *out)
{
	struct stack_set *stacks = as_two_weights(pairs);
	struct folded_lines lines;
	struct rounding rounding = { 0 };
	AUTO_BUFFER struct buffer text = { 0 };

	folded_lines_init(&lines, stack_set_finish(stacks), comparison->stable, false);
	array_for_each (line, &lines.lines) {
		text.size = 0;
		folded_lines_append_stack(&lines, *line, &text);
		append_cost(&text, (*line)->cost.samples, pairs->scales[SIDE_BASE], &rounding);
		append_cost(&text, (*line)->cost.weight, pairs->scales[SIDE_HEAD], &rounding);
		buffer_putc(&text, '\n');
		fwrite(text.data, 1, text.size, out);
	}
	rounding_warn(&rounding, &comparison->warnings);
	folded_lines_deinit(&lines);
	stack_set_destroy(stacks);
}
