#include "reports/diff/regression_path.h"

#include <string.h>

#include "base/map.h"
#include "reports/comparison/quantity.h"

enum { PREFETCH_AHEAD = 8 };

/* What a frame must hold of the regression, to explain it. */
static const double EXPLAINED_SHARE = 0.5;

/* A stack that is still on the regression_path, and where. */
struct stack_position {
	const struct stack_row *stack;
	size_t at;
};

typedef ARRAY(struct stack_position) stack_positions;

struct branch {
	uint32_t frame;
	struct cost costs[SIDE_COUNT];
};

struct regression_search {
	const stack_rows *stacks;
	double scales[SIDE_COUNT];
	const struct frame_table *stable;
	uint32_t self_mark;
	double least_growth;
};

/* Position 0 is the stack's thread or layer. After its frames comes <self>. */
static uint32_t frame_at(const struct regression_search *search, const struct stack_row *stack,
			 size_t at)
{
	size_t depth = stack->stack->depth;

	if (at > depth)
		return at == depth + 1 ? search->self_mark : FRAME_NONE;
	return at ? stack_frame(stack->stack, at - 1) : stack->group;
}

static bool has_row_at(const struct regression_search *search, const struct stack_row *stack,
		       struct row_key row, size_t at)
{
	for (size_t i = 0; i < row.length; i++)
		if (frame_at(search, stack, at + i) != row.ids[i])
			return false;
	return true;
}

static stack_positions find_starts(const struct regression_search *search, struct row_key row,
				   size_t position)
{
	stack_positions places = { 0 };

	array_for_each (stack, search->stacks) {
		size_t at = position == REGRESSION_ANYWHERE ? 1 : position;

		if (stack + PREFETCH_AHEAD <= array_last(search->stacks))
			stack_prefetch(stack[PREFETCH_AHEAD].stack);
		while (position == REGRESSION_ANYWHERE && at <= stack->stack->depth &&
		       frame_at(search, stack, at) != row.ids[0])
			at++;
		if (has_row_at(search, stack, row, at))
			array_push(&places, (struct stack_position){ stack, at + row.length - 1 });
	}
	return places;
}

static struct regression_step step_of(const struct regression_search *search,
				      const struct branch *branch)
{
	const double *scales = search->scales;

	return (struct regression_step){
		branch->frame, (double)branch->costs[SIDE_BASE].weight * scales[SIDE_BASE],
		(double)branch->costs[SIDE_HEAD].weight * scales[SIDE_HEAD]
	};
}

static double growth_of(struct regression_step step)
{
	return step.after - step.before;
}

static bool is_better(const struct regression_search *search, struct regression_step step,
		      struct regression_step best)
{
	if (growth_of(step) != growth_of(best))
		return growth_of(step) > growth_of(best);
	return best.frame != FRAME_NONE && strcmp(frame_table_name(search->stable, step.frame),
						  frame_table_name(search->stable, best.frame)) < 0;
}

/* Of the frames that the places stand at; FRAME_NONE if none has grown enough. */
static struct regression_step best_step(const struct regression_search *search,
					const stack_positions *places)
{
	struct regression_step best = { FRAME_NONE, 0, search->least_growth };
	ARRAY(struct branch) branches = { 0 };
	struct map index_plus_one = { 0 };

	array_for_each (place, places) {
		uint32_t frame = frame_at(search, place->stack, place->at);
		uint64_t *known = map_at(&index_plus_one, frame);

		if (!*known)
			*known = branches.count + 1;
		array_extend(&branches, *known);
		branches.items[*known - 1].frame = frame;
		cost_add(&branches.items[*known - 1]
				  .costs[place->stack->is_base ? SIDE_BASE : SIDE_HEAD],
			 stack_row_cost(place->stack));
	}
	array_for_each (branch, &branches)
		if (is_better(search, step_of(search, branch), best))
			best = step_of(search, branch);
	array_free(&branches);
	map_deinit(&index_plus_one);
	return best;
}

/* Those at `frame` go on by one, unless they would leave the stack's frames. */
static void advance(const struct regression_search *search, stack_positions *places, uint32_t frame,
		    bool upward)
{
	size_t kept = 0;

	array_for_each (place, places) {
		bool is_at_end = upward ? place->at <= 1 : place->at > place->stack->stack->depth;

		if (!is_at_end && frame_at(search, place->stack, place->at) == frame)
			places->items[kept++] =
				(struct stack_position){ place->stack,
							 upward ? place->at - 1 : place->at + 1 };
	}
	places->count = kept;
}

/* The start comes first. */
static regression_path walk(struct regression_search *search, struct row_key row, size_t position,
			    bool upward)
{
	stack_positions places = find_starts(search, row, position);
	regression_path steps = { 0 };

	search->least_growth = 0;
	for (struct regression_step step;
	     (step = best_step(search, &places)).frame != FRAME_NONE;) {
		array_push(&steps, step);
		search->least_growth = EXPLAINED_SHARE * growth_of(steps.items[0]);
		advance(search, &places, step.frame, upward);
	}
	array_free(&places);
	return steps;
}

regression_path regression_path_find(const struct comparison *comparison, const stack_rows *stacks,
				     struct row_key row, size_t position)
{
	struct regression_search search = {
		.stacks = stacks,
		.scales = { side_scale(&comparison->sides[SIDE_BASE]),
			    side_scale(&comparison->sides[SIDE_HEAD]) },
		.stable = comparison_names(comparison),
		.self_mark = frame_table_mark(comparison_names(comparison), SELF_MARK),
	};
	regression_path up = walk(&search, row, position, true);
	regression_path down = walk(&search, row, position, false);
	regression_path steps = { 0 };

	for (size_t i = up.count; i > 1; i--)
		array_push(&steps, up.items[i - 1]);
	array_for_each (step, &down)
		array_push(&steps, *step);
	array_free(&up);
	array_free(&down);
	return steps;
}
