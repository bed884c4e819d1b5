#include "cli/run.h"

#include "cli/console.h"
#include "cli/outputs.h"
#include "cli/signals.h"

enum exit_code exit_code_of(const struct report *report)
{
	static const enum exit_code codes[] = {
		[REPORT_OK] = EXIT_DONE,
		[REPORT_CHECK_FAILED] = EXIT_NO,
		[REPORT_INCONCLUSIVE] = EXIT_CANNOT_TELL,
	};

	return codes[report->status];
}

/* Sets the context, which the report needs until it is destroyed. */
static bool read_recordings(const struct invocation *invocation, struct report *report,
			    struct context *context, FILE *out, struct error *err)
{
	const struct request *request = &invocation->request;
	const struct naming *naming = &request->settings.naming;

	*context = request_context(request);
	context_init(context, &naming, 1);
	report_connect(report, request, context, invocation_view(invocation, out));

	/* A bar would get between the lines of a report that prints as it reads. */
	bool shares_terminal =
		report->shows_own_progress ||
		(projection_needs_time_order(&report->query.projection) && report->view.width);
	struct progress_bar *bar = progress_bar_start(!invocation->is_quiet && !shares_terminal);
	context->progress = progress_bar_counter(bar);

	bool ok = report_read(report, context, &request->recordings, err);
	progress_bar_stop(bar);
	return ok;
}

static bool answer(const struct invocation *invocation, struct report *report,
		   struct outputs *outputs, struct error *err)
{
	const struct warnings *warnings = &report->query.result.warnings;
	bool ok = report_conclude(report, err);
	size_t warned = 0;

	if (ok && report->warns_first && !invocation->is_quiet) {
		console_warn(warnings);
		warned = warnings->list.count;
	}
	if (ok) {
		signals_set_pipe_exit_code(exit_code_of(report));
		ok = outputs_write(outputs, report, err);
	}
	/* They often explain why nothing matched. Any other error stands alone. */
	if (!invocation->is_quiet && (ok || err->kind == ERROR_NO_MATCH))
		console_warn_from(warnings, warned);
	return ok;
}

enum exit_code run_created_report(struct invocation *invocation, struct report *report)
{
	struct error err;
	struct outputs outputs = { 0 };
	struct context context = { 0 };
	bool ok = outputs_open(&outputs, invocation, report->ops->files, &err) &&
		  read_recordings(invocation, report, &context,
				  outputs.report.file ? outputs.report.file : stdout, &err) &&
		  answer(invocation, report, &outputs, &err);
	enum exit_code code = ok ? exit_code_of(report) : command_fail(&err);

	outputs_abandon(&outputs);
	report_destroy(report);
	context_deinit(&context);
	return code;
}

enum exit_code run_report(struct invocation *invocation)
{
	struct error err;
	struct report *report = invocation_create_report(invocation, &err);

	return report ? run_created_report(invocation, report) : command_fail(&err);
}

bool run_report_unprinted(struct invocation *invocation, uint64_t *samples, struct error *err)
{
	struct context context = { 0 };
	struct report *report = invocation_create_report(invocation, err);
	bool ok = report && read_recordings(invocation, report, &context, stdout, err) &&
		  report_conclude(report, err);

	if (ok && !invocation->is_quiet)
		console_warn(&report->query.result.warnings);
	*samples = ok ? report->query.result.sample_records : 0;
	report_destroy(report);
	context_deinit(&context);
	return ok;
}
