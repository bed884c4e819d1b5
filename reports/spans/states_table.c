#include "reports/spans/states_table.h"

#include <inttypes.h>

static const struct state_column {
	size_t state;
	const char *title;
	const char *doing;
} columns[] = {
	{ STATE_RUNNING, "Running", "running" },
	{ WAIT_RUNNABLE, "Runnable", "waiting for a CPU" },
	{ WAIT_SLEEPING, "Sleeping", "sleeping" },
	{ WAIT_UNINTERRUPTIBLE, "Uninterr.", "in uninterruptible sleep, as for a disk" },
	{ WAIT_UNKNOWN, "Unknown", "off the CPU" },
};

static bool is_shown(const struct spans_findings *findings, size_t state)
{
	if (!findings->has_waits)
		return state == STATE_RUNNING || state == WAIT_UNKNOWN;

	bool has_time = findings->report.view.format == FORMAT_CSV ||
			(state != WAIT_UNKNOWN && state != WAIT_UNINTERRUPTIBLE);
	for (enum pace pace = 0; pace < PACE_COUNT; pace++)
		has_time |= findings->states[pace].times.in[state] > 0;
	return has_time;
}

void states_add_columns(const struct spans_findings *findings, struct table *table)
{
	for (size_t i = 0; i < COUNT_OF(columns); i++) {
		size_t state = columns[i].state;
		bool is_the_rest = !findings->has_waits && state == WAIT_UNKNOWN;

		if (is_shown(findings, state))
			table_add_column(table,
					 (struct column){ .title = is_the_rest ? "Not running" :
										 columns[i].title,
							  .key = state_names[state],
							  .kind = COLUMN_NUMBER });
	}
}

void states_add_cells(const struct spans_findings *findings, struct table *table,
		      const struct span *span)
{
	for (size_t i = 0; i < COUNT_OF(columns); i++) {
		if (!is_shown(findings, columns[i].state))
			continue;
		if (span->has_states)
			table_cost(table, (double)span->states.in[columns[i].state], "ns");
		else
			table_blank(table);
	}
}

/* `base` is NULL, or what to take away. */
static void add_row(const struct spans_findings *findings, struct table *table, const char *title,
		    const struct state_sum *sum, const struct state_sum *base)
{
	void (*add_time)(struct table *, double, const char *) =
		base ? table_cost_change : table_cost;
	double times[STATE_COUNT];
	double duration = 0;

	if (!sum->count)
		return;
	for (size_t state = 0; state < STATE_COUNT; state++) {
		times[state] = state_mean(sum, state) - (base ? state_mean(base, state) : 0);
		duration += times[state];
	}
	table_add_row(table, ROW_PLAIN);
	add_time(table, duration, "ns");
	for (size_t i = 0; i < COUNT_OF(columns); i++)
		if (is_shown(findings, columns[i].state))
			add_time(table, times[columns[i].state], "ns");
	table_text(table, title);
}

static void print_verdict(const struct spans_findings *findings)
{
	const struct state_column *most = columns;
	double longer = 0;

	for (size_t i = 0; i < COUNT_OF(columns); i++) {
		longer += state_extra(findings, columns[i].state);
		if (state_extra(findings, columns[i].state) > state_extra(findings, most->state))
			most = &columns[i];
	}
	if (longer > 0)
		view_line(&findings->report.view, "It spends %.0f%% of the extra time %s",
			  MIN(100, 100 * state_extra(findings, most->state) / longer), most->doing);
}

void states_print_table(const struct spans_findings *findings)
{
	const struct view *view = &findings->report.view;
	const struct state_sum *slow = &findings->states[PACE_SLOW];
	const struct state_sum *usual = &findings->states[PACE_USUAL];
	bool compares = findings->report.query.ranges.has_threshold;

	if (compares ? !slow->count && !usual->count : !findings->states[PACE_UNCOMPARED].count)
		return;
	view_section(view, "The thread that ends a range, on average");
	if (findings->found_thread && findings->report.query.result.windows.count == 1)
		view_line(view, "Taken to be thread %" PRId32 " where the file has no tid",
			  owner_id(findings->found_thread));
	if (slow->count && usual->count)
		print_verdict(findings);

	struct table *table = table_create(view);
	table_add_column(
		table,
		(struct column){ .title = "Duration", .key = "duration", .kind = COLUMN_NUMBER });
	states_add_columns(findings, table);
	table_add_column(
		table, (struct column){ .title = "Ranges", .key = "ranges", .kind = COLUMN_TEXT });
	if (!compares)
		add_row(findings, table, "All", &findings->states[PACE_UNCOMPARED], NULL);
	add_row(findings, table, "Slow", slow, NULL);
	add_row(findings, table, "Others", usual, NULL);
	if (usual->count)
		add_row(findings, table, "Extra", slow, usual);
	table_print(table);
	table_destroy(table);
}
