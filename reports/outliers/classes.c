#include "reports/outliers/classes.h"

/* A member is tried against so many classes of the last round, and as many new ones. */
enum { ROUNDS = 4, CANDIDATES_MAX = 64 };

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

/* Joins the first class that it does not differ from, or founds one. */
static void place(const struct fleet *fleet, const struct criteria *criteria, class_list *classes,
		  size_t old_count, size_t member)
{
	const struct shape *shape = &fleet->members.items[member].shape;

	for (size_t i = 0; i < MIN(classes->count, old_count + CANDIDATES_MAX); i++) {
		if (divergence_judge(criteria, shape, &classes->items[i].pool) == DIFFERS_NOT) {
			array_push(&classes->items[i].members, member);
			return;
		}
	}

	struct member_class founded = { 0 };
	array_push(&founded.members, member);
	pool_members(fleet, &founded);
	array_push(classes, founded);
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
	while (classes->count > CANDIDATES_MAX)
		drop_last(classes);
	array_for_each (class, classes)
		class->members.count = 0;
	for (size_t turn = 0, old_count = classes->count; turn < fleet->members.count; turn++)
		place(fleet, criteria, classes, old_count, order[turn]);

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
