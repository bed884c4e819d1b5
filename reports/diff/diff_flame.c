#include "reports/diff/findings.h"

#include "reports/comparison/present.h"
#include "reports/comparison/quantity.h"
#include "reports/flame/html.h"

static void list_runs(const struct side *side, struct flame_page *page)
{
	array_for_each (each, &side->runs) {
		const struct run *run = *each;

		page->runs.items[run->number] = (struct page_run){

			.per = run_units_of_work(side, run),
			.is_base = run->is_base,
			.is_uncounted = run->is_uncounted,
			.has_blocks = run->tables->whole.blocks != NULL,
		};
	}
}

void diff_write_flame(struct report *report, FILE *out)
{
	struct diff *diff = REPORT_OF(struct diff, report);
	struct comparison *comparison = &diff->comparison;
	bool has_layers = diff->metric.kind == METRIC_LAYERS;
	AUTO_BUFFER struct buffer heading = { 0 };

	buffer_puts(&heading, "Before and after\n");
	present_describe_sides(comparison, (const char *const[]){ "Before", "After" }, &heading);

	struct flame_page page = {
		.log = comparison->plan.log,
		.frames = report->query.frames,
		.times = { .from = 0, .to = TIME_BLOCKS - 1 },
		.heading = buffer_text(&heading),
		.warnings = comparison_warnings(comparison),
		.request = diff->request,
		.files = comparison->sides[SIDE_HEAD].paths,
		.base_files = comparison->sides[SIDE_BASE].paths,
		.unit = comparison_event(comparison)->unit,
		.grouping = has_layers ? "layer" : "thread",
		.draws_groups = has_layers,
		.stable = &comparison->plan.grouping,
		.alpha = comparison->alpha,
		.limits = PAGE_LIMITS,
		.workers = comparison->plan.workers,
	};
	array_extend(&page.runs, comparison->plan.run_count);
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++)
		list_runs(&comparison->sides[name], &page);
	sample_log_close(page.log);
	flame_write_html(&page, out);
	array_free(&page.runs);
}
