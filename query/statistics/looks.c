#include "query/statistics/looks.h"

/* Even, so that each side has gone first as often as the other. */
enum { FIRST_LOOK = 6 };

size_t looks_next(size_t runs, size_t max_runs)
{
	size_t next = runs ? 2 * runs : FIRST_LOOK;

	/* A look shortly before the last would cost as much error as any, and save little. */
	return next + next / 2 > max_runs ? max_runs : next;
}

static size_t count_looks(size_t max_runs)
{
	size_t count = 0;

	for (size_t runs = 0; runs < max_runs; runs = looks_next(runs, max_runs))
		count++;
	return count;
}

double looks_level(double alpha, size_t max_runs)
{
	return alpha / (double)count_looks(max_runs);
}

double looks_level_of_last(double alpha, size_t max_runs, size_t taken)
{
	return alpha - (double)taken * looks_level(alpha, max_runs);
}
