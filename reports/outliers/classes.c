#include "reports/outliers/classes.h"

#include <math.h>

enum { ROUNDS = 4 };

typedef ARRAY(size_t) class_indexes;

/* Spares a member the classes that it is sure to differ from. */
struct class_index {
	class_list *classes;
	ARRAY(class_indexes) by_node; /* those whose pool has the node, rising */
	double fewest_samples;	      /* of a class that has any */
};

void classes_deinit(class_list *classes)
{
	array_for_each (class, classes) {
		array_free(&class->members);
		array_free(&class->pool.shares);
	}
	array_free(classes);
}

/* Each member counts by its samples. */
static void pool_members(const struct fleet *fleet, struct member_class *class)
{
	struct shape pool = { 0 };
	struct map index_by_node = { 0 }; /* plus one */
	size_t kept = 0;

	array_for_each (index, &class->members) {
		const struct shape *shape = &fleet->members.items[*index].shape;

		pool.samples += shape->samples;
		pool.weight += shape->weight;
		array_for_each (share, &shape->shares) {
			uint64_t *at = map_at(&index_by_node, share->node);

			*at = *at ? *at : index_by_node.count;
			array_extend(&pool.shares, *at);
			pool.shares.items[*at - 1].node = share->node;
			pool.shares.items[*at - 1].fraction += share->fraction * shape->samples;
		}
	}
	array_for_each (share, &pool.shares) {
		share->fraction /= pool.samples;
		if (share->fraction >= SHARE_FLOOR)
			pool.shares.items[kept++] = *share;
	}
	pool.shares.count = kept;
	pool.weight /= (double)class->members.count;
	shape_sort(&pool);
	map_deinit(&index_by_node);
	array_free(&class->pool.shares);
	class->pool = pool;
}

static void index_class(struct class_index *index, size_t class)
{
	const struct shape *pool = &index->classes->items[class].pool;

	if (pool->samples > 0)
		index->fewest_samples = fmin(index->fewest_samples, pool->samples);
	array_for_each (share, &pool->shares)
		array_push(&index->by_node.items[share->node], class);
}

/* The classes with the rarest path that any class of this shape must have. NULL for all classes. */
static const class_indexes *find_candidates(const struct class_index *index,
					    const struct criteria *criteria,
					    const struct shape *shape)
{
	const class_indexes *fewest = NULL;

	if (isinf(index->fewest_samples))
		return NULL;
	array_for_each (share, &shape->shares) {
		const class_indexes *holders = &index->by_node.items[share->node];

		if ((!fewest || holders->count < fewest->count) &&
		    divergence_is_sure_without(criteria, shape, share, index->fewest_samples))
			fewest = holders;
	}
	return fewest;
}

/* Joins the first class that it does not differ from, or founds one. */
static void place(const struct fleet *fleet, const struct criteria *criteria,
		  struct class_index *index, size_t member)
{
	const struct shape *shape = &fleet->members.items[member].shape;
	const class_indexes *candidates = find_candidates(index, criteria, shape);
	class_list *classes = index->classes;

	for (size_t i = 0; i < (candidates ? candidates->count : classes->count); i++) {
		struct member_class *class = &classes->items[candidates ? candidates->items[i] : i];

		if (divergence_judge(criteria, shape, &class->pool) == DIFFERS_NOT) {
			array_push(&class->members, member);
			return;
		}
	}

	struct member_class founded = { 0 };
	array_push(&founded.members, member);
	pool_members(fleet, &founded);
	array_push(classes, founded);
	index_class(index, classes->count - 1);
}

static void place_all(const struct fleet *fleet, const struct criteria *criteria,
		      const size_t *order, class_list *classes)
{
	struct class_index index = { .classes = classes, .fewest_samples = INFINITY };

	array_extend(&index.by_node, prefix_table_count(&fleet->tree) + 1);
	for (size_t i = 0; i < classes->count; i++) {
		classes->items[i].members.count = 0;
		index_class(&index, i);
	}
	for (size_t turn = 0; turn < fleet->members.count; turn++)
		place(fleet, criteria, &index, order[turn]);
	array_for_each (holders, &index.by_node)
		array_free(holders);
	array_free(&index.by_node);
}

static int compare_indexes(const void *left, const void *right)
{
	return COMPARE(*(const size_t *)left, *(const size_t *)right);
}

/* Those without members come last. */
static int compare_classes(const void *left, const void *right)
{
	const struct member_class *a = left;
	const struct member_class *b = right;

	if (a->members.count != b->members.count || !a->members.count)
		return COMPARE(b->members.count, a->members.count);
	if ((a->pool.samples > 0) != (b->pool.samples > 0))
		return COMPARE(b->pool.samples, a->pool.samples);
	return COMPARE(a->members.items[0], b->members.items[0]);
}

static void drop_last(class_list *classes)
{
	array_free(&array_last(classes)->members);
	array_free(&array_last(classes)->pool.shares);
	classes->count--;
}

static void run_round(const struct fleet *fleet, const struct criteria *criteria,
		      const size_t *order, class_list *classes)
{
	place_all(fleet, criteria, order, classes);
	array_for_each (class, classes) {
		array_sort(&class->members, compare_indexes);
		if (class->members.count)
			pool_members(fleet, class);
	}
	array_sort(classes, compare_classes);
	while (classes->count && !array_last(classes)->members.count)
		drop_last(classes);
}

static int compare_by_samples(const void *left, const void *right, void *members)
{
	double a = ((const struct member *)members)[*(const size_t *)left].shape.samples;
	double b = ((const struct member *)members)[*(const size_t *)right].shape.samples;

	return a != b ? COMPARE(b, a) : compare_indexes(left, right);
}

class_list classes_find(const struct fleet *fleet, const struct criteria *criteria)
{
	AUTO_FREE size_t *order = mem_zeroed(fleet->members.count, sizeof(*order));
	class_list classes = { 0 };

	/* The best measured members found the classes. */
	for (size_t i = 0; i < fleet->members.count; i++)
		order[i] = i;
	qsort_r(order, fleet->members.count, sizeof(*order), compare_by_samples,
		fleet->members.items);
	for (int round = 0; round < ROUNDS; round++)
		run_round(fleet, criteria, order, &classes);
	return classes;
}
