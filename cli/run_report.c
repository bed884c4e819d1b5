#include "cli/run_report.h"

#include "cli/console.h"
#include "cli/output.h"
#include "cli/signals.h"

void report_connect(struct report *report, const struct invocation *invocation,
		    struct frame_table *frames, FILE *out)
{
	const struct settings *settings = &invocation->settings;

	settings_apply(settings, frames, &report->query);
	report->command = invocation->command->name;
	report->view = settings_view(settings, out);
	report->per = settings->per;
	report->keeps_parameters = settings->names_were_chosen;
}

bool report_read(struct report *report, const struct invocation *invocation, struct error *err)
{
	struct query *query = &report->query;
	const string_list *paths = &invocation->recordings;
	/* A bar would get between the lines of a report that prints as it reads. */
	bool shares_terminal =
		query->projection && query->projection->needs_time_order && report->view.width;
	struct progress_bar *bar =
		progress_bar_start(!invocation->settings.is_quiet && !shares_terminal);
	struct engine_options options =
		settings_engine(&invocation->settings, progress_bar_counter(bar));
	bool ok = report->ops->read ?
			  report->ops->read(report, &options, paths, err) :
			  engine_run(&options, paths->items, paths->count, &query, 1, err);

	progress_bar_stop(bar);
	return ok;
}

static bool answer(const struct invocation *invocation, struct report *report,
		   struct output *output, struct error *err)
{
	if (!report_read(report, invocation, err))
		return false;

	const struct warnings *warnings = &report->query.result.warnings;
	bool ok = report_conclude(report, err);
	size_t warned = 0;

	if (ok && report->warns_first && !invocation->settings.is_quiet) {
		console_warn(warnings);
		warned = warnings->list.count;
	}
	if (ok) {
		signals_set_pipe_exit_code(report->check_failed ? EXIT_NO : EXIT_DONE);
		report_print(report);
		ok = output_commit(output, err);
	}
	/* They often explain why nothing matched. Any other error stands alone. */
	if (!invocation->settings.is_quiet && (ok || err->kind == ERROR_NO_MATCH))
		console_warn_from(warnings, warned);
	return ok;
}

enum exit_code run_report(struct invocation *invocation, report_creator *create)
{
	struct error err;
	struct output output = { 0 };
	struct report *report = create(invocation, &err);
	struct frame_table *frames = frame_table_create(&invocation->settings.naming);
	const char *path = invocation->settings.output_path;
	bool ok = report && invocation_check_output(invocation, path, &err) &&
		  output_open(&output, path, &err);

	if (ok) {
		report_connect(report, invocation, frames, output.file);
		ok = answer(invocation, report, &output, &err);
	}
	bool said_no = ok && report->check_failed;

	output_abandon(&output);
	report_destroy(report);
	frame_table_destroy(frames);
	if (!ok)
		return command_fail(&err);
	return said_no ? EXIT_NO : EXIT_DONE;
}
