#include "reports/outliers/outliers_findings.h"

static void write_stats(const struct outliers *self, struct json *json,
			const struct member_class *class)
{
	struct class_stats stats = outliers_class_stats(self, class);

	json_begin_object(json, "stats");
	report_json_cost_fields(&self->report, json, stats.total);
	json_unsigned(json, "min", stats.least);
	json_unsigned(json, "median", stats.median);
	json_unsigned(json, "max", stats.most);
	json_string(json, "hottest", stats.hottest);
	json_double(json, "hottest_percent", 100 * stats.hottest_fraction);
	json_end_object(json);
}

static void write_class(const struct outliers *self, struct json *json,
			const struct member_class *class)
{
	AUTO_BUFFER struct buffer ranges = { 0 };

	json_begin_object(json, NULL);
	json_begin_array(json, "members");
	array_for_each (index, &class->members)
		json_string(json, NULL, self->fleet.members.items[*index].label);
	json_end_array(json);
	outliers_append_members(self, class, &ranges);
	json_string(json, "ranges", buffer_text(&ranges));
	if (self->question.shows_stats)
		write_stats(self, json, class);
	json_end_object(json);
}

static void write_parting(const struct outliers *self, struct json *json,
			  const struct parting *parting)
{
	string_list path = { 0 };

	fleet_path(&self->fleet, parting->node, &path);
	json_begin_array(json, "path");
	array_for_each (name, &path)
		json_string(json, NULL, *name);
	json_end_array(json);
	json_string(json, "parts_at",
		    parting->common < path.count ? path.items[parting->common] : NULL);
	json_double(json, "percent", 100 * parting->fraction);
	json_double(json, "others_percent", 100 * parting->other_fraction);
	array_free(&path);
}

static void write_outlier(const struct outliers *self, struct json *json,
			  const struct outlier *outlier)
{
	const struct member *member = outlier->member;

	json_begin_object(json, NULL);
	json_string(json, "member", member->label);
	if (member->name)
		json_string(json, "name", member->name);
	json_unsigned(json, "class", outlier->class);
	json_string(json, "reason", outlier_reason(outlier));
	report_json_cost_fields(&self->report, json, member->cost);
	json_double(json, "others_weight", self->classes.items[0].pool.weight);
	if (self->fleet.cull)
		report_json_cost(&self->report, json, "culled", member->culled);
	write_parting(self, json, outlier_main_parting(outlier));
	if (outlier_main_parting(outlier) != &outlier->less && outlier->less.node != PREFIX_EMPTY) {
		json_begin_object(json, "less");
		write_parting(self, json, &outlier->less);
		json_end_object(json);
	}
	json_end_object(json);
}

void outliers_write_json(const struct outliers *self)
{
	struct json json = report_begin_json(&self->report);

	if (self->fleet.cull)
		report_json_cost(&self->report, &json, "culled", self->fleet.culled);
	json_begin_array(&json, "classes");
	array_for_each (class, &self->classes)
		write_class(self, &json, class);
	json_end_array(&json);

	json_begin_array(&json, "outliers");
	for (size_t i = 0; i < MIN(self->list.count, self->report.view.top); i++)
		write_outlier(self, &json, &self->list.items[i]);
	json_end_array(&json);

	json_begin_array(&json, "unreadable");
	array_for_each (unreadable, &self->unreadable) {
		json_begin_object(&json, NULL);
		json_string(&json, "member", unreadable->label);
		json_string(&json, "error", unreadable->error);
		json_end_object(&json);
	}
	json_end_array(&json);
	report_end_json(&self->report, &json);
}
