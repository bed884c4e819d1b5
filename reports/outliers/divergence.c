#include "reports/outliers/divergence.h"

#include <math.h>

#define FALSE_ALARM_CHANCE 0.01
#define MIN_COST_RATIO 1.5
/* The part of an excess that a caller or callee must have to be on its path. */
#define MOST 0.8

/* Visits each node that either of two shapes has. Start with { own, others }. */
struct pair_walk {
	const struct shape *own;
	const struct shape *others;
	size_t own_at;
	size_t others_at;

	uint32_t node;
	double fraction;
	double other_fraction;
};

static uint32_t node_at(const struct shape *shape, size_t at)
{
	return at < shape->shares.count ? shape->shares.items[at].node : UINT32_MAX;
}

static double take_fraction(const struct shape *shape, size_t *at, uint32_t node)
{
	return node_at(shape, *at) == node ? shape->shares.items[(*at)++].fraction : 0;
}

static bool pair_walk_next(struct pair_walk *walk)
{
	walk->node = MIN(node_at(walk->own, walk->own_at), node_at(walk->others, walk->others_at));
	if (walk->node == UINT32_MAX)
		return false;
	walk->fraction = take_fraction(walk->own, &walk->own_at, walk->node);
	walk->other_fraction = take_fraction(walk->others, &walk->others_at, walk->node);
	return true;
}

/* By Chernoff's bound, chance gives evidence above t less often than 2 exp(-t). */
double divergence_evidence_needed(size_t members, size_t paths)
{
	return log(2 * (double)members * (double)paths / FALSE_ALARM_CHANCE);
}

/* Kullback-Leibler, between two coins. */
static double divergence(double p, double q)
{
	return p * log(p / q) + (1 - p) * log((1 - p) / (1 - q));
}

/* A share that was too light to keep is not known to be 0. */
static double off_the_ends(double fraction)
{
	return fmin(fmax(fraction, SHARE_FLOOR), 1 - SHARE_FLOOR);
}

/* Half the G statistic of a two-by-two table. */
static double evidence_of_shares(const struct pair_walk *walk)
{
	double n = walk->own->samples;
	double m = walk->others->samples;
	double p = off_the_ends(walk->fraction);
	double q = off_the_ends(walk->other_fraction);
	double pooled = (n * p + m * q) / (n + m);

	return n * divergence(p, pooled) + m * divergence(q, pooled);
}

/* Of all their samples, its part against the part that it would have at the others' cost. */
static double evidence_of_totals(const struct shape *own, const struct shape *others)
{
	double expected = own->samples * others->weight / own->weight;
	double all = own->samples + others->samples;

	return all * divergence(own->samples / all, expected / (expected + others->samples));
}

/* The evidence only grows with the other's samples. */
bool divergence_is_sure_without(const struct criteria *criteria, const struct shape *own,
				const struct share *share, double samples)
{
	struct pair_walk walk = { .own = own,
				  .others = &(struct shape){ .samples = samples },
				  .fraction = share->fraction };

	return share->fraction >= criteria->min_difference &&
	       evidence_of_shares(&walk) > criteria->min_evidence;
}

enum difference divergence_judge(const struct criteria *criteria, const struct shape *own,
				 const struct shape *others)
{
	if (own->samples == 0)
		return others->samples == 0 ? DIFFERS_NOT : DIFFERS_BY_NO_SAMPLES;
	if (others->samples == 0)
		return DIFFERS_IN_STACKS;

	for (struct pair_walk walk = { own, others }; pair_walk_next(&walk);)
		if (fabs(walk.fraction - walk.other_fraction) >= criteria->min_difference &&
		    evidence_of_shares(&walk) > criteria->min_evidence)
			return DIFFERS_IN_STACKS;

	double ratio = own->weight / others->weight;
	if (!criteria->compares_totals || fmax(ratio, 1 / ratio) < MIN_COST_RATIO ||
	    evidence_of_totals(own, others) <= criteria->min_evidence)
		return DIFFERS_NOT;
	return ratio > 1 ? DIFFERS_BY_MORE_COST : DIFFERS_BY_LESS_COST;
}

struct excess {
	struct parting parting;
	double amount;
	size_t depth;
	size_t parent; /* an index among the excesses, of which the first is the root */
	bool is_under_largest;
};

typedef ARRAY(struct excess) excess_list;

/* Of two nodes at one depth. Node ids depend on thread timing, and names do not. */
static bool is_named_first(const struct fleet *fleet, uint32_t a, uint32_t b)
{

	while (fleet_node(fleet, a).parent != fleet_node(fleet, b).parent) {
		a = fleet_node(fleet, a).parent;
		b = fleet_node(fleet, b).parent;
	}
	return strcmp(interner_string(&fleet->names, fleet_node(fleet, a).id),
		      interner_string(&fleet->names, fleet_node(fleet, b).id)) < 0;
}

static bool is_larger(const struct fleet *fleet, const struct excess *a, const struct excess *b)
{
	if (a->amount != b->amount)
		return a->amount > b->amount;
	return a->depth != b->depth ? a->depth < b->depth :
				      is_named_first(fleet, a->parting.node, b->parting.node);
}

static excess_list list_excesses(const struct fleet *fleet, const struct shape *own,
				 const struct shape *others, bool by_cost)
{
	double scale = by_cost ? own->weight / others->weight : 1;
	struct map index_by_node = { 0 };
	excess_list list = { 0 };

	array_extend(&list, 1);
	for (struct pair_walk walk = { own, others }; pair_walk_next(&walk);) {
		size_t parent = map_get(&index_by_node, fleet_node(fleet, walk.node).parent);
		struct excess excess = { { walk.node, 0, walk.fraction, walk.other_fraction },
					 walk.fraction * scale - walk.other_fraction,
					 list.items[parent].depth + 1,
					 parent };

		*map_at(&index_by_node, walk.node) = list.count;
		array_push(&list, excess);
	}
	map_deinit(&index_by_node);
	return list;
}

static const struct excess *follow_down(const struct fleet *fleet, excess_list *list,
					struct excess *largest)
{
	const struct excess *end = largest;

	largest->is_under_largest = true;
	for (struct excess *excess = largest + 1; excess < list->items + list->count; excess++) {
		excess->is_under_largest = list->items[excess->parent].is_under_largest &&
					   excess->amount >= MOST * largest->amount &&
					   fleet_node(fleet, excess->parting.node).id != SELF_NAME;
		if (excess->is_under_largest &&
		    (excess->depth != end->depth ? excess->depth > end->depth :
						   is_larger(fleet, excess, end)))
			end = excess;
	}
	return end;
}

struct parting divergence_find_excess(const struct fleet *fleet, const struct shape *own,
				      const struct shape *others, bool by_cost)
{
	excess_list list = list_excesses(fleet, own, others, by_cost);
	struct excess *largest = list.items;
	struct parting parting = { PREFIX_EMPTY };

	for (size_t i = 1; i < list.count; i++)
		if (is_larger(fleet, &list.items[i], largest))
			largest = &list.items[i];
	if (largest->depth) {
		const struct excess *start = largest;

		while (start->parent && list.items[start->parent].amount >= MOST * largest->amount)
			start = &list.items[start->parent];
		parting = follow_down(fleet, &list, largest)->parting;
		parting.common = start->depth - 1;
	}
	array_free(&list);
	return parting;
}
