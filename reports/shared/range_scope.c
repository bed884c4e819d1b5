#include "reports/shared/range_scope.h"

#include "base/str.h"
#include "query/ranges/within.h"

static char *describe(const struct query *query)
{
	const struct range_request *request = &query->ranges;
	const struct range_totals *ranges = query->result.ranges;
	uint64_t samples = saturating_add(ranges->inside, ranges->outside);
	struct buffer line = { 0 };

	buffer_printf(&line, "%s of %s sample%s (%.1f%%) inside %s range%s of %s",
		      units_count(ranges->inside).text, units_count(samples).text, plural(samples),
		      percent_of(ranges->inside, samples), units_count(ranges->count).text,
		      plural(ranges->count), request->title);
	if (request->names)
		buffer_printf(&line, ", named %s", pattern_describe(request->names));
	if (request->has_threshold && !query->projection.compares_ranges)
		buffer_printf(&line, ", slower than %s", units_duration(request->slower_than).text);
	if (ranges->left_out)
		buffer_printf(&line, "; %s more outside the %s", units_count(ranges->left_out).text,
			      window_is_requested(&query->window) ? "window" : "recording");
	return buffer_release(&line);
}

void range_scope_print(const struct report *report)
{
	struct range_totals *ranges = report->query.result.ranges;

	if (!ranges || report->view.format == FORMAT_CSV)
		return;

	AUTO_FREE char *line = describe(&report->query);
	view_line(&report->view, "%s", line);
	ranges->is_stated = true;
}

void range_scope_write_json(const struct report *report, struct json *json)
{
	struct range_totals *ranges = report->query.result.ranges;

	if (!ranges)
		return;
	json_begin_object(json, "ranges");
	json_string(json, "from", report->query.ranges.title);
	json_unsigned(json, "count", ranges->count);
	json_unsigned(json, "left_out", ranges->left_out);
	if (report->query.ranges.has_threshold)
		json_unsigned(json, "slower_than", report->query.ranges.slower_than);
	json_unsigned(json, "samples_inside", ranges->inside);
	json_unsigned(json, "samples_outside", ranges->outside);
	json_end_object(json);
	ranges->is_stated = true;
}

void range_scope_warn_if_unstated(struct query *query)
{
	const struct range_totals *ranges = query->result.ranges;

	if (!ranges || ranges->is_stated || !ranges->inside)
		return;

	AUTO_FREE char *line = describe(query);
	warn(&query->result.warnings, WARN_WITHIN, .detail = line);
}
