#include "reports/diff/findings.h"

#include "reports/comparison/present.h"
#include "reports/flame/graph.h"

void diff_write_flame(struct report *report, FILE *out)
{
	struct diff *diff = REPORT_OF(struct diff, report);
	const struct comparison *comparison = &diff->comparison;
	bool has_layers = diff->metric.kind == METRIC_LAYERS;
	const char *group_title = has_layers ? "Layer" : "Thread";
	AUTO_BUFFER struct buffer heading = { 0 };

	array_for_each (row, &diff->stacks)
		if (row->group == FRAME_NONE)
			group_title = NULL;
	buffer_puts(&heading, "Before and after\n");
	present_describe_sides(comparison, (const char *const[]){ "Before", "After" }, &heading);

	struct flame_graph graph = {
		.frames = comparison_names(comparison),
		.stacks = &diff->stacks,
		.heading = buffer_text(&heading),
		.warnings = comparison_warnings(comparison),
		.unit = comparison_event(comparison)->unit,
		.scale = side_scale(&comparison->sides[SIDE_HEAD]),
		.before_scale = side_scale(&comparison->sides[SIDE_BASE]),
		.group_title = group_title,
		.draws_groups = has_layers,
	};
	flame_write_html(&graph, out);
}
