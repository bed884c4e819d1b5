/* Known values are from closed forms, printed tables, or numerical integration of the density. */
#include <math.h>

#include "base/hash.h"
#include "query/statistics/contrast.h"
#include "query/statistics/corrections.h"
#include "query/statistics/looks.h"
#include "query/statistics/student.h"
#include "tests/support/scratch.h"

enum { TRIALS = 4000, RUNS = 5 };

#define assert_near(got, want, tolerance)                                          \
	do {                                                                       \
		double value_ = (got);                                             \
		if (!(fabs(value_ - (want)) <= (tolerance)))                       \
			fail_msg("got %.12g, want %.12g", value_, (double)(want)); \
	} while (0)

static double uniform(uint64_t *seed)
{
	++*seed;
	return ((double)(hash_bytes(seed, sizeof(*seed)) >> 11) + 0.5) / 0x1p53;
}

static double normal(uint64_t *seed)
{
	double radius = sqrt(-2 * log(uniform(seed)));
	return radius * cos(2 * M_PI * uniform(seed));
}

static uint64_t poisson(uint64_t *seed, double mean)
{
	uint64_t count = 0;

	if (mean > 100)
		return (uint64_t)lround(mean + sqrt(mean) * normal(seed));
	for (double time = -log(uniform(seed)); time < mean; count++)
		time -= log(uniform(seed));
	return count;
}

static struct sums equal_samples(uint64_t count)
{
	struct sums sums = { 0 };

	sums_add(&sums, &(struct sample){ .cost = (struct cost){ count, count } }, 0);
	return sums;
}

static struct reading counted(uint64_t count)
{
	struct sums part = equal_samples(count);
	struct sums whole = equal_samples(count + 1000);

	return reading_of_cost(&part, &whole, 1);
}

/* Each run's speed is off by `noise`, and its samples then arrive at random. */
static struct estimate simulate(uint64_t *seed, size_t runs, double samples, double noise)
{
	struct reading readings[64];

	for (size_t i = 0; i < runs; i++)
		readings[i] = counted(poisson(seed, samples * (1 + noise * normal(seed))));
	return estimate_from_runs(readings, runs);
}

static struct estimate of_values(const double *values, size_t count)
{
	struct reading readings[8];

	for (size_t i = 0; i < count; i++)
		readings[i] = (struct reading){ values[i] };
	return estimate_from_runs(readings, count);
}

static void the_tail_of_t_is_as_known(void **state)
{
	(void)state;
	assert_near(student_tail(0, 3), 0.5, 0);
	assert_near(student_tail(1, 1), 0.25, 1e-12);
	assert_near(student_tail(1e6, 1), atan(1e-6) / M_PI, 1e-18);
	assert_near(student_tail(2, 2), 0.5 - 1 / sqrt(6), 1e-12);
	assert_near(student_tail(2.5, 4), 0.033383272406, 1e-11);
	assert_near(student_tail(-0.3, 7.5), 1 - 0.386161329284, 1e-11);
	assert_near(student_tail(4, 1.37), 0.051257378699, 1e-11);
	assert_near(student_tail(1.96, 1000), 0.025136592478, 1e-11);
	assert_near(student_tail(1.959964, INFINITY), 0.025, 1e-8);
	assert_near(student_tail(1.959964, 9e6), 0.025, 1e-6);
	assert_near(student_tail(INFINITY, 4), 0, 0);
	assert_near(student_tail(-1e200, 4), 1, 0);
}

static void its_quantiles_are_those_of_the_tables(void **state)
{
	(void)state;
	assert_near(student_quantile(0.025, 1), 12.706, 5e-4);
	assert_near(student_quantile(0.025, 4), 2.776, 5e-4);
	assert_near(student_quantile(0.005, 8), 3.355, 5e-4);
	assert_near(student_quantile(0.95, 30), -1.697, 5e-4);
	assert_near(student_quantile(0.05, INFINITY), 1.645, 5e-4);
	assert_near(student_quantile(0.5, 3), 0, 0);
	assert_near(student_quantile(1e-9, 1) * tan(M_PI * 1e-9), 1, 1e-7);
}

static void unequal_weights_are_worth_fewer_samples(void **state)
{
	struct sums sums = equal_samples(99);

	(void)state;
	assert_near(sums_effective_samples(&sums), 99, 1e-9);
	sums_add(&sums, &(struct sample){ .cost = (struct cost){ 1, 101 } }, 0);
	assert_near(sums_effective_samples(&sums), 200.0 * 200 / (99 + 101 * 101), 1e-9);

	sums = (struct sums){ 0 };
	sums_add(&sums, &(struct sample){ .cost = (struct cost){ 4, UINT64_C(1) << 62 } }, 0);
	assert_near(sums_effective_samples(&sums), 4, 1e-9);
}

static void a_share_has_the_binomial_variance(void **state)
{
	struct sums part = equal_samples(200);
	struct sums whole = equal_samples(1000);
	struct reading reading = reading_of_share(&part, &whole);

	(void)state;
	assert_near(reading.value, 0.2, 1e-15);
	assert_near(reading.sampling_variance, 0.2 * 0.8 / 1000, 1e-15);
}

static void welch_and_fieller_give_the_known_values(void **state)
{
	static const double base[] = { 27.5, 21.0, 19.0, 23.6, 17.0 };
	static const double head[] = { 27.1, 22.0, 30.8, 33.4, 28.4, 29.5, 25.0 };
	struct contrast contrast = { of_values(base, COUNT_OF(base)),
				     of_values(head, COUNT_OF(head)), 1 };
	struct interval difference = contrast_difference_interval(&contrast, 0.025, 0.025);
	struct interval ratio = contrast_ratio_interval(&contrast, 0.025, 0.025);

	(void)state;
	assert_near(contrast_t(&contrast), 2.762081387, 1e-8);
	assert_near(contrast_freedom(&contrast), 8.282188969, 1e-8);
	assert_near(contrast_p_above(&contrast), 0.011900707, 1e-8);
	assert_near(difference.low, 1.089754607, 1e-7);
	assert_near(difference.high, 11.727388250, 1e-7);
	assert_near(ratio.low, 1.043658721, 1e-7);
	assert_near(ratio.high, 1.650792798, 1e-7);
}

static void equal_runs_still_have_the_sampling_variance(void **state)
{
	struct reading runs[] = { counted(400), counted(400), counted(400), counted(400) };
	struct estimate estimate = estimate_from_runs(runs, COUNT_OF(runs));

	(void)state;
	assert_near(estimate.variance, 400.0 / 4, 0.2);
	assert_near(estimate.freedom, 3, 0);
}

static double variance_of_blocks(uint64_t (*samples_in)(unsigned block))
{
	uint64_t blocks[TIME_BLOCKS] = { 0 };
	struct sums sums = { .blocks = blocks };

	for (unsigned block = 0; block < TIME_BLOCKS; block++)
		sums_add(&sums,
			 &(struct sample){
				 .cost = (struct cost){ samples_in(block), samples_in(block) } },
			 block);

	struct reading reading = reading_of_cost(&sums, &sums, 1);
	return estimate_from_runs(&reading, 1).variance;
}

static uint64_t steady(unsigned block)
{
	(void)block;
	return 100;
}

static uint64_t in_bursts(unsigned block)
{
	return block % 2 ? 200 : 0;
}

static uint64_t in_one_phase(unsigned block)
{
	return block < TIME_BLOCKS / 2 ? 200 : 0;
}

static void bursts_widen_a_single_run_more_than_phases(void **state)
{
	(void)state;
	assert_near(variance_of_blocks(steady), 2002, 1e-9);
	assert_near(variance_of_blocks(in_bursts), 20 * 200 * 200 / 2.0, 1e-6);
	assert_near(variance_of_blocks(in_one_phase), 20 * 200 * 200 / 38.0, 1e-6);
}

static struct interval ratio_of_counts(uint64_t base, uint64_t head)
{
	struct reading runs[] = { counted(base), counted(head) };
	struct contrast contrast = { estimate_from_runs(&runs[0], 1),
				     estimate_from_runs(&runs[1], 1), 1 };

	return contrast_ratio_interval(&contrast, 0.025, 0.025);
}

static void a_small_base_bounds_growth_only_from_below(void **state)
{
	(void)state;
	assert_true(isinf(ratio_of_counts(0, 3).high) && ratio_of_counts(0, 3).low < 1);
	assert_true(isinf(ratio_of_counts(2, 300).high) && ratio_of_counts(2, 300).low > 40);
	assert_near(ratio_of_counts(0, 300).low, 107.5, 0.1);
	assert_near(ratio_of_counts(300, 0).high, 1 / 107.5, 1e-4);
	assert_near(ratio_of_counts(300, 0).low, 0, 0);
	assert_true(ratio_of_counts(0, 0).low == 0 && isinf(ratio_of_counts(0, 0).high));
}

static void holm_and_benjamini_hochberg_give_the_known_values(void **state)
{
	static const double p[] = { 0.04, 0.005, 0.03, 0.011, 0.2 };
	static const double levels[] = { 0.05 / 3, 0.05 / 5, 0.05 / 3, 0.05 / 4, 0.05 / 3 };
	static const double q[] = { 0.05, 0.025, 0.05, 0.0275, 0.2 };
	AUTO_FREE double *got_levels = holm_levels(p, COUNT_OF(p), 0.05);
	AUTO_FREE double *got_q = benjamini_hochberg(p, COUNT_OF(p));
	AUTO_FREE double *tied = benjamini_hochberg((const double[]){ 0.04, 0.03 }, 2);

	(void)state;
	for (size_t i = 0; i < COUNT_OF(p); i++) {
		assert_near(got_levels[i], levels[i], 1e-15);
		assert_near(got_q[i], q[i], 1e-15);
	}
	assert_near(tied[1], 0.04, 1e-15);
}

/* In percent, of one-sided tests at 5% between equal sides. */
static double false_alarms(size_t base_runs, size_t head_runs, double samples, double noise)
{
	uint64_t seed = 1;
	int alarms = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		struct contrast contrast = { simulate(&seed, base_runs, samples, noise),
					     .ratio = 1 };

		contrast.head = simulate(&seed, head_runs, samples, noise);
		estimate_share_noise(&contrast.base, &contrast.head);
		alarms += contrast_p_above(&contrast) < 0.05;
	}
	return 100.0 * alarms / TRIALS;
}

static void false_alarms_keep_to_their_level(void **state)
{
	(void)state;
	assert_near(false_alarms(RUNS, RUNS, 200000, 0.02), 5, 1);
	assert_near(false_alarms(1, RUNS, 200000, 0.02), 5, 1);
	assert_near(false_alarms(RUNS, 1, 200000, 0.02), 5, 1);
	assert_near(false_alarms(1, 1, 1000, 0), 5, 1);
	assert_true(false_alarms(RUNS, RUNS, 1000, 0) < 5);
	assert_true(false_alarms(RUNS, RUNS, 0.5, 0) < 5);
	assert_true(false_alarms(1, 1, 4, 0) < 5);
	assert_true(false_alarms(RUNS, 1, 0.5, 0) < 5);
	/* What a single run a side cannot see, and why it is warned of. */
	assert_true(false_alarms(1, 1, 200000, 0.02) > 35);
}

static void the_interval_covers_the_true_ratio(void **state)
{
	uint64_t seed = 2;
	int covered = 0;

	(void)state;
	for (int trial = 0; trial < TRIALS; trial++) {
		struct contrast contrast = { simulate(&seed, RUNS, 50000, 0.05), .ratio = 1.1 };

		contrast.head = simulate(&seed, RUNS, 62500, 0.05);

		struct interval ratio = contrast_ratio_interval(&contrast, 0.025, 0.025);
		covered += ratio.low <= 1.25 && 1.25 <= ratio.high;
		assert_int_equal(ratio.low > 1.1, contrast_p_above(&contrast) < 0.025);
	}
	assert_near(100.0 * covered / TRIALS, 95.5, 1.2);
}

static void fifty_rules_raise_no_more_alarms_than_one(void **state)
{
	enum { RULES = 50, GATES = 1000 };
	uint64_t seed = 3;
	int corrected = 0;
	int uncorrected = 0;

	(void)state;
	for (int gate = 0; gate < GATES; gate++) {
		double p[RULES];
		size_t least = 0;

		for (size_t i = 0; i < RULES; i++) {
			p[i] = student_tail(normal(&seed), INFINITY);
			least = p[i] < p[least] ? i : least;
		}

		AUTO_FREE double *levels = holm_levels(p, RULES, 0.05);
		corrected += p[least] < levels[least];
		uncorrected += p[least] < 0.05;
	}
	assert_near(100.0 * corrected / GATES, 5, 2);
	assert_near(100.0 * uncorrected / GATES, 92, 3);
}

static void the_runs_needed_are_the_fewest_that_settle_it(void **state)
{
	/* Half a standard deviation off: t(12) at 5% is 1.782, and 0.5 * sqrt(13) is 1.803. */
	struct contrast contrast = { estimate_exact(100), { 105, 100.0 / 4, 3, 4 }, 1 };

	(void)state;
	assert_int_equal(contrast_runs_needed(&contrast, 0.05, 0.001), 13);
	contrast.head.mean = 95;
	assert_int_equal(contrast_runs_needed(&contrast, 0.001, 0.05), 13);
	contrast.head.mean = 100.01;
	assert_int_equal(contrast_runs_needed(&contrast, 0.05, 0.05), 0);
}

/* Whether a test that stops at its first verdict fails a head that is exactly at the limit. */
static bool fails_at_some_look(uint64_t *seed, double level)
{
	struct reading base[96], head[96];
	size_t runs = 0;

	while (runs < COUNT_OF(base)) {
		for (size_t look = looks_next(runs, COUNT_OF(base)); runs < look; runs++) {
			double machine = 1 + 0.1 * normal(seed);

			base[runs] = (struct reading){ .value = machine + 0.01 * normal(seed) };
			head[runs] =
				(struct reading){ .value = 1.1 * machine + 0.01 * normal(seed) };
		}

		struct contrast contrast = { .base = estimate_from_runs(base, runs),
					     .head = estimate_from_runs(head, runs),
					     .ratio = 1.1 };
		contrast_pair(&contrast, base, head, runs);

		struct interval ratio = contrast_ratio_interval(&contrast, level, level);
		assert_true(ratio.high - ratio.low < 0.15);
		if (ratio.low > 1.1 || ratio.high <= 1.1)
			return ratio.low > 1.1;
	}
	return false;
}

static void looks_at_pairs_keep_to_the_level_together(void **state)
{
	enum { GATES = 1000 };
	uint64_t seed = 1;
	int shared = 0, unshared = 0;

	(void)state;
	for (int gate = 0; gate < GATES; gate++) {
		shared += fails_at_some_look(&seed, looks_level(0.05, 96));
		unshared += fails_at_some_look(&seed, 0.05);
	}
	assert_near(100.0 * shared / GATES, 3.5, 1.5);
	assert_true(100.0 * unshared / GATES > 10);
	assert_near(looks_level_of_last(0.05, 96, 2), 0.03, 1e-12);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_tail_of_t_is_as_known),
		cmocka_unit_test(its_quantiles_are_those_of_the_tables),
		cmocka_unit_test(unequal_weights_are_worth_fewer_samples),
		cmocka_unit_test(a_share_has_the_binomial_variance),
		cmocka_unit_test(welch_and_fieller_give_the_known_values),
		cmocka_unit_test(equal_runs_still_have_the_sampling_variance),
		cmocka_unit_test(bursts_widen_a_single_run_more_than_phases),
		cmocka_unit_test(a_small_base_bounds_growth_only_from_below),
		cmocka_unit_test(holm_and_benjamini_hochberg_give_the_known_values),
		cmocka_unit_test(false_alarms_keep_to_their_level),
		cmocka_unit_test(the_interval_covers_the_true_ratio),
		cmocka_unit_test(fifty_rules_raise_no_more_alarms_than_one),
		cmocka_unit_test(the_runs_needed_are_the_fewest_that_settle_it),
		cmocka_unit_test(looks_at_pairs_keep_to_the_level_together),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
