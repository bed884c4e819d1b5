#include "reports/flame/flame.h"

#include <strings.h>

#include "reports/flame/graph.h"
#include "reports/format/capture.h"
#include "reports/shared/stack_report.h"

struct flame {
	struct stack_report base;
	bool is_svg;
	bool draws_groups;
	double min_percent;
};

/* That of a text report. The caller frees it. */
static char *heading_of(const struct stack_report *base)
{
	AUTO_FREE char *subject = stack_report_subject(base);
	struct report as_text = base->report;
	struct capture capture;

	capture_begin(&capture, FORMAT_TEXT);
	as_text.view = capture.view;
	report_print_heading(&as_text, "Flame graph of %s", subject);
	return capture_end(&capture);
}

static void print(struct report *report)
{
	struct flame *self = REPORT_OF(struct flame, report);
	AUTO_FREE char *heading = heading_of(&self->base);
	struct flame_graph graph = {
		.frames = report->query.frames,
		.stacks = &self->base.rows,
		.heading = heading,
		.warnings = &report->query.result.warnings,
		.unit = report_total(report)->event.unit,
		.scale = report_shown_cost(report, 1),
		.min_percent = self->min_percent,
		.group_title = self->base.grouping == GROUP_BY_PROCESS ? "Process" : "Thread",
		.draws_groups = self->draws_groups && self->base.lacks_first_words,
	};

	(self->is_svg ? flame_write_svg : flame_write_html)(&graph, report->view.out);
}

static bool names_svg(const char *path)
{
	const char *dot = path ? strrchr(path, '.') : NULL;

	return dot && strcasecmp(dot, ".svg") == 0;
}

struct report *flame_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .conclude = stack_report_conclude,
					       .print = print,
					       .deinit = stack_report_deinit };
	struct flame *self = stack_report_create(sizeof(*self), &ops);
	const struct args *args = &request->args;
	bool ok = stack_grouping_read(args, &self->base.grouping, err) &&
		  args_number(args, "min-percent", true, &self->min_percent, err);

	self->is_svg = args_flag(args, "svg") || names_svg(request->output_path);
	self->draws_groups = self->base.grouping != GROUP_BY_NONE;
	/* The page has a picker of threads even where they are not drawn. */
	self->base.groups_first_words = true;
	if (!self->draws_groups)
		self->base.grouping = GROUP_BY_THREAD;
	return report_if(&self->base.report, ok);
}
