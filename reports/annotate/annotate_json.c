#include "reports/annotate/annotate_json.h"

static void write_costs(const struct report *report, struct json *json,
			const struct self_and_total *costs)
{
	report_json_cost(report, json, "self", costs->self);
	report_json_cost(report, json, "total", costs->total);
}

static void write_place(struct json *json, struct source_place place)
{
	json_string(json, "file", source_place_path(place));
	json_unsigned(json, "line", place.line);
	if (place.inlined)
		json_string(json, "inlined", place.inlined);
}

static void write_line(const struct report *report, struct json *json,
		       const struct excerpt_row *row)
{
	json_begin_object(json, NULL);
	write_place(json, row->place);
	json_string(json, "text", source_place_text(row->place));
	write_costs(report, json, &row->costs);
	json_end_object(json);
}

static void write_instruction(const struct report *report, struct json *json,
			      const struct annotated_instruction *instruction)
{
	const struct listed_instruction *listed = &instruction->listed;

	json_begin_object(json, NULL);
	json_unsigned(json, "address", listed->address);
	json_string(json, "text", listed->text);
	write_costs(report, json, &instruction->costs);
	if (instruction->place.line)
		write_place(json, instruction->place);
	if (listed->has_target)
		json_unsigned(json, "target", listed->target);
	if (listed->target_name)
		json_string(json, "target_name", listed->target_name);
	if (listed->loop_depth)
		json_unsigned(json, "loop_depth", listed->loop_depth);
	json_end_object(json);
}

static void write_function(const struct annotate_findings *findings, struct json *json,
			   const struct annotated_function *function)
{
	const struct report *report = findings->report;
	excerpt lines =
		function->has_lines ? excerpt_of_lines(function, findings->lines) : (excerpt){ 0 };
	excerpt instructions = annotate_shows_instructions(findings, function) ?
				       excerpt_of_instructions(function, findings->instructions) :
				       (excerpt){ 0 };

	json_begin_object(json, NULL);
	json_string(json, "name", function->frame->shown);
	json_string(json, "binary", function->frame->key.binary);
	json_string(json, "build_id", function->frame->key.build_id);
	json_bool(json, "inlined", function_is_inlined(function));
	write_costs(report, json, &function->costs);
	json_begin_array(json, "lines");
	array_for_each (row, &lines)
		if (row->kind == EXCERPT_LINE)
			write_line(report, json, row);
	json_end_array(json);
	json_begin_array(json, "instructions");
	array_for_each (row, &instructions)
		if (row->kind == EXCERPT_INSTRUCTION)
			write_instruction(report, json, row->instruction);
	json_end_array(json);
	json_end_object(json);
	array_free(&instructions);
	array_free(&lines);
}

void annotate_print_json(const struct annotate_findings *findings)
{
	struct json json = report_begin_json(findings->report);

	json_bool(&json, "skid", findings->has_skid);
	json_unsigned(&json, "functions_left_out", findings->count - findings->shown_count);
	json_begin_array(&json, "functions");
	for (size_t i = 0; i < findings->shown_count; i++)
		write_function(findings, &json, findings->functions[i]);
	json_end_array(&json);
	report_end_json(findings->report, &json);
}
