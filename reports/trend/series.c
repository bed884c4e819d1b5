#include "reports/trend/series.h"

#include <math.h>

#include "query/statistics/student.h"

/* As in estimate.c, a count of zero does not prove a cost of zero. */
enum { UNSEEN_SAMPLES = 2 };
/* Neighbours that are more standard deviations apart show a change, and not noise. */
enum { NOISE_DEVIATIONS_MAX = 4 };
/* Among fewer points than this, most differences may be changes, so only runs tell the noise. */
enum { POINTS_FOR_NOISE_MIN = 6 };
enum { ROUGH_MEDIAN_MAX = 10 };

/* The median of a squared standard normal variable. */
static const double MEDIAN_SQUARE = 0.455;
/* Up to this ratio, neighbours differ by no more than the noise between their runs explains. */
static const double EXPLAINED_RATIO = 1.5;

struct noise {
	double variance;
	double freedom; /* 0 if nothing tells */
};

static double find_offset(const reading_list *points, size_t count)
{
	double least = INFINITY;

	for (const reading_list *point = points; point < points + count; point++) {
		array_for_each (run, point) {
			double grain = fmax(
				run->one_sample_variance,
				run->value > 0 ? pow(run->sampling_variance / run->value, 2) : 0);

			least = grain > 0 ? fmin(least, grain) : least;
		}
	}
	return isinf(least) ? 1 : UNSEEN_SAMPLES * sqrt(least);
}

static struct observation observe(const reading_list *runs, size_t point, double offset)
{
	struct observation seen = { .point = point, .runs = runs->count };
	double n = (double)runs->count;
	double sampling = offset * offset / UNSEEN_SAMPLES, squares = 0;

	array_for_each (run, runs) {
		seen.value += run->value / n;
		sampling += run->sampling_variance;
	}
	array_for_each (run, runs)
		squares += pow(run->value - seen.value, 2);

	double scale = pow(seen.value + offset, 2);
	seen.log = log(seen.value + offset);
	seen.sampling_variance = sampling / (n * n) / scale;
	seen.run_variance = runs->count > 1 ? squares / (n - 1) / scale : 0;
	return seen;
}

/* Of one run. */
static struct noise noise_within_points(const struct series *series)
{
	struct noise noise = { 0 };

	array_for_each (seen, &series->observations) {
		double freedom = seen->value > 0 ? (double)seen->runs - 1 : 0;

		noise.variance += seen->run_variance * freedom;
		noise.freedom += freedom;
	}
	noise.variance /= fmax(noise.freedom, 1);
	return noise;
}

static int compare_doubles(const void *left, const void *right)
{
	return COMPARE(*(const double *)left, *(const double *)right);
}

/* Of one point. Differences between neighbours hardly feel creep, and steps stand out of them. */
static struct noise noise_between_points(const struct series *series, double of_runs)
{
	ARRAY(double) squares = { 0 }, floors = { 0 };
	struct noise noise = { 0 };
	size_t kept = 0;

	for (size_t i = 1; i < series->observations.count; i++) {
		const struct observation *seen = &series->observations.items[i];

		if (seen->value <= 0 && seen[-1].value <= 0)
			continue;
		array_push(&squares, pow(seen->log - seen[-1].log, 2) / 2);
		array_push(&floors, fmin(seen->sampling_variance, seen[-1].sampling_variance));
	}
	if (!squares.count)
		return noise;
	array_sort(&squares, compare_doubles);
	array_sort(&floors, compare_doubles);

	size_t middle = (squares.count - 1) / 2;
	double usual = fmax(squares.items[middle] / MEDIAN_SQUARE, floors.items[middle]);
	double most = NOISE_DEVIATIONS_MAX * NOISE_DEVIATIONS_MAX * usual;
	/* The median of a few is too rough to tell a small step, but runs may tell the noise. */
	if (squares.count < ROUGH_MEDIAN_MAX && squares.items[middle] <= EXPLAINED_RATIO * of_runs)
		most = fmax(series->threshold, EXPLAINED_RATIO) *
		       fmax(of_runs, floors.items[middle]);
	while (kept < squares.count && squares.items[kept] <= most)
		noise.variance += squares.items[kept++];
	noise.variance /= (double)kept;
	noise.freedom = (double)kept;
	array_free(&squares);
	array_free(&floors);
	return noise;
}

static double mean_inverse_runs(const struct series *series)
{
	double sum = 0;

	array_for_each (seen, &series->observations)
		sum += 1 / (double)seen->runs;
	return sum / (double)series->observations.count;
}

/* Noise that is itself known poorly is widened as Student's t is wider than z. */
static void weigh(struct series *series, double tail)
{
	struct noise within = noise_within_points(series);
	struct noise between = { 0 };
	double of_runs = within.variance * mean_inverse_runs(series);

	if (within.freedom == 0 || series->observations.count >= POINTS_FOR_NOISE_MIN)
		between = noise_between_points(series, of_runs);

	/* Points from other days or machines differ by more than their runs explain. */
	double of_points = fmax(between.variance - of_runs, 0);
	double freedom = between.freedom + (of_points <= of_runs ? within.freedom : 0);
	double widening =
		freedom > 0 ? pow(student_quantile(tail, freedom), 2) / series->threshold : 1;

	if (freedom > 0 && (within.freedom > 0 || series->observations.count > 2))
		series->noise = sqrt(of_runs + of_points);
	array_for_each (seen, &series->observations) {
		double runs = (double)seen->runs;
		double measured = fmax(widening * (within.variance / runs + of_points),
				       seen->run_variance / runs);

		seen->weight = 1 / fmax(measured, seen->sampling_variance);
	}
}

void series_init(struct series *series, const reading_list *points, size_t count, double alpha)
{
	*series = (struct series){ .offset = find_offset(points, count), .noise = NAN };
	for (size_t i = 0; i < count; i++)
		if (points[i].count)
			array_push(&series->observations, observe(&points[i], i, series->offset));

	/* A change may come between any two points, and go either way. */
	double tail = alpha / 2 / fmax((double)series->observations.count - 1, 1);
	series->threshold = pow(student_quantile(tail, INFINITY), 2);
	if (series->observations.count)
		weigh(series, tail);
}

void series_deinit(struct series *series)
{
	array_free(&series->observations);
}
