/* What is kept of a set of samples, so as to know their weight and its noise. */
#pragma once

#include <stdbool.h>

#include "base/time_range.h"
#include "profile/sample.h"

/* All integers, so that the order of adding cannot show. */
struct sums {
	struct cost cost;
	__uint128_t squares;	  /* of the weights */
	__uint128_t wait_squares; /* the part of those that is of waits */
	uint64_t *blocks; /* weight in each of TIME_BLOCKS equal stretches; borrowed, or NULL */
};

static inline void sums_add(struct sums *sums, const struct sample *sample, unsigned block)
{
	cost_add(&sums->cost, sample->cost);
	sums->squares += sample_squares(sample);
	if (sample->wait)
		sums->wait_squares += sample_squares(sample);
	if (sums->blocks)
		sums->blocks[block] = saturating_add(sums->blocks[block], sample->cost.weight);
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
