#include "query/statistics/student.h"

#include <float.h>
#include <math.h>

/* Beyond this many degrees of freedom, t is the normal distribution to six digits. */
static const double NORMAL_FREEDOM = 1e7;
static const double QUANTILE_PRECISION = 1e-9;
enum { FRACTION_TERMS_MAX = 10000, NEWTON_STEPS_MAX = 200 };

/* lgamma() writes a global. */
static double log_gamma(double x)
{
	int sign;
	return lgamma_r(x, &sign);
}

static double off_zero(double value)
{
	return fabs(value) < 1e-300 ? 1e-300 : value;
}

/* The incomplete beta function's continued fraction (DLMF 8.17.22), by Lentz's method. */
static double beta_fraction(double x, double a, double b)
{
	double value = 1;
	double numerators = 1;
	double denominators = 0;

	for (int term = 1; term <= FRACTION_TERMS_MAX; term++) {
		int m = term / 2;
		double d = (term % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x /
			   ((a + term - 1) * (a + term));

		denominators = 1 / off_zero(1 + d * denominators);
		numerators = off_zero(1 + d / numerators);
		value *= numerators * denominators;
		if (fabs(numerators * denominators - 1) < 4 * DBL_EPSILON)
			break;
	}
	return 1 / value;
}

/* The regularized I_x(a, b). `rest` is 1 - x, which the caller has with more digits. */
static double incomplete_beta(double x, double rest, double a, double b)
{
	double front =
		exp(log_gamma(a + b) - log_gamma(a) - log_gamma(b) + a * log(x) + b * log(rest));

	/* The fraction converges quickly only on this side. */
	if (x < (a + 1) / (a + b + 2))
		return front * beta_fraction(x, a, b) / a;
	return 1 - front * beta_fraction(rest, b, a) / b;
}

double student_tail(double t, double freedom)
{
	double sum = freedom + t * t;

	if (freedom > NORMAL_FREEDOM || isinf(sum))
		return erfc(t / M_SQRT2) / 2;

	double beyond = incomplete_beta(freedom / sum, t * t / sum, freedom / 2, 0.5) / 2;
	return t > 0 ? beyond : 1 - beyond;
}

static double density(double t, double freedom)
{
	if (freedom > NORMAL_FREEDOM)
		return exp(-t * t / 2) / sqrt(2 * M_PI);
	return exp(log_gamma((freedom + 1) / 2) - log_gamma(freedom / 2) -
		   (freedom + 1) / 2 * log1p(t * t / freedom)) /
	       sqrt(freedom * M_PI);
}

double student_quantile(double tail, double freedom)
{
	double t = 0;

	if (tail > 0.5)
		return -student_quantile(1 - tail, freedom);
	/* The tail is convex above 0, so Newton's method climbs to the root and never past it. */
	for (int i = 0; i < NEWTON_STEPS_MAX; i++) {
		double step = (student_tail(t, freedom) - tail) / density(t, freedom);

		t += step;
		if (step <= QUANTILE_PRECISION * t)
			break;
	}
	return t;
}
