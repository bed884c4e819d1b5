#include "query/statistics/estimate.h"

#include <math.h>

/*
 * A count of zero does not prove a cost of zero. Each side gets the variance of this many more
 * samples, which brings tests on a handful close to the exact ones, and is nothing among hundreds.
 */
enum { UNSEEN_SAMPLES = 2 };

/* Of a variance from successive differences. */
static const double BLOCK_FREEDOM =
	2.0 * (TIME_BLOCKS - 1) * (TIME_BLOCKS - 1) / (3 * TIME_BLOCKS - 4);

static struct estimate from_one_run(const struct reading *run)
{
	double floor = run->sampling_variance + UNSEEN_SAMPLES * run->one_sample_variance;

	if (run->is_uncounted)
		return (struct estimate){ run->value, INFINITY, INFINITY, 1 };
	if (run->block_variance > floor)
		return (struct estimate){ run->value, run->block_variance, BLOCK_FREEDOM, 1 };
	return (struct estimate){ run->value, floor, INFINITY, 1 };
}

struct estimate estimate_from_runs(const struct reading *runs, size_t count)
{
	double n = (double)count;
	double sum = 0;
	double deviations = 0;
	double floor = 0;

	if (count == 1)
		return from_one_run(runs);
	for (size_t i = 0; i < count; i++)
		sum += runs[i].value;
	for (size_t i = 0; i < count; i++) {
		deviations += pow(runs[i].value - sum / n, 2);
		floor += runs[i].sampling_variance +
			 UNSEEN_SAMPLES * runs[i].one_sample_variance / n;
	}

	double variance = fmax(deviations / (n - 1), floor / n) / n;
	return (struct estimate){ sum / n, variance, n - 1, count, variance - floor / n / n };
}

struct estimate estimate_exact(double value)
{
	return (struct estimate){ value, 0, INFINITY, SIZE_MAX };
}

void estimate_share_noise(struct estimate *a, struct estimate *b)
{
	struct estimate *single = a->runs == 1 ? a : b;
	const struct estimate *several = a->runs == 1 ? b : a;

	if (single->runs != 1 || several->runs == 1 || several->mean <= 0)
		return;

	/*
	 * Noise between runs is mostly the machine's speed, and so in proportion to the cost. But a
	 * side with a few samples is mostly sampling noise, which must not be scaled up with it.
	 */
	double scale = single->mean / several->mean;
	double of_one_run = several->variance * (double)several->runs;
	double of_machine = several->excess_variance * (double)several->runs;
	double variance = (of_one_run - of_machine) * scale + of_machine * scale * scale;
	if (variance > single->variance || isinf(single->variance))
		*single = (struct estimate){ single->mean, variance, several->freedom, 1,
					     .is_borrowed = true };
}

struct estimate estimate_with_runs(struct estimate estimate, size_t runs)
{
	if (runs <= estimate.runs)
		return estimate;
	return (struct estimate){ estimate.mean,
				  estimate.variance * (double)estimate.runs / (double)runs,
				  (double)runs - 1, runs };
}
