#include "base/str.h"
#include "query/broken_stacks.h"
#include "reports/info/info_findings.h"
#include "reports/wording.h"

enum { CHART_ROWS = 4, BINARIES_NAMED = 10 };

static void write_summary(const struct info *info)
{
	const struct view *view = &info->report.view;
	const struct query_result *result = &info->report.query.result;
	struct time_range times = result->windows.items[0].times;
	AUTO_BUFFER struct buffer line = { 0 };

	if (result->windows.count > 1)
		buffer_printf(&line, "%zu recordings", result->windows.count);
	else
		buffer_printf(&line, "Recording (%s)", info->format);
	buffer_printf(&line, ": %s sample%s", units_count(result->sample_records).text,
		      plural(result->sample_records));
	if (result->windows.count == 1 && !time_range_is_empty(times))
		buffer_printf(&line, " over %s", units_duration(time_range_length(times)).text);
	view_heading(view, "%s", buffer_text(&line));
	array_for_each (fact, &info->facts)
		view_line(view, "%-13s %s", fact->title, fact->value);
}

static void write_events(const struct info *info)
{
	struct table *table = table_create(&info->report.view);

	table_add_column(table, (struct column){ "Samples", "samples", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Total", "weight", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Rate", "rate", COLUMN_TEXT });
	table_add_column(table, (struct column){ "Stacks", "call_graph", COLUMN_TEXT });
	table_add_column(table, (struct column){ "Event", "name", COLUMN_NAME });
	array_for_each (finding, &info->events) {
		const struct profile_event *event = &finding->event;
		AUTO_FREE char *rate =
			event->frequency ? mem_printf("%s Hz", units_count(event->frequency).text) :
			event->period	 ? mem_printf("every %s", units_count(event->period).text) :
					   mem_strdup("");

		if (event->is_derived && !finding->cost.samples)
			continue;
		table_add_row(table, finding->cost.samples ? ROW_PLAIN : ROW_DIM);
		table_count(table, finding->cost.samples);
		table_cost(table, report_shown_cost(&info->report, finding->cost.weight),
			   info->report.query.weighs_by_samples ? "samples" : event->unit);
		table_text(table, rate);
		table_text(table, event->call_graph);
		table_text(table, event->name);
	}
	table_print(table);
	table_destroy(table);
}

/* Folded text has none. */
static void add_id(struct table *table, int32_t id)
{
	if (id == -1)
		table_blank(table);
	else
		table_integer(table, id);
}

static void write_threads(const struct info *info)
{
	const struct report *report = &info->report;
	size_t count = info->stats.threads.count;
	struct table *table = table_create(&report->view);
	uint64_t rest = info->main_samples;

	table_add_column(table, (struct column){ "Share", "percent", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Samples", "samples", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "", "", COLUMN_BAR });
	table_add_column(table, (struct column){ "Pid", "pid", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Tid", "tid", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Thread", "thread", COLUMN_NAME });
	table_add_column(table, (struct column){ "Process", "process", COLUMN_NAME });
	for (size_t i = 0; i < count && i <= report->view.top; i++) {
		const struct thread_stats *thread = &info->stats.threads.items[i];
		bool is_rest = i == report->view.top;
		uint64_t samples = is_rest ? rest : thread->main_samples;

		table_add_row(table, is_rest ? ROW_DIM : ROW_PLAIN);
		table_percent(table, percent_of(samples, info->main_samples));
		table_count(table, samples);
		table_bar(table, percent_of(samples, info->main_samples) / 100);
		if (is_rest) {
			table_blank(table);
			table_blank(table);
			table_rest_name(table, "", count - i);
			break;
		}
		add_id(table, thread->pid.id);
		add_id(table, thread->tid.id);
		table_text(table, frame_table_name(report->query.frames, thread->name));
		table_text(table, frame_table_name(report->query.frames, thread->process));
		rest -= samples;
	}
	table_print(table);
	table_destroy(table);
}

static void write_time_axis(const struct info *info)
{
	enum { TICKS = 4, TICK_WIDTH = ACTIVITY_BUCKETS / TICKS };
	bool is_relative = info->report.query.result.windows.count > 1;

	for (unsigned tick = 0; tick <= TICKS; tick++) {
		uint64_t time = info->activity_start + info->activity_span / TICKS * tick;
		AUTO_FREE char *label = is_relative ? mem_printf("|%u%%", 100 * tick / TICKS) :
						      mem_printf("|%s", units_duration(time).text);
		fprintf(info->report.view.out, "%-*s", tick < TICKS ? TICK_WIDTH : 0, label);
	}
	fputc('\n', info->report.view.out);
}

static void write_activity(const struct info *info)
{
	const struct view *view = &info->report.view;
	const uint64_t *activity = info->stats.activity;
	const char *fence = view->format == FORMAT_MARKDOWN ? "```\n" : "";
	uint64_t peak = 0;

	for (size_t i = 0; i < ACTIVITY_BUCKETS; i++)
		peak = MAX(peak, activity[i]);
	if (!peak || !info->activity_span)
		return;

	bool has_others = info->main_samples < info->samples;
	view_section(view, "Samples%s%s over time (for --from, --to and --tail)",
		     has_others ? " of " : "", has_others ? info->main_event : "");
	fputs(fence, view->out);
	for (unsigned row = CHART_ROWS; row--;) {
		for (size_t i = 0; i < ACTIVITY_BUCKETS; i++) {
			/* Rounded up, so that a single sample shows. */
			uint64_t height =
				(uint64_t)(((__uint128_t)activity[i] * CHART_ROWS * CELL_EIGHTHS +
					    peak - 1) /
					   peak);
			fputs(view_chart_cell(view, saturating_sub(height, row * CELL_EIGHTHS)),
			      view->out);
		}
		if (row == CHART_ROWS - 1)
			fprintf(view->out, " %s", units_count(peak).text);
		fputc('\n', view->out);
	}
	write_time_axis(info);
	fputs(fence, view->out);
}

static void write_unresolved(const struct info *info)
{
	const struct view *view = &info->report.view;

	view_line(view, "%-18s %.2f%% of all frames, and the leaf of %.2f%% of the samples",
		  "Unresolved frames", percent_of(info->unresolved_frames, info->frames),
		  percent_of(info->unresolved_leaves, info->samples));
	for (size_t i = 0; i < info->unresolved.count && i < BINARIES_NAMED; i++) {
		const struct unresolved_finding *finding = &info->unresolved.items[i];
		double share = percent_of(finding->frames, info->frames);

		if (finding->cause)
			view_line(view, "  %6.2f%%  %s: %s", share, finding->cause,
				  finding->remedy);
		else
			view_line(view, "  %6.2f%%  %s has no symbol at these addresses", share,
				  finding->binary);
	}
	if (info->unresolved.count > BINARIES_NAMED)
		view_line(view, "  and %zu more binaries, which `perfsift binaries` lists",
			  info->unresolved.count - BINARIES_NAMED);
}

static void write_stacks(const struct info *info)
{
	const struct view *view = &info->report.view;
	const struct stack_tally *stacks = &info->report.query.result.stacks;
	uint64_t whole = stacks->samples[TRUNCATION_NONE], broken = stack_tally_broken(stacks);
	uint64_t all = stack_tally_all(stacks);

	if (!whole && !broken)
		return;
	view_line(view, "%-18s %s (%.2f%%)", "Whole stacks", units_count(whole).text,
		  percent_of(whole, all));
	view_line(view, "%-18s %s (%.2f%%)", "Broken stacks", units_count(broken).text,
		  percent_of(broken, all));
	for (enum truncation cause = 0; cause < TRUNCATION_COUNT; cause++) {
		if (!truncation_is_broken(cause) || !stacks->samples[cause])
			continue;

		const struct wording *words = wording_of(truncation_warning(cause));
		view_line(view, "  %6.2f%%  %s%s%s", percent_of(stacks->samples[cause], all),
			  words->fact, words->remedy ? ": " : "",
			  words->remedy ? words->remedy : "");
	}
}

static void write_trust(const struct info *info)
{
	const struct view *view = &info->report.view;
	const struct query_result *result = &info->report.query.result;

	view_section(view, "How far to trust it");
	view_line(view, "%-18s %s (%.2f%%)%s", "Lost samples", units_count(result->lost).text,
		  percent_of(result->lost, saturating_add(result->lost, result->sample_records)),
		  result->lost ? ": record with a lower frequency or a larger buffer (-m)" : "");
	write_stacks(info);
	write_unresolved(info);
}

void info_write_tables(const struct info *info)
{
	const struct view *view = &info->report.view;

	/* A CSV file is one table. */
	if (view->format == FORMAT_CSV) {
		write_threads(info);
		return;
	}
	write_summary(info);
	view_section(view, "Events");
	write_events(info);
	write_activity(info);
	if (info->main_event && info->main_samples < info->samples)
		view_section(view, "Threads, by their samples of %s", info->main_event);
	else
		view_section(view, "Threads");
	write_threads(info);
	write_trust(info);
}
