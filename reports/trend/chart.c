#include "reports/trend/chart.h"

#include <math.h>

#include "base/str.h"
#include "reports/format/xml.h"

/* The edges of the plot, within the picture. */
enum { WIDTH = 960, HEIGHT = 230, LEFT = 96, RIGHT = 950, TOP = 22, BOTTOM = 204 };
enum { TICKS = 4, LABELS_MAX = 8, LABEL_BYTES_MAX = 14, MARK_WIDTH = 56 };
/* With more points, dots are small and the spread of their runs is left out. */
enum { SPARSE_POINTS_MAX = 150 };

/* The axis covers at least this part of the highest value, so that a steady cost looks steady. */
static const double LEAST_SPAN = 0.2;

struct chart {
	const struct trend *trend;
	const struct rule_history *history;
	FILE *out;
	double low, high, tick;
	double budget; /* NAN if none is in sight */
};

static double x_of(const struct chart *chart, double point)
{
	return LEFT + (RIGHT - LEFT) * (point + 0.5) / (double)chart->trend->points.count;
}

static double y_of(const struct chart *chart, double value)
{
	return BOTTOM - (BOTTOM - TOP) * (value - chart->low) / (chart->high - chart->low);
}

/* The least of 1, 2 or 5 times a power of ten that is no less than `least`. */
static double round_tick(double least)
{
	double power = pow(10, floor(log10(least)));

	return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void choose_axis(struct chart *chart)
{
	const struct limit *limit = &chart->history->rule->limits[LIMIT_COST];
	double low = INFINITY, high = 0;

	array_for_each (value, &chart->history->values) {
		low = fmin(low, value->least);
		high = fmax(high, value->most);
	}
	/* A budget that is far away would flatten the rest. */
	chart->budget = limit->entry && limit->value <= 2 * high && limit->value >= low / 2 ?
				limit->value :
				NAN;
	low = fmin(low, chart->budget);
	high = high > 0 ? fmax(high, chart->budget) : 1;

	double margin = fmax(LEAST_SPAN * high - (high - low), 0) / 2;
	chart->tick = round_tick((high - low + 2 * margin) / TICKS);
	chart->low = floor(fmax(low - margin, 0) / chart->tick) * chart->tick;
	chart->high = ceil((high + margin) / chart->tick) * chart->tick;
}

static void write_level(const struct chart *chart, const char *class, double value)
{
	fprintf(chart->out, "<path class=\"%s\" d=\"M%d %.1fH%d\"/>", class, LEFT,
		y_of(chart, value), RIGHT);
}

static void write_axis(const struct chart *chart)
{
	for (int i = 0; i <= (int)round((chart->high - chart->low) / chart->tick); i++) {
		double value = chart->low + i * chart->tick;
		AUTO_FREE char *text = xml_escape(
			str_equal(chart->history->unit, "ns") ?
				units_cost(value, "ns").text :
				units_decimal(value,
					      chart->tick < 1 ? units_decimals_for(chart->tick) : 0)
					.text);

		write_level(chart, "grid", value);
		fprintf(chart->out, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n",
			LEFT - 8, y_of(chart, value) + 4, text);
	}
	if (isnan(chart->budget))
		return;
	write_level(chart, "budget", chart->budget);
	fprintf(chart->out, "<text class=\"budget\" x=\"%d\" y=\"%.1f\">max</text>\n", LEFT + 4,
		y_of(chart, chart->budget) - 4);
}

/* The caller frees it. */
static char *short_label(const char *label)
{
	const char *name = path_basename(label);
	size_t length = MIN(strlen(name), (size_t)LABEL_BYTES_MAX);

	/* A cut must not split a character. */
	while (length && (name[length] & 0xc0) == 0x80)
		length--;

	AUTO_FREE char *cut = mem_printf("%.*s%s", (int)length, name, name[length] ? "\u2026" : "");
	return xml_escape(cut);
}

static void write_labels(const struct chart *chart)
{
	size_t count = chart->trend->points.count;
	size_t stride = (count + LABELS_MAX - 1) / LABELS_MAX;

	for (size_t i = (stride - 1) / 2; i < count; i += stride) {
		AUTO_FREE char *label = short_label(trend_label(chart->trend, i));
		double x = x_of(chart, (double)i);

		fprintf(chart->out,
			"<path class=\"grid\" d=\"M%.1f %dv5\"/>"
			"<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">%s</text>\n",
			x, BOTTOM, x, HEIGHT - 7, x > WIDTH - MARK_WIDTH ? "end" : "middle", label);
	}
}

static void write_steps(const struct chart *chart)
{
	double last_marked = -MARK_WIDTH;

	array_for_each (change, &chart->history->course.changes) {
		const char *class = change->after > change->before ? "up" : "down";
		double x = x_of(chart, (double)change->last - 0.5);

		if (change->kind != CHANGE_STEP)
			continue;
		fprintf(chart->out, "<path class=\"%s step\" d=\"M%.1f %dV%d\"/>", class, x,
			TOP - 4, BOTTOM);
		if (x - last_marked < MARK_WIDTH || !isfinite(trend_change_percent(change)))
			continue;
		fprintf(chart->out,
			"<text class=\"%s\" x=\"%.1f\" y=\"%d\" "
			"text-anchor=\"middle\">%+.1f%%</text>\n",
			class, fmin(x, WIDTH - MARK_WIDTH / 2.0), TOP - 9,
			trend_change_percent(change));
		last_marked = x;
	}
}

static void write_points(const struct chart *chart)
{
	const struct rule_history *history = chart->history;
	bool is_sparse = history->values.count <= SPARSE_POINTS_MAX;

	for (size_t i = 0; i < history->values.count; i++) {
		const struct trend_value *value = &history->values.items[i];
		double x = x_of(chart, (double)i);

		if (isnan(value->mean))
			continue;

		AUTO_FREE char *words = mem_printf("%s: %s", trend_label(chart->trend, i),
						   units_cost(value->mean, history->unit).text);
		AUTO_FREE char *title = xml_escape(words);
		if (is_sparse && value->most > value->least)
			fprintf(chart->out, "<path class=\"runs\" d=\"M%.1f %.1fV%.1f\"/>", x,
				y_of(chart, value->least), y_of(chart, value->most));
		fprintf(chart->out,
			"<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%s\"><title>%s</title></circle>\n", x,
			y_of(chart, value->mean), is_sparse ? "3" : "1.3", title);
	}
}

/* A creep is fitted to logarithms, so it is drawn as the curve that it is. */
static void write_course(const struct chart *chart)
{
	enum { PIECES = 8 };

	array_for_each (stretch, &chart->history->course.stretches) {
		double from = (double)stretch->first - 0.4, to = (double)stretch->last + 0.4;

		fputs("<polyline points=\"", chart->out);
		for (int i = 0; i <= PIECES; i++) {
			double part = (double)i / PIECES;
			double value =
				stretch->start > 0 && stretch->end > 0 ?
					stretch->start * pow(stretch->end / stretch->start, part) :
					stretch->start + part * (stretch->end - stretch->start);

			fprintf(chart->out, "%.1f,%.1f ", x_of(chart, from + part * (to - from)),
				y_of(chart, value));
		}
		fputs("\"/>\n", chart->out);
	}
}

void chart_write(const struct trend *trend, const struct rule_history *history, FILE *out)
{
	struct chart chart = { .trend = trend, .history = history, .out = out };
	AUTO_FREE char *name = xml_escape(history->rule->name);

	choose_axis(&chart);
	fprintf(out, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"The cost of %s\">\n",
		WIDTH, HEIGHT, name);
	write_axis(&chart);
	write_labels(&chart);
	write_steps(&chart);
	write_points(&chart);
	write_course(&chart);
	fputs("</svg>\n", out);
}
