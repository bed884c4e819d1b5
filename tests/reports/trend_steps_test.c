/* Seeded series with a known truth. Each run has 100,000 samples, and varies by 2%. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "reports/trend/steps.h"

enum { TRIALS = 200, SAMPLES = 100000 };

struct truth {
	size_t points, runs;
	double samples;	       /* SAMPLES if 0 */
	double between_points; /* further noise, which a point's runs share */
	double step;	       /* at the middle point */
	double creep;	       /* over all points */
};

/* In percent of the trials. */
struct tally {
	unsigned false_steps, found_steps, creeps;
};

static double normal(unsigned short seed[3])
{
	double radius = sqrt(-2 * log(1 - erand48(seed)));

	return radius * cos(2 * M_PI * erand48(seed));
}

static struct reading reading_of(double samples)
{
	return (struct reading){ .value = samples,
				 .sampling_variance = samples,
				 .one_sample_variance = 1 };
}

static struct trend_course course_of(reading_list *points, size_t count)
{
	struct trend_course course = course_find(points, count, 0.05);

	for (size_t i = 0; i < count; i++)
		array_free(&points[i]);
	free(points);
	return course;
}

static struct trend_course draw(struct truth truth, unsigned short seed[3])
{
	reading_list *points = mem_zeroed(truth.points, sizeof(*points));

	for (size_t i = 0; i < truth.points; i++) {
		double level = (truth.samples > 0 ? truth.samples : SAMPLES) *
			       (1 + truth.between_points * normal(seed)) *
			       (i >= truth.points / 2 ? 1 + truth.step : 1) *
			       (1 + truth.creep * (double)i / (double)truth.points);

		for (size_t run = 0; run < truth.runs; run++) {
			double mean = level * (1 + 0.02 * normal(seed));

			array_push(&points[i],
				   reading_of(fmax(round(mean + sqrt(mean) * normal(seed)), 0)));
		}
	}
	return course_of(points, truth.points);
}

static struct tally try_many(struct truth truth)
{
	unsigned short seed[3] = { 1, 2, 3 };
	struct tally sum = { 0 };

	for (int trial = 0; trial < TRIALS; trial++) {
		struct trend_course course = draw(truth, seed);
		bool is_false = false, is_found = false, has_creep = false;

		array_for_each (change, &course.changes) {
			bool is_planted = truth.step != 0 && change->last == truth.points / 2;

			is_found |= change->kind == CHANGE_STEP && is_planted;
			is_false |= change->kind == CHANGE_STEP && !is_planted;
			has_creep |= change->kind == CHANGE_CREEP;
		}
		sum.false_steps += is_false;
		sum.found_steps += is_found;
		sum.creeps += has_creep;
		course_deinit(&course);
	}
	sum = (struct tally){ .false_steps = 100 * sum.false_steps / TRIALS,
			      .found_steps = 100 * sum.found_steps / TRIALS,
			      .creeps = 100 * sum.creeps / TRIALS };
	print_message(
		"# %zu points of %zu, step %g, creep %g: %u%% false, %u%% found, %u%% creep\n",
		truth.points, truth.runs, truth.step, truth.creep, sum.false_steps, sum.found_steps,
		sum.creeps);
	return sum;
}

static void noise_seldom_gives_a_change(void **state)
{
	static const struct truth truths[] = {
		{ .points = 3, .runs = 1 },
		{ .points = 8, .runs = 1 },
		{ .points = 100, .runs = 1 },
		{ .points = 100, .runs = 5 },
		{ .points = 30, .runs = 1, .samples = 4 },
		{ .points = 30, .runs = 5, .between_points = 0.03 },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(truths); i++) {
		struct tally tally = try_many(truths[i]);

		assert_in_range(tally.false_steps + tally.creeps, 0, 7);
	}
}

static void a_step_is_found_at_its_point(void **state)
{
	static const struct truth truths[] = {
		{ .points = 2, .runs = 5, .step = 0.1 },
		{ .points = 8, .runs = 1, .step = 0.3 },
		{ .points = 100, .runs = 1, .step = -0.1 },
		{ .points = 100, .runs = 5, .step = 0.05 },
		{ .points = 100, .runs = 1, .step = 0.15, .creep = 0.3 },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(truths); i++) {
		struct tally tally = try_many(truths[i]);

		assert_in_range(tally.found_steps, 93, 100);
		assert_in_range(tally.false_steps, 0, 7);
	}
}

static void creep_blames_no_point(void **state)
{
	static const struct truth truths[] = {
		{ .points = 12, .runs = 5, .creep = 0.2 },
		{ .points = 100, .runs = 1, .creep = 0.1 },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(truths); i++) {
		struct tally tally = try_many(truths[i]);

		assert_in_range(tally.creeps, 95, 100);
		assert_in_range(tally.false_steps, 0, 5);
	}
}

/* NAN is a gap. */
static struct trend_course course_of_values(const double *values, size_t count)
{
	reading_list *points = mem_zeroed(count, sizeof(*points));

	for (size_t i = 0; i < count; i++)
		if (!isnan(values[i]))
			array_push(&points[i], reading_of(values[i]));
	return course_of(points, count);
}

static void one_odd_run_is_a_spike_unless_it_is_the_last(void **state)
{
	static const double values[] = { 9000, 9050, 8990, 14000, 9020, NAN, 8970, 9010, 12000 };
	struct trend_course course = course_of_values(values, COUNT_OF(values));
	const struct trend_change *changes = course.changes.items;

	(void)state;
	assert_int_equal(course.changes.count, 2);
	assert_true(changes[0].kind == CHANGE_SPIKE && changes[0].last == 3);
	assert_true(changes[1].kind == CHANGE_STEP && changes[1].last == 8);
	assert_true(changes[1].rests_on_one_run);
	assert_int_equal(lround(changes[1].before), 9007);
	course_deinit(&course);
}

static void a_cost_may_come_from_nothing(void **state)
{
	static const double values[] = { 0, 0, 1, 0, 0, 0, 0, 0, 510, 470, 530, 490 };
	struct trend_course course = course_of_values(values, COUNT_OF(values));

	(void)state;
	assert_int_equal(course.changes.count, 1);
	assert_int_equal(course.changes.items[0].last, 8);
	assert_int_equal(lround(course.changes.items[0].after), 500);
	course_deinit(&course);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(noise_seldom_gives_a_change),
		cmocka_unit_test(a_step_is_found_at_its_point),
		cmocka_unit_test(creep_blames_no_point),
		cmocka_unit_test(one_odd_run_is_a_spike_unless_it_is_the_last),
		cmocka_unit_test(a_cost_may_come_from_nothing),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
