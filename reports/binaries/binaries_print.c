#include "reports/binaries/binaries_print.h"

#include "base/str.h"

static const char *const outcome_keys[] = {
	[ATTEMPT_USED] = "used",
	[ATTEMPT_OUTRANKED] = "outranked",
	[ATTEMPT_ABSENT] = "absent",
	[ATTEMPT_OTHER_BUILD] = "other-build",
	[ATTEMPT_UNREADABLE] = "unreadable",
	[ATTEMPT_REFUSED] = "refused",
};

static size_t shown_rows(const struct binaries *self)
{
	return MIN(self->list.rows.count, self->report.view.top);
}

/* The self cost of the rows that are not shown. */
static struct cost cost_of_rest(const struct binaries *self)
{
	struct cost rest = { 0 };

	for (size_t i = shown_rows(self); i < self->list.rows.count; i++)
		cost_add(&rest, self->list.rows.items[i].cost.self);
	return rest;
}

static const char *verdict_of(bool holds)
{
	return holds ? "pass" : "fail";
}

static void write_binary(const struct report *report, struct json *json,
			 const struct listed_binary *binary)
{
	json_begin_object(json, NULL);
	json_string(json, "path", binary->path);
	json_string(json, "build_id", binary->build_id);
	json_string(json, "file_build_id", binary->file_build_id);
	json_string(json, "soname", binary->soname);
	json_bool(json, "duplicate_soname", binary->shares_soname);
	report_json_cost(report, json, "self", binary->cost.self);
	report_json_cost(report, json, "total", binary->cost.total);
	json_unsigned(json, "unnamed_samples", binary->cost.unnamed_samples);
	json_string(json, "symbols", binary->symbols_from);
	json_string(json, "unwind", binary->unwind_from);
	json_string(json, "dwarf", binary->dwarf_from);
	json_string(json, "problem", binary->problem);
	json_begin_array(json, "tried");
	array_for_each (place, &binary->tried) {
		json_begin_object(json, NULL);
		json_string(json, "path", place->path);
		json_string(json, "outcome", outcome_keys[place->outcome]);
		json_string(json, "reason", place->reason);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

static void write_expectations(const struct binaries *self, struct json *json)
{
	json_string(json, "verdict", verdict_of(self->report.status == REPORT_OK));
	json_begin_array(json, "expectations");
	array_for_each (expectation, &self->expectations) {
		json_begin_object(json, NULL);
		json_string(json, "name", expectation->name);
		json_string(json, "expected", expectation->wanted);
		json_string(json, "verdict", verdict_of(expectation->holds));
		json_string(json, "finding", expectation->finding);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_json(const struct binaries *self)
{
	const struct report *report = &self->report;
	struct json json = report_begin_json(report);

	json_begin_array(&json, "rows");
	for (size_t i = 0; i < shown_rows(self); i++)
		write_binary(report, &json, &self->list.rows.items[i]);
	json_end_array(&json);
	if (shown_rows(self) < self->list.rows.count)
		report_json_cost(report, &json, "rest", cost_of_rest(self));
	if (self->expectations.count)
		write_expectations(self, &json);
	report_end_json(report, &json);
}

static void add_share(const struct report *report, struct table *table, struct cost cost)
{
	table_percent(table, percent_of(cost.weight, report_total(report)->cost.weight));
}

static void add_texts(struct table *table, const char *const *texts, size_t count)
{
	for (size_t i = 0; i < count; i++)
		table_text(table, texts[i] ? texts[i] : "");
}

static void add_overview_row(const struct report *report, struct table *table,
			     const struct listed_binary *binary)
{
	const char *texts[] = { binary->path,	      binary->build_id,	   binary->soname,
				binary->symbols_from, binary->unwind_from, binary->dwarf_from,
				binary->problem };

	table_add_row(table, binary->problem || binary->shares_soname ? ROW_BAD : ROW_PLAIN);
	add_share(report, table, binary->cost.self);
	table_count(table, binary->cost.self.samples);
	add_share(report, table, binary->cost.total);
	table_count(table, binary->cost.unnamed_samples);
	add_texts(table, texts, report->view.format == FORMAT_CSV ? COUNT_OF(texts) : 1);
}

/* CSV has no room for a second table, so there it has the details as well. */
static void print_overview(const struct binaries *self)
{
	enum { COLUMNS_FOR_PEOPLE = 5 };
	static const struct column columns[] = {
		{ "Self", "self_percent", COLUMN_NUMBER },
		{ "Samples", "self_samples", COLUMN_NUMBER },
		{ "Total", "total_percent", COLUMN_NUMBER },
		{ "Unnamed", "unnamed_samples", COLUMN_NUMBER },
		{ "Recorded path", "path", COLUMN_NAME },
		{ "", "build_id", COLUMN_TEXT },
		{ "", "soname", COLUMN_TEXT },
		{ "", "symbols", COLUMN_TEXT },
		{ "", "unwind", COLUMN_TEXT },
		{ "", "dwarf", COLUMN_TEXT },
		{ "", "problem", COLUMN_TEXT },
	};
	const struct report *report = &self->report;
	struct table *table = table_create(&report->view);
	size_t count = report->view.format == FORMAT_CSV ? COUNT_OF(columns) : COLUMNS_FOR_PEOPLE;

	table_add_columns(table, columns, count);
	for (size_t i = 0; i < shown_rows(self); i++)
		add_overview_row(report, table, &self->list.rows.items[i]);
	if (shown_rows(self) < self->list.rows.count) {
		table_add_row(table, ROW_DIM);
		add_share(report, table, cost_of_rest(self));
		table_count(table, cost_of_rest(self).samples);
		table_blank(table);
		table_blank(table);
		table_rest_name(table, "", self->list.rows.count - shown_rows(self));
	}
	table_print(table);
	table_destroy(table);
}

static void print_fact(const struct view *view, const char *title, const char *value)
{
	if (value && view->format == FORMAT_TEXT)
		view_line(view, "  %-9s %s", title, value);
	else if (value)
		view_line(view, "%s: %s", title, value);
}

static void print_identity(const struct view *view, const struct listed_binary *binary)
{
	AUTO_FREE char *unrecorded =
		binary->file_build_id ?
			mem_printf("not recorded; the file used has %s", binary->file_build_id) :
			mem_strdup("not recorded");

	print_fact(view, "Build id", binary->build_id ? binary->build_id : unrecorded);
	print_fact(view, "SONAME", binary->soname);
	if (binary->shares_soname)
		print_fact(view, "Duplicate", "this library also ran from another path or build");
}

/* Places that hold nothing are listed only when no file was found at all. */
static void print_search(const struct view *view, const struct listed_binary *binary)
{
	size_t unlisted = 0;

	if (binary->problem) {
		print_fact(view, "Problem", binary->problem);
		print_fact(view, "Remedy", binary->remedy);
	}
	array_for_each (place, &binary->tried) {
		if (place->outcome == ATTEMPT_ABSENT && binary->symbols_from) {
			unlisted++;
		} else if (place->outcome != ATTEMPT_USED) {
			AUTO_FREE char *line = mem_printf("%s: %s", place->path, place->reason);
			print_fact(view, "Tried", line);
		}
	}
	if (unlisted && binary->problem) {
		AUTO_FREE char *rest = mem_printf("%zu empty place%s, which --format json lists",
						  unlisted, plural(unlisted));
		print_fact(view, "Tried", rest);
	}
}

static void print_details(const struct view *view, const struct listed_binary *binary)
{
	view_section(view, "%s", binary->path);
	print_identity(view, binary);
	if (!binary->was_searched_for)
		return;
	print_fact(view, "Symbols", binary->symbols_from ? binary->symbols_from : "none");
	print_fact(view, "Unwinding", binary->unwind_from);
	print_fact(view, "DWARF", binary->dwarf_from);
	print_search(view, binary);
}

void binaries_print(const struct binaries *self)
{
	const struct view *view = &self->report.view;

	if (view->format == FORMAT_JSON) {
		write_json(self);
		return;
	}
	report_print_heading(&self->report, "Binaries that ran");
	view_blank_line(view);
	print_overview(self);
	for (size_t i = 0; i < shown_rows(self); i++)
		print_details(view, &self->list.rows.items[i]);
	if (self->expectations.count) {
		view_section(view, "Expectations");
	}
	array_for_each (expectation, &self->expectations)
		view_line(view, "%s  %s=%s: %s", expectation->holds ? "PASS" : "FAIL",
			  expectation->name, expectation->wanted, expectation->finding);
}
