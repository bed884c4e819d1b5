/* What is kept of a set of samples, so as to know their weight and its noise. */
#pragma once

#include <stdbool.h>

#include "profile/sample.h"

enum { TIME_BLOCKS = 20 };

/* All integers, so that the order of adding cannot show. */
struct sums {
	struct cost cost;
	__uint128_t squares; /* of the weights */
	uint64_t *blocks;    /* weight in each of TIME_BLOCKS equal stretches; borrowed, or NULL */
};

/* Several samples that come as one total count as equally heavy. */
static inline void sums_add(struct sums *sums, struct cost cost, unsigned block)
{
	__uint128_t square = (__uint128_t)cost.weight * cost.weight;

	cost_add(&sums->cost, cost);
	sums->squares += cost.samples > 1 ? square / cost.samples : square;
	if (sums->blocks)
		sums->blocks[block] = saturating_add(sums->blocks[block], cost.weight);
}

/* Both have blocks, or neither. */
void sums_merge(struct sums *into, const struct sums *from);
/* How many equally heavy samples would tell as much: (Σw)² / Σw². */
double sums_effective_samples(const struct sums *sums);

/* A quantity in one run, with what that run alone says of its variance. */
struct reading {
	double value;
	double sampling_variance;
	double one_sample_variance; /* what one more typical sample would add to that */
	double block_variance;	    /* 0 without blocks */
	bool is_uncounted;	    /* it may rest on far fewer samples than it says */
};

/* The weight of a part of the whole, for each of `per` units of work. */
struct reading reading_of_cost(const struct sums *part, const struct sums *whole, double per);
/* Its share of the whole, from 0 to 1. */
struct reading reading_of_share(const struct sums *part, const struct sums *whole);
