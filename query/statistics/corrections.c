#include "query/statistics/corrections.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"

static int compare_by_p(const void *left, const void *right, void *values)
{
	const double *p = values;
	size_t a = *(const size_t *)left;
	size_t b = *(const size_t *)right;

	return p[a] != p[b] ? COMPARE(p[a], p[b]) : COMPARE(a, b);
}

static size_t *smallest_first(const double *p, size_t count)
{
	size_t *order = mem_zeroed(count, sizeof(*order));

	for (size_t i = 0; i < count; i++)
		order[i] = i;
	qsort_r(order, count, sizeof(*order), compare_by_p, (void *)p);
	return order;
}

double *holm_levels(const double *p, size_t count, double alpha)
{
	AUTO_FREE size_t *order = smallest_first(p, count);
	double *levels = mem_zeroed(count, sizeof(*levels));
	size_t standing = count;

	/* Once a test stands, the level stays, and so all with a larger p stand too. */
	for (size_t rank = 0; rank < count; rank++) {
		levels[order[rank]] = alpha / (double)standing;
		standing -= p[order[rank]] < levels[order[rank]];
	}
	return levels;
}

double *benjamini_hochberg(const double *p, size_t count)
{
	AUTO_FREE size_t *order = smallest_first(p, count);
	double *q = mem_zeroed(count, sizeof(*q));
	double least = 1;

	for (size_t rank = count; rank > 0; rank--) {
		least = MIN(least, p[order[rank - 1]] * (double)count / (double)rank);
		q[order[rank - 1]] = least;
	}
	return q;
}
