#include "reports/diff/findings.h"
#include "reports/shared/folded_lines.h"
#include "reports/shared/rounding.h"

static bool is_same_line(const struct folded_lines *lines, const struct stack_row *a,
			 const struct stack_row *b)
{
	size_t level = stack_letter_count(a);

	if (level != stack_letter_count(b))
		return false;
	while (level &&
	       folded_lines_word(lines, a, level - 1) == folded_lines_word(lines, b, level - 1))
		level--;
	return !level;
}

void diff_write_folded(struct report *report, FILE *out)
{
	struct diff *diff = REPORT_OF(struct diff, report);
	const struct side *sides = diff->comparison.sides;
	stack_rows rows = { 0 }; /* a copy, since sorting adds some up */
	struct folded_lines lines;
	struct rounding rounding = { 0 };
	AUTO_BUFFER struct buffer text = { 0 };

	array_for_each (row, &diff->stacks)
		array_push(&rows, *row);
	folded_lines_init(&lines, &rows, comparison_names(&diff->comparison), false,
			  diff->comparison.plan.workers);
	for (size_t i = 0; i < rows.count;) {
		const struct stack_row *line = &rows.items[i];
		uint64_t weights[SIDE_COUNT] = { 0 };

		for (; i < rows.count && is_same_line(&lines, line, &rows.items[i]); i++)
			weights[rows.items[i].is_base ? SIDE_BASE : SIDE_HEAD] =
				rows.items[i].cost.weight;
		text.size = 0;
		folded_lines_append_stack(&lines, line, &text);
		for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++)
			folded_append_count(
				&text, rounding_apply(&rounding, (long double)weights[name] *
									 side_scale(&sides[name])));
		buffer_putc(&text, '\n');
		fwrite(text.data, 1, text.size, out);
	}
	rounding_warn(&rounding, &report->query.result.warnings);
	folded_lines_deinit(&lines);
	array_free(&rows);
}
