/*
 * Optimal partitioning (Jackson et al., 2005): the division with the least weighted squared error,
 * where each boundary and each slope has a price.
 */
#include "reports/trend/steps.h"

#include <math.h>
#include <string.h>

enum { SLOPED_POINTS_MIN = 5 };
/* The starts that are tried for a stretch: the most recent ones, and the best of the older. */
enum { STARTS_MAX = 48, RECENT_STARTS = 16 };

/* As parts of a boundary's price. Where a step and a slope fit alike, no commit is blamed. */
static const double SLOPE_PRICE = 0.75;
/* Next to a slope, a boundary may be a mere bend. It is a step if the jump is worth this much. */
static const double JUMP_PRICE = 1.5;

/* The weighted means and co-moments of a stretch's positions x and logarithms y. */
struct moments {
	size_t count;
	double weight, x, y, xx, xy, yy;
};

struct fit {
	size_t first; /* observation */
	struct moments moments;
	bool is_sloped;
	double price; /* with all that comes before it */
};

typedef ARRAY(struct fit) fit_list;

/* West's update, which loses no precision when the weights differ by many powers of ten. */
static void moments_add(struct moments *moments, const struct observation *seen)
{
	double dx = (double)seen->point - moments->x, dy = seen->log - moments->y;
	double part = seen->weight / (moments->weight + seen->weight);

	moments->xx += moments->weight * part * dx * dx;
	moments->xy += moments->weight * part * dx * dy;
	moments->yy += moments->weight * part * dy * dy;
	moments->x += part * dx;
	moments->y += part * dy;
	moments->weight += seen->weight;
	moments->count++;
}

static void extend(struct fit *fit, const struct series *series, size_t at, double price_before)
{
	struct moments *moments = &fit->moments;

	moments_add(moments, &series->observations.items[at]);

	double gain = moments->count < SLOPED_POINTS_MIN ? 0 :
							   moments->xy * moments->xy / moments->xx -
								   SLOPE_PRICE * series->threshold;
	fit->is_sloped = gain > 0;
	fit->price = price_before + series->threshold + moments->yy - (gain > 0 ? gain : 0);
}

static void drop_worst_old_start(fit_list *open)
{
	struct fit *worst = open->items;

	for (struct fit *fit = worst; fit < open->items + open->count - RECENT_STARTS; fit++)
		worst = fit->price > worst->price ? fit : worst;
	memmove(worst, worst + 1, (size_t)(array_last(open) - worst) * sizeof(*worst));
	open->count--;
}

/* The newest stretch comes first. */
static fit_list partition(const struct series *series)
{
	size_t count = series->observations.count;
	/* The last stretch of the best division of the first i observations. */
	AUTO_FREE struct fit *best = mem_zeroed(count + 1, sizeof(*best));
	fit_list open = { 0 }, chosen = { 0 };

	for (size_t at = 0; at < count; at++) {
		if (open.count == STARTS_MAX)
			drop_worst_old_start(&open);
		array_push(&open, (struct fit){ .first = at });

		const struct fit *least = open.items;
		array_for_each (fit, &open) {
			extend(fit, series, at, best[fit->first].price);
			least = fit->price < least->price ? fit : least;
		}
		best[at + 1] = *least;
	}
	for (size_t end = count; end; end = best[end].first)
		array_push(&chosen, best[end]);
	array_free(&open);
	return chosen;
}

static double log_at(const struct fit *fit, double x)
{
	const struct moments *moments = &fit->moments;

	return moments->y + (fit->is_sloped ? moments->xy / moments->xx * (x - moments->x) : 0);
}

static double variance_at(const struct fit *fit, double x)
{
	const struct moments *moments = &fit->moments;

	return 1 / moments->weight + (fit->is_sloped ? pow(x - moments->x, 2) / moments->xx : 0);
}

static struct trend_stretch stretch_of(const struct series *series, const struct fit *fit)
{
	const struct observation *first = &series->observations.items[fit->first];
	const struct observation *last = first + fit->moments.count - 1;
	struct trend_stretch stretch = { .first = first->point, .last = last->point };
	double sum = 0, runs = 0;

	if (fit->is_sloped) {
		stretch.start = fmax(exp(log_at(fit, (double)first->point)) - series->offset, 0);
		stretch.end = fmax(exp(log_at(fit, (double)last->point)) - series->offset, 0);
		return stretch;
	}
	for (const struct observation *seen = first; seen <= last; seen++) {
		sum += seen->value * (double)seen->runs;
		runs += (double)seen->runs;
	}
	stretch.start = stretch.end = sum / runs;
	return stretch;
}

static bool is_one_run(const struct series *series, const struct fit *fit)
{
	return fit->moments.count == 1 && series->observations.items[fit->first].runs == 1;
}

/* Takes them out of the series. A busy machine is a likelier cause than a commit and its revert. */
static bool take_spikes(struct series *series, const fit_list *fits, struct trend_course *course)
{
	struct observation *all = series->observations.items;
	size_t kept = 0;

	for (size_t i = 1; i + 1 < fits->count; i++) {
		const struct fit *fit = &fits->items[i], *newer = fit - 1, *older = fit + 1;
		struct observation *seen = &all[fit->first];
		double x = (double)seen->point;

		if (!is_one_run(series, fit) ||
		    (seen->log > log_at(older, x)) != (seen->log > log_at(newer, x)))
			continue;
		array_push(&course->changes,
			   (struct trend_change){ .kind = CHANGE_SPIKE,
						  .first = seen->point,
						  .last = seen->point,
						  .before = stretch_of(series, older).end,
						  .after = seen->value });
		seen->weight = 0;
		i++; /* Its neighbour has been taken for the usual level. */
	}
	array_for_each (seen, &series->observations)
		if (seen->weight > 0)
			all[kept++] = *seen;
	series->observations.count = kept;
	return course->changes.count;
}

static bool is_step(const struct series *series, const struct fit *older, const struct fit *newer)
{
	const struct observation *seen = &series->observations.items[newer->first];
	double x = (double)(seen[-1].point + seen->point) / 2;

	return (!older->is_sloped && !newer->is_sloped) ||
	       pow(log_at(newer, x) - log_at(older, x), 2) >
		       JUMP_PRICE * series->threshold *
			       (variance_at(older, x) + variance_at(newer, x));
}

/* A bend within a creep does not end it. */
static void add_creep(struct trend_course *course, const struct trend_stretch *stretch,
		      const struct trend_stretch *previous)
{
	struct trend_change *last = course->changes.count ? array_last(&course->changes) : NULL;

	if (last && previous && last->kind == CHANGE_CREEP && last->last == previous->last &&
	    (last->after > last->before) == (stretch->end > stretch->start)) {
		last->last = stretch->last;
		last->after = stretch->end;
		return;
	}
	array_push(&course->changes, (struct trend_change){ .kind = CHANGE_CREEP,
							    .first = stretch->first,
							    .last = stretch->last,
							    .before = stretch->start,
							    .after = stretch->end });
}

static void describe(const struct series *series, const fit_list *fits, struct trend_course *course)
{
	for (size_t i = fits->count; i--;) {
		const struct fit *fit = &fits->items[i];
		struct trend_stretch stretch = stretch_of(series, fit);
		const struct trend_stretch *previous =
			course->stretches.count ? array_last(&course->stretches) : NULL;

		if (previous && is_step(series, fit + 1, fit))
			array_push(
				&course->changes,
				(struct trend_change){
					.kind = CHANGE_STEP,
					.first = previous->last,
					.last = stretch.first,
					.before = previous->end,
					.after = stretch.start,
					.rests_on_one_run = (i == 0 && is_one_run(series, fit)) ||
							    (i + 2 == fits->count &&
							     is_one_run(series, fit + 1)),
				});
		if (fit->is_sloped)
			add_creep(course, &stretch, previous);
		array_push(&course->stretches, stretch);
	}
}

static int compare_changes(const void *left, const void *right)
{
	const struct trend_change *a = left;
	const struct trend_change *b = right;

	return a->first != b->first ? COMPARE(a->first, b->first) : COMPARE(a->last, b->last);
}

struct trend_course course_find(const reading_list *points, size_t count, double alpha)
{
	struct series series;

	series_init(&series, points, count, alpha);

	struct trend_course course = { .noise = series.noise };
	fit_list fits = partition(&series);
	if (take_spikes(&series, &fits, &course)) {
		array_free(&fits);
		fits = partition(&series);
	}
	describe(&series, &fits, &course);
	array_sort(&course.changes, compare_changes);
	array_free(&fits);
	series_deinit(&series);
	return course;
}

void course_deinit(struct trend_course *course)
{
	array_free(&course->stretches);
	array_free(&course->changes);
}
