#include <math.h>

#include "reports/format/table.h"
#include "tests/reports/format/capture.h"

static void expect_output(void (*write)(const struct view *), struct view view,
			  const char *expected)
{
	struct capture capture;
	view.out = capture_begin(&capture);
	write(&view);
	capture_expect(&capture, expected);
}

static void finish(struct table *table)
{
	table_print(table);
	table_destroy(table);
}

static void add_share(struct table *table, enum row_style style, double percent, const char *name)
{
	table_add_row(table, style);
	table_percent(table, percent);
	table_cost(table, percent * 2e7, "ns");
	table_bar(table, percent / 100);
	table_text(table, name);
}

static void write_report(const struct view *view)
{
	struct table *table = table_create(view);

	view_heading(view, "split of %s", "<f>\033[2J");
	view_blank_line(view);
	table_add_column(table, (struct column){ "share", "percent", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "cost", "weight", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "", "", COLUMN_BAR });
	table_add_column(table, (struct column){ "callee", "name", COLUMN_NAME });
	add_share(table, ROW_PLAIN, 90, "gfx::Canvas::draw(Rect const&, Paint const&)");
	add_share(table, ROW_DIM, 5, "@plt\033[2J\n");
	finish(table);
	view_line(view, "%d%% shown ", 95);
}

static void text_is_aligned_and_never_cut_without_a_width(void **state)
{
	(void)state;
	expect_output(write_report, (struct view){ .unicode = true },
		      "split of <f>�[2J\n"
		      "\n"
		      " share         cost                    callee\n"
		      "90.00%  1,800.00 ms  ██████████████▍   gfx::Canvas::draw(Rect const&, Paint "
		      "const&)\n"
		      " 5.00%    100.00 ms  ▊                 @plt�[2J�\n"
		      "95% shown\n");
}

static void a_narrow_terminal_shortens_names_and_bars(void **state)
{
	(void)state;
	expect_output(write_report, (struct view){ .width = 60 },
		      "split of <f>�[2J\n"
		      "\n"
		      " share         cost            callee\n"
		      "90.00%  1,800.00 ms  #######   gfx::Canvas::draw(...)\n"
		      " 5.00%    100.00 ms            @plt�[2J�\n"
		      "95% shown\n");
	expect_output(write_report, (struct view){ .width = 1 },
		      "split of <f>�[2J\n"
		      "\n"
		      " share         cost  callee\n"
		      "90.00%  1,800.00 ms  ...::draw(...)\n"
		      " 5.00%    100.00 ms  @plt�[2J�\n"
		      "95% shown\n");
}

static void colour_marks_headings_bars_and_styled_rows(void **state)
{
	(void)state;
	expect_output(write_report, (struct view){ .width = 60, .color = true },
		      "\033[1msplit of <f>�[2J\033[0m\n"
		      "\n"
		      "\033[2m share         cost            callee\033[0m\n"
		      "90.00%  1,800.00 ms  \033[36m#######\033[0m   gfx::Canvas::draw(...)\n"
		      "\033[2m 5.00%    100.00 ms            @plt�[2J�\033[0m\n"
		      "95% shown\n");
}

static void other_formats_ignore_the_terminal(void **state)
{
	(void)state;
	expect_output(write_report,
		      (struct view){ .format = FORMAT_CSV, .width = 30, .color = true },
		      "percent,weight,name\r\n"
		      "90.00,1800000000,\"gfx::Canvas::draw(Rect const&, Paint const&)\"\r\n"
		      "5.00,100000000,'@plt�[2J�\r\n");
	expect_output(write_report,
		      (struct view){ .format = FORMAT_MARKDOWN, .width = 30, .color = true },
		      "### split of &lt;f&gt;�\\[2J\n"
		      "\n"
		      "| share | cost | callee |\n"
		      "| ---: | ---: | --- |\n"
		      "| 90.00% | 1,800.00 ms | `gfx::Canvas::draw(Rect const&, Paint const&)` |\n"
		      "| 5.00% | 100.00 ms | `@plt�[2J�` |\n"
		      "\n"
		      "95% shown\n"
		      "\n");
	expect_output(write_report, (struct view){ .format = FORMAT_JSON }, "");
}

static void write_numbers(const struct view *view)
{
	static const double values[] = { 1234.5, -2, 0.001, 0, NAN };
	struct table *table = table_create(view);

	for (const char *key = "abcde"; *key; key++)
		table_add_column(table, (struct column){ "", (char[]){ *key, 0 }, COLUMN_NUMBER });
	for (size_t i = 0; i < COUNT_OF(values); i++) {
		table_add_row(table, ROW_PLAIN);
		table_decimal(table, values[i], 1);
		table_percent_change(table, values[i]);
		table_cost(table, values[i], "cycles");
		table_cost(table, values[i] * 100, "ns");
		table_cost_change(table, values[i] * 1e6, "ns");
	}
	table_add_row(table, ROW_PLAIN);
	table_count(table, 1234567);
	table_blank(table);
	table_integer(table, -12345);
	finish(table);
}

static void a_column_of_costs_shares_its_decimals(void **state)
{
	(void)state;
	expect_output(write_numbers, (struct view){ 0 },
		      "  1,234.5  +1,234.50%   1,234   0.123 ms  +1,234.50 ms\n"
		      "     -2.0      -2.00%      -2   0.000 ms      -2.00 ms\n"
		      "      0.0       0.00%      <1  <0.001 ms       0.00 ms\n"
		      "      0.0       0.00%       0   0.000 ms       0.00 ms\n"
		      "      n/a         n/a     n/a        n/a           n/a\n"
		      "1,234,567              -12345\n");
}

static void csv_numbers_are_bare(void **state)
{
	(void)state;
	expect_output(write_numbers, (struct view){ .format = FORMAT_CSV },
		      "a,b,c,d,e\r\n"
		      "1234.5,1234.50,1234.5,123450,1234500000\r\n"
		      "-2.0,-2.00,-2,-200,-2000000\r\n"
		      "0.0,0.00,0.001,0.1,1000\r\n"
		      "0.0,0.00,0,0,0\r\n"
		      ",,,,\r\n"
		      "1234567,,-12345,,\r\n");
}

static void write_odd_texts(const struct view *view)
{
	static const char *const texts[] = { "=1+1", "+a",	  "-1", " =a", "\t=a",
					     "a;=b", "say \"x\"", "",	NULL };
	struct table *table = table_create(view);

	table_add_column(table, (struct column){ "", "=key", COLUMN_TEXT });
	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		table_add_row(table, ROW_PLAIN);
		table_text(table, texts[i]);
		table_text(table, "beyond the last column");
	}
	finish(table);
}

static void csv_text_stays_text(void **state)
{
	(void)state;
	expect_output(write_odd_texts, (struct view){ .format = FORMAT_CSV },
		      "'=key\r\n'=1+1\r\n'+a\r\n'-1\r\n\"' =a\"\r\n�=a\r\n\"a;=b\"\r\n"
		      "\"say \"\"x\"\"\"\r\n\"\"\r\n\"\"\r\n");
}

static void write_tree(const struct view *view)
{
	static const char *const rows[][2] = { { "", "日本" },
					       { "`- ", "a" },
					       { "               `- ", "deep" } };
	struct table *table = table_create(view);

	table_add_column(table, (struct column){ "f", "f", COLUMN_NAME });
	table_add_column(table, (struct column){ "in", "in", COLUMN_TEXT });
	for (size_t i = 0; i < COUNT_OF(rows); i++) {
		table_add_row(table, ROW_PLAIN);
		table_indented(table, rows[i][0], rows[i][1]);
		table_text(table, i ? "*" : "");
	}
	finish(table);
}

static void a_prefix_is_layout(void **state)
{
	(void)state;
	expect_output(write_tree, (struct view){ .width = 20 },
		      "f                 in\n"
		      "日本\n"
		      "`- a              *\n"
		      "...      `- deep  *\n");
	expect_output(write_tree, (struct view){ .format = FORMAT_CSV },
		      "f,in\r\n日本,\r\na,*\r\ndeep,*\r\n");
#define GAP "\u00a0\u00a0\u00a0\u00a0\u00a0"
	expect_output(write_tree, (struct view){ .format = FORMAT_MARKDOWN },
		      "| f | in |\n"
		      "| --- | --- |\n"
		      "| `日本` |  |\n"
		      "| `` `-\u00a0a `` | \\* |\n"
		      "| `` " GAP GAP GAP "`-\u00a0deep `` | \\* |\n"
		      "\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(text_is_aligned_and_never_cut_without_a_width),
		cmocka_unit_test(a_narrow_terminal_shortens_names_and_bars),
		cmocka_unit_test(colour_marks_headings_bars_and_styled_rows),
		cmocka_unit_test(other_formats_ignore_the_terminal),
		cmocka_unit_test(a_column_of_costs_shares_its_decimals),
		cmocka_unit_test(csv_numbers_are_bare),
		cmocka_unit_test(csv_text_stays_text),
		cmocka_unit_test(a_prefix_is_layout),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
