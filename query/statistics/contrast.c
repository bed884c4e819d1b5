#include "query/statistics/contrast.h"

#include <math.h>

#include "query/statistics/student.h"

void contrast_pair(struct contrast *contrast, const struct reading *base,
		   const struct reading *head, size_t count)
{
	double n = (double)count;
	double products = 0;

	if (count < 2)
		return;
	for (size_t i = 0; i < count; i++)
		products += (base[i].value - contrast->base.mean) *
			    (head[i].value - contrast->head.mean);
	contrast->is_paired = true;
	contrast->covariance = fmin(
		products / (n - 1) / n,
		sqrt(fmax(contrast->base.excess_variance * contrast->head.excess_variance, 0)));
}

static double base_variance(const struct contrast *contrast)
{
	return contrast->ratio * contrast->ratio * contrast->base.variance;
}

static double difference(const struct contrast *contrast)
{
	return contrast->head.mean - contrast->ratio * contrast->base.mean;
}

static double standard_error(const struct contrast *contrast)
{
	return sqrt(fmax(contrast->head.variance + base_variance(contrast) -
				 2 * contrast->ratio * contrast->covariance,
			 0));
}

double contrast_t(const struct contrast *contrast)
{
	return difference(contrast) == 0 ? 0 : difference(contrast) / standard_error(contrast);
}

double contrast_freedom(const struct contrast *contrast)
{
	const struct estimate *base = &contrast->base;
	const struct estimate *head = &contrast->head;
	double of_head = head->variance / (head->variance + base_variance(contrast));

	/* Welch-Satterthwaite needs two variances that are independent, finite and not both 0. */
	if (contrast->is_paired || base->is_borrowed || head->is_borrowed || isnan(of_head))
		return fmin(base->freedom, head->freedom);
	return 1 / (pow(of_head, 2) / head->freedom + pow(1 - of_head, 2) / base->freedom);
}

double contrast_p_above(const struct contrast *contrast)
{
	return student_tail(contrast_t(contrast), contrast_freedom(contrast));
}

double contrast_p_below(const struct contrast *contrast)
{
	return student_tail(-contrast_t(contrast), contrast_freedom(contrast));
}

/* The values of t for both ends. */
static struct interval critical_values(const struct contrast *contrast, double low_chance,
				       double high_chance)
{
	double freedom = contrast_freedom(contrast);
	double low = student_quantile(low_chance, freedom);

	return (struct interval){ low, high_chance == low_chance ?
					       low :
					       student_quantile(high_chance, freedom) };
}

struct interval contrast_difference_interval(const struct contrast *contrast, double low_chance,
					     double high_chance)
{
	struct interval t = critical_values(contrast, low_chance, high_chance);

	return (struct interval){ difference(contrast) - t.low * standard_error(contrast),
				  difference(contrast) + t.high * standard_error(contrast) };
}

/* The smaller root of (top - r * bottom)² = t² * the variance of that difference, or 0. */
static double least_ratio(const struct estimate *top, const struct estimate *bottom,
			  double covariance, double t)
{
	double a = pow(bottom->mean, 2) - t * t * bottom->variance;
	double b = top->mean * bottom->mean - t * t * covariance;
	double c = pow(top->mean, 2) - t * t * top->variance;

	return c > 0 ? c / (b + sqrt(fmax(b * b - a * c, 0))) : 0;
}

struct interval contrast_ratio_interval(const struct contrast *contrast, double low_chance,
					double high_chance)
{
	struct interval t = critical_values(contrast, low_chance, high_chance);

	return (struct interval){
		least_ratio(&contrast->head, &contrast->base, contrast->covariance, t.low),
		1 / least_ratio(&contrast->base, &contrast->head, contrast->covariance, t.high)
	};
}

size_t contrast_runs_needed(const struct contrast *contrast, double level_above, double level_below)
{
	size_t fewest = MIN(contrast->base.runs, contrast->head.runs);

	for (size_t runs = fewest + 1; runs <= RUNS_FORESEEN_MAX; runs++) {
		struct contrast foreseen = {
			.base = estimate_with_runs(contrast->base, runs),
			.head = estimate_with_runs(contrast->head, runs),
			.ratio = contrast->ratio,
			.is_paired = contrast->is_paired,
			.covariance = contrast->covariance * (double)fewest / (double)runs,
		};

		if (contrast_p_above(&foreseen) < level_above ||
		    contrast_p_below(&foreseen) < level_below)
			return runs;
	}
	return 0;
}
