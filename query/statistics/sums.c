#include "query/statistics/sums.h"

void sums_merge(struct sums *into, const struct sums *from)
{
	cost_add(&into->cost, from->cost);
	into->squares += from->squares;
	into->wait_squares += from->wait_squares;
	for (size_t i = 0; from->blocks && i < TIME_BLOCKS; i++)
		into->blocks[i] = saturating_add(into->blocks[i], from->blocks[i]);
}

static double squared(double value)
{
	return value * value;
}

double sums_effective_samples(const struct sums *sums)
{
	return sums->squares ? squared((double)sums->cost.weight) / (double)sums->squares : 0;
}

static double typical_square(const struct sums *sums)
{
	return sums->cost.samples ? (double)sums->squares / (double)sums->cost.samples : 0;
}

/*
 * The variance of part - share * whole, summed over the blocks. It is taken from the differences
 * between neighbours, so that the phases which every run goes through do not count as noise.
 */
static double variance_between_blocks(const struct sums *part, const struct sums *whole,
				      double share)
{
	double steps = 0;
	double previous = 0;

	for (size_t i = 0; part->blocks && i < TIME_BLOCKS; i++) {
		double excess = (double)part->blocks[i] - share * (double)whole->blocks[i];

		steps += i ? squared(excess - previous) : 0;
		previous = excess;
	}
	return TIME_BLOCKS * steps / (2 * (TIME_BLOCKS - 1));
}

struct reading reading_of_cost(const struct sums *part, const struct sums *whole, double per)
{
	/*
	 * Samples are taken to arrive as a Poisson process, which a steady timer only improves on.
	 */
	return (struct reading){
		.value = (double)part->cost.weight / per,
		.sampling_variance = (double)part->squares / squared(per),
		.one_sample_variance =
			typical_square(part->cost.samples ? part : whole) / squared(per),
		.block_variance = variance_between_blocks(part, whole, 0) / squared(per),
	};
}

struct reading reading_of_share(const struct sums *part, const struct sums *whole)
{
	double total = (double)whole->cost.weight;

	if (!whole->cost.weight)
		return (struct reading){ 0 };

	double share = (double)part->cost.weight / total;
	double inside = (double)part->squares * squared(1 - share);
	double outside = (double)(whole->squares - part->squares) * squared(share);
	return (struct reading){
		.value = share,
		.sampling_variance = (inside + outside) / squared(total),
		.one_sample_variance = typical_square(whole) / squared(total),
		.block_variance = variance_between_blocks(part, whole, share) / squared(total),
	};
}
