#include "reports/flame/flame.h"

#include <strings.h>

#include "reports/flame/html.h"
#include "reports/flame/svg.h"
#include "reports/format/capture.h"
#include "reports/shared/stack_report.h"

/* A picture needs only the stack report's rows. A page logs each sample in their place. */
struct flame {
	struct stack_report base;
	const struct request *request;
	double min_percent;
	struct sample_log *log;
	string_list files; /* in the result's arena */
	size_t runs_left;  /* of the last file */
	unsigned workers;
	bool lacks_times;
};

struct flame_part {
	const struct flame *flame;
	struct log_writer *writer;
	bool lacks_first_words;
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

static bool draws_groups(const struct flame *self)
{
	return self->base.grouping != GROUP_BY_NONE && self->base.lacks_first_words;
}

static void print_picture(struct report *report)
{
	struct flame *self = REPORT_OF(struct flame, report);
	AUTO_FREE char *heading = heading_of(&self->base);
	struct flame_graph graph = {
		.frames = report->query.frames,
		.stacks = &self->base.rows,
		.draws_groups = draws_groups(self),
		.heading = heading,
		.warnings = &report->query.result.warnings,
		.unit = report_total(report)->event.unit,
		.scale = report_shown_cost(report, 1),
		.min_percent = self->min_percent,
	};

	flame_write_svg(&graph, report->view.out);
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct flame *self = REPORT_OF(struct flame, query);

	(void)err;
	if (!self->runs_left) {
		array_push(&self->files,
			   arena_printf(&query->result.arena, "%s", scan->profile->file));
		self->runs_left = MAX(scan->profile->run_count, 1);
	}
	self->runs_left--;
	self->workers = scan->profile->context->workers;
	self->lacks_times |= !scan->profile->has_times;
	return true;
}

static void *begin(struct query *query)
{
	const struct flame *self = REPORT_OF(struct flame, query);
	struct flame_part part = { .flame = self, .writer = log_writer_create(self->log) };

	return mem_copy(&part, sizeof(part));
}

/* The page has a picker of threads even where they are not drawn. */
static void add(void *state, const struct sample *sample)
{
	struct flame_part *part = state;
	const struct query *query = &part->flame->base.report.query;
	enum stack_grouping grouping = part->flame->base.grouping;
	struct flame_origin origin = {
		.group = frame_table_name(query->frames, grouping == GROUP_BY_PROCESS ?
								 sample->process :
								 sample->thread),
		.pid = grouping == GROUP_BY_TID ? sample_process_id(sample) : TASK_UNKNOWN,
		.tid = grouping == GROUP_BY_TID ? sample_thread_id(sample) : TASK_UNKNOWN,
		.run = sample->run,
		.is_wait = sample->wait != NULL,
	};

	if (!part->lacks_first_words)
		part->lacks_first_words = !sample_starts_with_its_thread(sample, query->frames);
	log_writer_add(part->writer, sample, &origin);
}

static void merge(struct query *query, void *state)
{
	struct flame_part *part = state;

	REPORT_OF(struct flame, query)->base.lacks_first_words |= part->lacks_first_words;
	log_writer_destroy(part->writer);
	free(part);
}

static bool conclude_page(struct report *report, struct error *err)
{
	struct flame *self = REPORT_OF(struct flame, report);

	(void)err;
	sample_log_close(self->log);
	stack_report_warn_of_folding(&self->base, &self->log->rows);
	return true;
}

/*
 * All recordings lie on one axis, each from its own first sample, as --from and --to count. Those
 * two cannot narrow windows that differ from one recording to the next.
 */
static struct time_range times_of(const struct flame *self)
{
	const struct query *query = &self->base.report.query;
	struct time_range times = TIME_RANGE_EMPTY;

	if (self->lacks_times ||
	    (query->result.windows.count > 1 && window_is_requested(&query->window)))
		return times;
	array_for_each (read, &query->result.windows) {
		if (time_range_is_empty(read->window))
			continue;
		time_range_include(&times, saturating_sub(read->window.from, read->times.from));
		time_range_include(&times, saturating_sub(read->window.to, read->times.from));
	}
	return times;
}

static void print_page(struct report *report)
{
	struct flame *self = REPORT_OF(struct flame, report);
	AUTO_FREE char *heading = heading_of(&self->base);
	struct flame_page page = {
		.log = self->log,
		.frames = report->query.frames,
		.times = times_of(self),
		.heading = heading,
		.warnings = &report->query.result.warnings,
		.request = self->request,
		.files = self->files,
		.unit = report_total(report)->event.unit,
		.min_percent = self->min_percent,
		.grouping = self->base.grouping == GROUP_BY_PROCESS ? "process" : "thread",
		.draws_groups = draws_groups(self),
		.hides_inlined = report->query.finds_code_in_library,
		.limits = PAGE_LIMITS,
		.workers = self->workers,
	};

	array_for_each (read, &report->query.result.windows)
		array_push(&page.runs,
			   (struct page_run){ .zero = read->times.from,
					      .per = report->per > 0 ? report->per : 1 });
	flame_write_html(&page, report->view.out);
	array_free(&page.runs);
}

static void deinit(struct report *report)
{
	struct flame *self = REPORT_OF(struct flame, report);

	sample_log_destroy(self->log);
	array_free(&self->files);
	stack_report_deinit(report);
}

/*
 * `owners` sees the program's calls that were inlined into library templates, so a page carries
 * them for that question alone. It cannot where they might change what is selected.
 */
static bool can_carry_inlined_owners(const struct settings *settings)
{
	const struct selection *selection = &settings->selection;

	return !settings->naming.keeps_inlined && !selection->focus && !selection->ignore &&
	       !selection->hide && !selection->only && !selection->root && !selection->thread_of &&
	       !selection->folds_recursion && !settings->window.after_first &&
	       !settings->window.until_last && !settings->ranges.marker;
}

static bool names_svg(const char *path)
{
	const char *dot = path ? strrchr(path, '.') : NULL;

	return dot && strcasecmp(dot, ".svg") == 0;
}

struct report *flame_create(struct request *request, struct error *err)
{
	static const struct report_ops picture_ops = { .conclude = stack_report_conclude,
						       .print = print_picture,
						       .deinit = deinit };
	static const struct report_ops page_ops = { .conclude = conclude_page,
						    .print = print_page,
						    .deinit = deinit };
	const struct args *args = &request->args;
	bool is_picture = args_flag(args, "svg") || names_svg(request->output_path);
	struct flame *self =
		stack_report_create(sizeof(*self), is_picture ? &picture_ops : &page_ops);

	if (!is_picture) {
		request->settings.finds_code_in_library =
			can_carry_inlined_owners(&request->settings);
		self->request = request;
		self->log = sample_log_create();
		self->base.report.query.projection = (struct projection){
			.needs_callers = true,
			.enter = enter,
			.begin = begin,
			.add = add,
			.merge = merge,
		};
	}
	return report_if(&self->base.report,
			 stack_grouping_read(args, &self->base.grouping, err) &&
				 args_number(args, "min-percent", true, &self->min_percent, err));
}
