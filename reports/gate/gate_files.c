#include "reports/gate/gate_files.h"

#include "reports/gate/gate_print.h"

#include <math.h>

#include "base/str.h"
#include "reports/comparison/present.h"
#include "reports/format/capture.h"
#include "reports/format/xml.h"
#include "reports/wording.h"

static const char *const KEYS[SIDE_COUNT] = { "base", "head" };
static const double NS_PER_MS = 1e6;

static void write_check(struct json *json, const struct judged_rule *judged,
			const struct check *check)
{
	AUTO_FREE char *sentence = gate_describe_check(judged, check);

	json_begin_object(json, NULL);
	json_string(json, "check", check_key(check));
	json_string(json, "verdict", gate_verdict_name(check->verdict));
	json_double(json, "limit", check->limit);
	json_double(json, "value", check->value);
	present_json_interval(json, "interval", check->interval);
	json_double(json, "p", check->p);
	if (check->runs_needed)
		json_unsigned(json, "runs_needed", check->runs_needed);
	json_string(json, "message", sentence);
	json_end_object(json);
}

static void write_side_of_rule(struct json *json, const struct judged_rule *judged,
			       enum side_name name)
{
	const struct contrast *costs = &judged->cost;

	json_begin_object(json, KEYS[name]);
	json_double(json, "cost", name == SIDE_BASE ? costs->base.mean : costs->head.mean);
	json_double(json, "share", judged->shares[name]);
	json_unsigned(json, "samples", judged->samples[name]);
	if (name == SIDE_HEAD)
		json_double(json, "effective_samples", judged->effective_samples);
	json_end_object(json);
}

static void write_blame(const struct gate *gate, struct json *json, const char *key,
			const struct blame *blame)
{
	json_begin_array(json, key);
	array_for_each (row, &blame->rows) {
		json_begin_object(json, NULL);
		present_json_path(gate->comparison, json, "path", row->row);
		if (comparison_can_subtract(gate->comparison))
			present_json_change(gate->comparison, json, row, KEYS);
		else
			json_double(json, KEYS[SIDE_HEAD], row->contrast.head.mean);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_rule(const struct gate *gate, struct json *json, const struct judged_rule *judged)
{
	bool has_base = comparison_can_subtract(gate->comparison);

	json_begin_object(json, NULL);
	json_string(json, "name", judged->rule->name);
	json_string(json, "verdict", gate_verdict_name(judged->verdict));
	if (has_base)
		write_side_of_rule(json, judged, SIDE_BASE);
	write_side_of_rule(json, judged, SIDE_HEAD);
	json_begin_array(json, "checks");
	array_for_each (check, &judged->checks)
		write_check(json, judged, check);
	json_end_array(json);
	write_blame(gate, json, "callees", &judged->callees);
	write_blame(gate, json, "blame", &judged->functions);
	json_end_object(json);
}

void gate_write_json(const struct gate *gate, FILE *out)
{
	struct json json = present_begin_json(gate->comparison, out, "gate", KEYS);

	json_string(&json, "verdict", gate_verdict_name(gate->verdict));
	json_begin_object(&json, "runs");
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++)
		json_unsigned(&json, KEYS[name], gate->comparison->sides[name].runs.count);
	json_end_object(&json);
	if (gate->stopped_by)
		json_string(&json, "stopped_by", gate->stopped_by);
	json_begin_array(&json, "rules");
	array_for_each (judged, &gate->rules)
		write_rule(gate, &json, judged);
	json_end_array(&json);
	present_end_json(gate->comparison, &json);
}

/* The first that has the rule's own verdict. */
static const struct check *deciding_check(const struct judged_rule *judged)
{
	const struct check *check = judged->checks.items;

	while (check->verdict != judged->verdict)
		check++;
	return check;
}

static void write_testcase(const struct gate *gate, const struct judged_rule *judged, FILE *out)
{
	AUTO_FREE char *name = xml_escape(judged->rule->name);
	AUTO_FREE char *sentence = gate_describe_check(judged, deciding_check(judged));
	AUTO_FREE char *message = xml_escape(sentence);
	struct capture capture;

	capture_begin(&capture, FORMAT_TEXT);
	gate_print_details(gate, judged, &capture.view);

	AUTO_FREE char *text = capture_end(&capture);
	AUTO_FREE char *details = xml_escape(text);
	fprintf(out, "    <testcase classname=\"perfsift.gate\" name=\"%s\" time=\"0\">\n", name);
	if (judged->verdict == GATE_FAIL)
		fprintf(out, "      <failure type=\"%s\" message=\"%s\">%s</failure>\n",
			check_key(deciding_check(judged)), message, details);
	else if (judged->verdict == GATE_INCONCLUSIVE)
		fprintf(out, "      <skipped message=\"%s\"/>\n", message);
	else
		fprintf(out, "      <system-out>%s</system-out>\n", message);
	fputs("    </testcase>\n", out);
}

void gate_write_junit(const struct gate *gate, FILE *out)
{
	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", out);
	fprintf(out,
		"  <testsuite name=\"perfsift gate\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
		"skipped=\"%zu\" time=\"0\">\n",
		gate->rules.count, gate->counts[GATE_FAIL], gate->counts[GATE_INCONCLUSIVE]);
	array_for_each (judged, &gate->rules)
		write_testcase(gate, judged, out);
	fputs("  </testsuite>\n</testsuites>\n", out);
}

static void write_benchmark(struct json *json, const char *name, const char *unit,
			    struct estimate estimate, double scale, const char *extra)
{
	AUTO_FREE char *range = mem_printf("\u00b1 %.3g", sqrt(estimate.variance) * scale);

	json_begin_object(json, NULL);
	json_string(json, "name", name);
	json_string(json, "unit", unit);
	json_double(json, "value", estimate.mean * scale);
	if (isfinite(estimate.variance))
		json_string(json, "range", range);
	json_string(json, "extra", extra);
	json_end_object(json);
}

void gate_write_benchmark(const struct gate *gate, FILE *out)
{
	struct json json = { .out = out };

	json_begin_array(&json, NULL);
	array_for_each (judged, &gate->rules) {
		AUTO_FREE char *sentence = gate_describe_check(judged, deciding_check(judged));
		AUTO_FREE char *share_name = mem_printf("%s (share)", judged->rule->name);
		bool is_time = str_equal(judged->unit, "ns");

		/* A 0 would make the next value an infinite regression. */
		if (judged->cost.head.mean <= 0)
			continue;
		write_benchmark(&json, judged->rule->name, is_time ? "ms" : judged->unit,
				judged->cost.head, is_time ? 1 / NS_PER_MS : 1, sentence);
		array_for_each (check, &judged->checks)
			if (check->kind == LIMIT_SHARE)
				write_benchmark(&json, share_name, "%", check->contrast.head, 100,
						gate_verdict_name(check->verdict));
	}
	json_end_array(&json);
}

bool gate_write_summary(const struct gate *gate, FILE *out, size_t room)
{
	static const char cut_note[] = "\nThe rest does not fit into this summary.\n";
	struct capture capture;

	capture_begin(&capture, FORMAT_MARKDOWN);
	putc('\n', capture.view.out); /* ends a block that is already there */
	gate_print(gate, &capture.view);
	array_for_each (warning, &comparison_warnings(gate->comparison)->list) {
		AUTO_FREE char *message = warning_message(warning);
		if (warning->kind != WARN_STALE_RULE &&
		    !warnings_find_key(&gate->comparison->doubts, warning_key(warning)))
			view_line(&capture.view, "Warning: %s", message);
	}

	AUTO_FREE char *text = capture_end(&capture);
	if (capture.size <= room) {
		fputs(text, out);
	} else if (room > strlen(cut_note)) {
		const char *last_end = memrchr(text, '\n', room - strlen(cut_note));

		fwrite(text, 1, (size_t)(last_end - text) + 1, out);
		fputs(cut_note, out);
	}
	return capture.size <= room;
}
