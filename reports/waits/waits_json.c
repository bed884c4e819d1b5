#include "reports/waits/wait_rows.h"

/* A row can have as many callers as the program has stacks. */
enum { CALLERS_LISTED = 20 };

static void write_name(const struct report *report, struct json *json, const char *key,
		       uint32_t frame)
{
	json_string(json, key,
		    frame == FRAME_NONE ? NULL : frame_table_name(report->query.frames, frame));
}

static void write_path(const struct report *report, struct json *json, struct row_key path)
{
	json_begin_array(json, "path");
	for (size_t i = 0; i < path.length; i++)
		write_name(report, json, NULL, path.ids[i]);
	json_end_array(json);
	if (!frame_table_naming(report->query.frames)->keeps_lines)
		return;

	json_begin_array(json, "lines");
	for (size_t i = 0; i < path.length; i++) {
		const struct frame_key *key =
			&frame_table_get(report->query.frames, path.ids[i])->key;
		AUTO_FREE char *site = key->file ? mem_printf("%s:%u", key->file, key->line) : NULL;

		json_string(json, NULL, site);
	}
	json_end_array(json);
}

static void write_states(struct json *json, const struct wait_sums *sums)
{
	json_begin_object(json, "states");
	for (size_t state = 0; state < WAIT_STATE_COUNT; state++)
		json_unsigned(json, state_names[state], sums->states[state]);
	json_end_object(json);
}

static void write_sums(const struct waits_findings *findings, struct json *json,
		       const struct wait_sums *sums)
{
	uint64_t offset;

	report_json_cost_fields(&findings->report, json, sums->cost);
	if (sums->longest)
		json_unsigned(json, "longest", sums->longest);
	else
		json_null(json, "longest");
	if (wait_sums_longest_offset(findings, sums, &offset))
		json_unsigned(json, "longest_start", sums->longest_start);
	json_unsigned(json, "unfinished", sums->unfinished);
	write_states(json, sums);
}

static void write_details(const struct report *report, struct json *json,
			  const struct wait_row *row)
{
	json_begin_array(json, "wakers");
	array_for_each (waker, &row->wakers) {
		json_begin_object(json, NULL);
		write_name(report, json, "thread", waker->label);
		write_path(report, json, waker->path);
		report_json_cost_fields(report, json, waker->sums.cost);
		json_end_object(json);
	}
	json_end_array(json);

	json_begin_array(json, "callers");
	for (size_t i = 0; i < row->callers.count && i < CALLERS_LISTED; i++) {
		json_begin_object(json, NULL);
		write_path(report, json, row->callers.items[i].path);
		report_json_cost_fields(report, json, row->callers.items[i].sums.cost);
		json_end_object(json);
	}
	json_end_array(json);

	json_begin_array(json, "threads");
	array_for_each (thread, &row->threads) {
		json_begin_object(json, NULL);
		write_name(report, json, "name", thread->label);
		json_unsigned(json, "count", thread->threads);
		report_json_cost_fields(report, json, thread->sums.cost);
		json_end_object(json);
	}
	json_end_array(json);
}

void waits_print_json(const struct waits_findings *findings)
{
	const struct report *report = &findings->report;
	struct json json = report_begin_json(report);

	write_states(&json, &findings->all);
	json_begin_array(&json, "rows");
	array_for_each (row, &findings->rows) {
		json_begin_object(&json, NULL);
		write_path(report, &json, row->all.path);
		write_name(report, &json, "call", row->all.label);
		write_sums(findings, &json, &row->all.sums);
		json_unsigned(&json, "holding_up", row->all.holding_up);
		if (row->is_idle)
			json_bool(&json, "idle", true);
		write_details(report, &json, row);
		json_end_object(&json);
	}
	json_end_array(&json);
	if (findings->rest_rows) {
		json_begin_object(&json, "rest");
		write_sums(findings, &json, &findings->rest);
		json_end_object(&json);
	}
	report_end_json(report, &json);
}
