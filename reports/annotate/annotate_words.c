#include "reports/annotate/annotate_words.h"

#include <inttypes.h>

#include "base/str.h"
#include "reports/format/name_ranks.h"

enum { TAB_WIDTH = 8, MNEMONIC_WIDTH = 8, LONG_NAME_BYTES = 100 };

void annotate_print_heading(const struct annotate_findings *findings, const struct view *view)
{
	struct report report = *findings->report;

	report.view = *view;
	report_print_heading(&report, "Annotation of %s", findings->pattern);
	if (findings->has_skid)
		view_line(view, "The event is not precise: cost lands on the next instruction "
				"after the slow one");
}

/* Template arguments would push all else off the line. */
static void append_brief_name(struct buffer *text, const char *name)
{
	size_t length = strlen(name);
	AUTO_FREE uint8_t *ranks = mem_zeroed(length + 1, 1);

	name_ranks_assign(name, length, ranks);
	for (size_t i = 0; i < length; i++)
		if (ranks[i] > RANK_ARGUMENTS)
			buffer_putc(text, name[i]);
}

static void append_name(struct buffer *text, const char *name)
{
	if (strlen(name) > LONG_NAME_BYTES)
		append_brief_name(text, name);
	else
		buffer_puts(text, name);
}

char *annotate_function_title(const struct annotated_function *function)
{
	const struct frame *frame = function->frame;
	struct buffer title = { 0 };

	append_name(&title, frame->shown);
	buffer_puts(&title, function_is_inlined(function) ? " (inlined)" : "");
	if (frame->key.binary && frame->key.raw)
		buffer_printf(&title, " in %s", path_basename(frame->key.binary));
	return buffer_release(&title);
}

const char *annotate_long_name(const struct annotated_function *function)
{
	return strlen(function->frame->shown) > LONG_NAME_BYTES ? function->frame->shown : NULL;
}

char *annotate_function_costs(const struct annotate_findings *findings,
			      const struct annotated_function *function)
{
	uint64_t all = report_total(findings->report)->cost.weight;

	return mem_printf("Self %.2f%%, total %.2f%%. Below, 100%% is its total of %s",
			  percent_of(function->costs.self.weight, all),
			  percent_of(function->costs.total.weight, all),
			  report_describe_cost(findings->report, function->costs.total).text);
}

char *annotate_functions_left_out(const struct annotate_findings *findings)
{
	size_t count = findings->count - findings->shown_count;

	if (!count)
		return NULL;
	return mem_printf("%s more function%s; --top 0 shows all", units_count(count).text,
			  count == 1 ? " matches" : "s match");
}

char *annotate_file_title(struct source_place place)
{
	struct buffer title = { 0 };

	if (place.inlined) {
		append_brief_name(&title, place.inlined);
		buffer_puts(&title, ", inlined from ");
	}
	buffer_puts(&title, place.file ? source_place_path(place) : "(no file)");
	return buffer_release(&title);
}

char *annotate_source_label(const struct annotated_instruction *instruction)
{
	struct source_place place = instruction->place;
	struct buffer label = { 0 };

	buffer_printf(&label, "%s:%" PRIu32, path_basename(source_place_path(place)), place.line);
	if (place.inlined) {
		buffer_puts(&label, ", in ");
		append_brief_name(&label, place.inlined);
	}
	if (place.inlined && instruction->call.line)
		buffer_printf(&label, " from line %" PRIu32, instruction->call.line);
	return buffer_release(&label);
}

char *annotate_expand_tabs(const char *text)
{
	struct buffer expanded = { 0 };

	for (; text && *text; text++) {
		if (*text == '\t')
			buffer_printf(&expanded, "%*s",
				      (int)(TAB_WIDTH - expanded.size % TAB_WIDTH), "");
		else
			buffer_putc(&expanded, *text);
	}
	return buffer_release(&expanded);
}

char *annotate_instruction_text(const struct listed_instruction *instruction)
{
	const char *text = instruction->text ? instruction->text : "";
	const char *name = instruction->target_name;
	size_t mnemonic = strcspn(text, " ");
	size_t operands = strlen(text + mnemonic) - (name ? strlen(name) + strlen(" <>") : 0);
	struct buffer aligned = { 0 };

	buffer_printf(&aligned, "%-*.*s%.*s", operands ? MNEMONIC_WIDTH - 1 : 0, (int)mnemonic,
		      text, (int)operands, text + mnemonic);
	if (name) {
		buffer_puts(&aligned, " <");
		append_name(&aligned, name);
		buffer_putc(&aligned, '>');
	}
	return buffer_release(&aligned);
}

size_t annotate_lane_count(const excerpt *rows)
{
	size_t count = 0;

	array_for_each (row, rows)
		for (size_t lane = count; row->instruction && lane < LOOP_LANES; lane++)
			if (row->instruction->listed.loop_marks[lane])
				count = lane + 1;
	return count;
}

char *annotate_loop_marks(const struct excerpt_row *row, size_t lanes, bool unicode)
{
	static const char *const marks[][2] = {
		[LOOP_NONE] = { " ", " " },   [LOOP_HEAD] = { "/", "┌" },
		[LOOP_BODY] = { "|", "│" },   [LOOP_END] = { "\\", "└" },
		[LOOP_OF_ONE] = { "[", "[" },
	};
	struct buffer text = { 0 };

	for (size_t lane = lanes; lane--;) {
		enum loop_mark mark =
			row->instruction ? row->instruction->listed.loop_marks[lane] : LOOP_NONE;

		/* A source line stands before its instruction. */
		if (row->kind == EXCERPT_SOURCE)
			mark = mark == LOOP_BODY || mark == LOOP_END ? LOOP_BODY : LOOP_NONE;
		buffer_puts(&text, marks[mark][unicode]);
	}
	buffer_puts(&text, lanes ? " " : "");
	return buffer_release(&text);
}
