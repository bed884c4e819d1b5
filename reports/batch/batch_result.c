#include "reports/batch/batch_result.h"

#include "reports/wording.h"

const char *line_status_word(enum line_status status)
{
	static const char *const words[] = {
		[LINE_OK] = "ok",
		[LINE_EMPTY] = "empty",
		[LINE_CHECK_FAILED] = "check failed",
		[LINE_NO_MATCH] = "no match",
		[LINE_ERROR] = "error",
	};

	return words[status];
}

static bool is_empty(const struct query_result *result)
{
	array_for_each (total, &result->totals)
		if (total->cost.samples)
			return false;
	return true;
}

static void take_total(struct line_result *line, const struct report *report,
		       struct interner *texts)
{
	const struct event_total *total = report_total(report);

	line->samples = total->cost.samples;
	/* Such a report has several events in one total, which means nothing. */
	if (report->query.projection.coverage >= COVERS_RECORDED_EVENTS)
		return;
	line->event = interner_keep(texts, total->event.name);
	line->unit = interner_keep(texts, total->event.unit);
	line->total = report_shown_cost(report, total->cost.weight);
	line->has_matched = report->has_matched;
	line->matched = report_shown_cost(report, report->matched.weight);
	line->matched_percent = percent_of(report->matched.weight, total->cost.weight);
}

void line_result_take(struct line_result *line, const struct report *report, struct interner *texts)
{
	const struct query_result *result = &report->query.result;

	line->status = report->status ? LINE_CHECK_FAILED : LINE_OK;
	if (result->totals.count) {
		take_total(line, report, texts);
		if (line->status == LINE_OK && is_empty(result))
			line->status = LINE_EMPTY;
	}
	array_for_each (warning, &result->warnings.list) {
		AUTO_FREE char *message = warning_message(warning);

		array_push(&line->warning_kinds, interner_keep(texts, warning_key(warning)));
		array_push(&line->warnings, interner_keep(texts, message));
	}
}

void line_result_fail(struct line_result *line, const struct error *err, struct interner *texts)
{
	line->status = err->kind == ERROR_NO_MATCH ? LINE_NO_MATCH : LINE_ERROR;
	line->error = interner_keep(texts, err->text);
}

void batch_part_deinit(struct batch_part *part)
{
	array_for_each (input, &part->inputs) {
		array_free(&input->events);
		array_free(&input->facts);
		array_free(&input->build_ids);
		warnings_deinit(&input->warnings);
	}
	array_for_each (line, &part->lines) {
		array_free(&line->warning_kinds);
		array_free(&line->warnings);
	}
	array_free(&part->inputs);
	array_free(&part->lines);
	interner_deinit(&part->texts);
}
