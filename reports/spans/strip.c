#include "reports/spans/strip.h"

enum {
	STRIP_LIMIT = 3,
	FEWEST_RANGES = 8,
	USUAL_WIDTH = 100,
	STRIP_ROWS = 2,
	MEDIANS_HIGH = 4, /* so that one long stall does not flatten all other bars */
};

struct bar {
	uint64_t duration;
	bool is_slow;
};

static void draw(const struct view *view, const struct bar *bars, size_t count, uint64_t full)
{
	const char *fence = view->format == FORMAT_MARKDOWN ? "```\n" : "";
	size_t marked = 0;

	fputs(fence, view->out);
	for (unsigned row = STRIP_ROWS; row--;) {
		for (size_t i = 0; i < count; i++) {
			double share = (double)MIN(bars[i].duration, full) / (double)full;
			uint64_t height =
				MAX((uint64_t)(share * STRIP_ROWS * CELL_EIGHTHS + 0.5), 1);

			fputs(view_chart_cell(view,
					      saturating_sub(height, (uint64_t)row * CELL_EIGHTHS)),
			      view->out);
			if (bars[i].is_slow)
				marked = i + 1;
		}
		fputc('\n', view->out);
	}
	for (size_t i = 0; i < marked; i++)
		fputc(bars[i].is_slow ? '^' : ' ', view->out);
	fprintf(view->out, "%s%s", marked ? "\n" : "", fence);
}

static void print_strip(const struct spans_findings *findings, const struct span_group *group)
{
	const struct view *view = &findings->report.view;
	size_t width = view->width ? view->width : USUAL_WIDTH;
	size_t per_bar = (group->count + width - 1) / width;
	size_t count = (group->count + per_bar - 1) / per_bar;
	AUTO_FREE struct bar *bars = mem_zeroed(count, sizeof(*bars));
	uint64_t longest = group->durations[QUANTILE_COUNT - 1];
	uint64_t usual = MAX(group->durations[0], findings->report.query.ranges.slower_than / 2);
	uint64_t full =
		MAX(usual && longest / MEDIANS_HIGH > usual ? MEDIANS_HIGH * usual : longest, 1);
	bool has_slow = false;

	for (size_t i = 0, seen = 0; i < findings->spans.count; i++) {
		const struct span *span = findings->in_order[i];

		if (span->name_id != group->name_id)
			continue;

		struct bar *bar = &bars[seen++ / per_bar];
		bar->duration = MAX(bar->duration, span->duration);
		bar->is_slow |= span->pace == PACE_SLOW;
		has_slow |= bar->is_slow;
	}

	AUTO_FREE char *what = per_bar > 1 ? mem_printf("the longest of %zu ranges", per_bar) :
					     mem_strdup("one range");
	view_section(view, "Durations of %s in order of time", group->name);
	view_line(view, "A bar is %s, and a full one %s%s%s", what, units_duration(full).text,
		  full < longest ? " or more" : "", has_slow ? "; slow ones are marked" : "");
	draw(view, bars, count, full);
}

void strips_print(const struct spans_findings *findings)
{
	for (size_t i = 0, drawn = 0; i < findings->shown_groups && drawn < STRIP_LIMIT; i++) {
		if (findings->groups.items[i].count >= FEWEST_RANGES) {
			print_strip(findings, &findings->groups.items[i]);
			drawn++;
		}
	}
}
