#include "base/str.h"
#include "reports/outliers/outliers_findings.h"
#include "symbolize/names/names.h"

static void finish_table(const struct view *view, struct table *table, size_t rows)
{
	view_blank_line(view);
	table_print(table);
	table_destroy(table);
	if (rows > view->top)
		view_line(view, "and %zu more; --top 0 shows all", rows - view->top);
}

static void add_cost(const struct report *report, struct table *table, uint64_t weight)
{
	table_cost(table, report_shown_cost(report, weight), report_total(report)->event.unit);
}

static void append_name(const struct report *report, const char *name, struct buffer *text)
{
	AUTO_FREE char *brief = name_qualify(name);
	buffer_puts(text,
		    report->view.format == FORMAT_TEXT && !report->keeps_parameters ? brief : name);
}

static void add_stats(const struct outliers *self, struct table *table,
		      const struct member_class *class)
{
	struct class_stats stats = outliers_class_stats(self, class);
	AUTO_BUFFER struct buffer hottest = { 0 };

	table_count(table, stats.total.samples);
	add_cost(&self->report, table, stats.least);
	add_cost(&self->report, table, stats.median);
	add_cost(&self->report, table, stats.most);
	if (stats.hottest) {
		append_name(&self->report, stats.hottest, &hottest);
		buffer_printf(&hottest, " (%.0f%%)", 100 * stats.hottest_fraction);
	}
	table_text(table, buffer_text(&hottest));
}

static void print_classes(const struct outliers *self)
{
	enum { WITHOUT_STATS = 2 };
	static const struct column columns[] = {
		{ "Class", "class", COLUMN_NUMBER },	 { "Size", "size", COLUMN_NUMBER },
		{ "Samples", "samples", COLUMN_NUMBER }, { "Least", "min", COLUMN_NUMBER },
		{ "Median", "median", COLUMN_NUMBER },	 { "Most", "max", COLUMN_NUMBER },
		{ "Hottest", "hottest", COLUMN_NAME },
	};
	const struct view *view = &self->report.view;
	bool shows_stats = self->question.shows_stats;
	struct table *table = table_create(view);

	table_add_columns(table, columns, shows_stats ? COUNT_OF(columns) : WITHOUT_STATS);
	table_add_column(table, (struct column){ "Members", "members", COLUMN_NAME });
	for (size_t i = 0; i < MIN(self->classes.count, view->top); i++) {
		const struct member_class *class = &self->classes.items[i];
		AUTO_BUFFER struct buffer members = { 0 };

		table_add_row(table, ROW_PLAIN);
		table_count(table, i);
		table_count(table, class->members.count);
		if (shows_stats)
			add_stats(self, table, class);
		outliers_append_members(self, class, &members);
		table_text(table, buffer_text(&members));
	}
	finish_table(view, table, self->classes.count);
}

/* People get the path from the last frame that is common to both. */
static void add_parting(const struct outliers *self, struct table *table,
			const struct parting *parting)
{
	size_t first =
		self->report.view.format == FORMAT_CSV ? 0 : saturating_sub(parting->common, 1);
	AUTO_BUFFER struct buffer text = { 0 };
	string_list path = { 0 };

	if (parting->node == PREFIX_EMPTY)
		return;
	fleet_path(&self->fleet, parting->node, &path);
	for (size_t i = first; i < path.count; i++) {
		buffer_puts(&text, i > first ? " > " : "");
		append_name(&self->report, path.items[i], &text);
	}
	table_percent(table, 100 * parting->fraction);
	table_percent(table, 100 * parting->other_fraction);
	table_text(table, buffer_text(&text));
	array_free(&path);
}

static struct number_text reason_in_words(const struct outliers *self,
					  const struct outlier *outlier)
{
	const struct member *member = outlier->member;
	struct number_text words = { "more in" };

	if (outlier->difference == DIFFERS_BY_NO_SAMPLES)
		return member->culled.samples ? (struct number_text){ "all culled" } :
						(struct number_text){ "no samples" };
	if (outlier->difference != DIFFERS_IN_STACKS)
		snprintf(words.text, sizeof(words.text), "%.3g times the cost",
			 member->shape.weight / self->classes.items[0].pool.weight);
	return words;
}

static void add_outlier(const struct outliers *self, struct table *table,
			const struct outlier *outlier)
{
	const struct member *member = outlier->member;
	bool is_csv = self->report.view.format == FORMAT_CSV;
	bool adds_name = member->name && member->id.id >= 0 && !is_csv;
	AUTO_FREE char *label = adds_name ? mem_printf("%s (%s)", member->label, member->name) :
					    mem_strdup(member->label);

	table_add_row(table, ROW_PLAIN);
	table_text(table, label);
	table_count(table, outlier->class);
	add_cost(&self->report, table, member->cost.weight);
	table_text(table, is_csv ? outlier_reason(outlier) : reason_in_words(self, outlier).text);
	add_parting(self, table, outlier_main_parting(outlier));
	if (is_csv || outlier->difference != DIFFERS_IN_STACKS ||
	    outlier->less.node == PREFIX_EMPTY)
		return;

	table_add_row(table, ROW_DIM);
	table_blank(table);
	table_blank(table);
	table_blank(table);
	table_text(table, "less in");
	add_parting(self, table, &outlier->less);
}

static void print_outliers(const struct outliers *self)
{
	const struct view *view = &self->report.view;
	const struct column columns[] = {
		{ "Outlier", "member", COLUMN_TEXT },
		{ "Class", "class", COLUMN_NUMBER },
		{ report_cost_title(report_total(&self->report)->event.unit), "weight",
		  COLUMN_NUMBER },
		{ "Has", "reason", COLUMN_TEXT },
		{ "Its share", "percent", COLUMN_NUMBER },
		{ "Class 0's", "others_percent", COLUMN_NUMBER },
		{ "Call path", "path", COLUMN_NAME },
	};
	struct table *table = table_create(view);

	table_add_columns(table, columns, COUNT_OF(columns));
	for (size_t i = 0; i < MIN(self->list.count, view->top); i++)
		add_outlier(self, table, &self->list.items[i]);
	finish_table(view, table, self->list.count);
}

void outliers_write_tables(const struct outliers *self)
{
	const struct report *report = &self->report;
	const struct view *view = &report->view;
	const struct fleet *fleet = &self->fleet;
	bool is_csv = view->format == FORMAT_CSV;

	report_print_heading(report, "%zu outlier%s among %zu member%s", self->list.count,
			     plural(self->list.count), fleet->members.count,
			     plural(fleet->members.count));
	if (fleet->cull)
		view_line(view, "Culled %s: %s, %.1f%% of that", pattern_describe(fleet->cull),
			  report_describe_cost(report, fleet->culled).text,
			  percent_of(fleet->culled.weight, report_total(report)->cost.weight));
	array_for_each (unreadable, &self->unreadable)
		view_line(view, "Left out %s", unreadable->error);

	/* CSV has room for one table. */
	if (!is_csv || self->question.shows_stats)
		print_classes(self);
	if (is_csv ? !self->question.shows_stats : self->list.count > 0)
		print_outliers(self);
}
