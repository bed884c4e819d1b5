/* One quantity over a row of points, on the scale and with the noise that its tests use. */
#pragma once

#include "base/array.h"
#include "query/statistics/sums.h"

/* A point without runs is a gap. */
typedef ARRAY(struct reading) reading_list;

struct observation {
	size_t point;
	size_t runs;
	double value; /* the mean of its runs */
	/* The rest is of log(value + offset), since a machine's noise is in proportion to cost. */
	double log;
	double sampling_variance;
	double run_variance; /* of one run, by the point's own */
	double weight;	     /* one over the variance that tests allow it */
};

struct series {
	ARRAY(struct observation) observations;
	double offset; /* gives a cost of zero a logarithm */
	double noise;  /* the usual standard deviation of a point, as a fraction; NAN if unknown */
	double threshold; /* the squared z that a change must exceed */
};

/* `alpha` is the chance of any false change. */
void series_init(struct series *series, const reading_list *points, size_t count, double alpha);
void series_deinit(struct series *series);
