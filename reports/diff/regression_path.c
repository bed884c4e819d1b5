#include "reports/diff/regression_path.h"

#include <string.h>

#include "base/map.h"

/* What a frame must hold of the regression, to explain it. */
static const double EXPLAINED_SHARE = 0.5;

/* A stack that is still on the regression_path, and where. */
struct walker {
	const struct stack_pair *pair;
	size_t at;
};

typedef ARRAY(struct walker) walker_list;

struct branch {
	uint32_t frame;
	struct cost costs[SIDE_COUNT];
};

struct search {
	const struct stack_pairs *pairs;
	const struct frame_table *stable;
	uint32_t self_mark;
	double least_growth;
};

/* A stack ends in <self>. */
static uint32_t frame_at(const struct search *search, const struct stack_pair *pair, size_t at)
{
	if (at >= pair->length)
		return at == pair->length ? search->self_mark : FRAME_NONE;
	return pair->ids[at];
}

static bool has_row_at(const struct search *search, const struct stack_pair *pair, struct path row,
		       size_t at)
{
	for (size_t i = 0; i < row.length; i++)
		if (frame_at(search, pair, at + i) != row.ids[i])
			return false;
	return true;
}

static walker_list find_walkers(const struct search *search, struct path row, size_t position)
{
	walker_list walkers = { 0 };

	array_for_each (pair, &search->pairs->list) {
		size_t at = position == REGRESSION_ANYWHERE ? 1 : position;

		while (position == REGRESSION_ANYWHERE && at < pair->length &&
		       pair->ids[at] != row.ids[0])
			at++;
		if (has_row_at(search, pair, row, at))
			array_push(&walkers, (struct walker){ pair, at + row.length - 1 });
	}
	return walkers;
}

static void branch_add(struct branch *branch, const struct stack_pair *pair)
{
	cost_add(&branch->costs[SIDE_BASE], pair->costs[SIDE_BASE]);
	cost_add(&branch->costs[SIDE_HEAD], pair->costs[SIDE_HEAD]);
}

static struct regression_step step_of(const struct search *search, const struct branch *branch)
{
	const double *scales = search->pairs->scales;

	return (struct regression_step){
		branch->frame, (double)branch->costs[SIDE_BASE].weight * scales[SIDE_BASE],
		(double)branch->costs[SIDE_HEAD].weight * scales[SIDE_HEAD]
	};
}

static double growth_of(struct regression_step step)
{
	return step.after - step.before;
}

static bool is_better(const struct search *search, struct regression_step step,
		      struct regression_step best)
{
	if (growth_of(step) != growth_of(best))
		return growth_of(step) > growth_of(best);
	return best.frame != FRAME_NONE && strcmp(frame_table_name(search->stable, step.frame),
						  frame_table_name(search->stable, best.frame)) < 0;
}

/* Of the frames that the walkers stand at; FRAME_NONE if none has grown enough. */
static struct regression_step best_step(const struct search *search, const walker_list *walkers)
{
	struct regression_step best = { FRAME_NONE, 0, search->least_growth };
	ARRAY(struct branch) branches = { 0 };
	struct map index_plus_one = { 0 };

	array_for_each (walker, walkers) {
		uint32_t frame = frame_at(search, walker->pair, walker->at);
		uint64_t *known = map_at(&index_plus_one, frame);

		if (!*known)
			*known = branches.count + 1;
		array_extend(&branches, *known);
		branches.items[*known - 1].frame = frame;
		branch_add(&branches.items[*known - 1], walker->pair);
	}
	array_for_each (branch, &branches)
		if (is_better(search, step_of(search, branch), best))
			best = step_of(search, branch);
	array_free(&branches);
	map_deinit(&index_plus_one);
	return best;
}

/* Those at `frame` go on by one, unless they would leave the stack's frames. */
static void advance(const struct search *search, walker_list *walkers, uint32_t frame, bool upward)
{
	size_t kept = 0;

	array_for_each (walker, walkers) {
		bool is_at_end = upward ? walker->at <= 1 : walker->at >= walker->pair->length;

		if (!is_at_end && frame_at(search, walker->pair, walker->at) == frame)
			walkers->items[kept++] =
				(struct walker){ walker->pair,
						 upward ? walker->at - 1 : walker->at + 1 };
	}
	walkers->count = kept;
}

/* The start comes first. */
static regression_path walk(struct search *search, struct path row, size_t position, bool upward)
{
	walker_list walkers = find_walkers(search, row, position);
	regression_path steps = { 0 };

	search->least_growth = 0;
	for (struct regression_step step;
	     (step = best_step(search, &walkers)).frame != FRAME_NONE;) {
		array_push(&steps, step);
		search->least_growth = EXPLAINED_SHARE * growth_of(steps.items[0]);
		advance(search, &walkers, step.frame, upward);
	}
	array_free(&walkers);
	return steps;
}

regression_path regression_path_find(const struct stack_pairs *pairs, struct frame_table *stable,
				     struct path row, size_t position)
{
	struct search search = { pairs, stable, frame_table_mark(stable, SELF_NAME) };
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
