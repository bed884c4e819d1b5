#include "reports/format/markdown.h"
#include "reports/format/xml.h"
#include "tests/support/scratch.h"

static void assert_appends(void (*append)(struct buffer *, const char *), const char *text,
			   const char *expected)
{
	AUTO_BUFFER struct buffer written = { 0 };
	append(&written, text);
	assert_string_equal(buffer_text(&written), expected);
}

static void prose_has_no_markup(void **state)
{
	(void)state;
	assert_appends(markdown_append_prose, "<b>&amp;|", "&lt;b&gt;&amp;amp;&#124;");
	assert_appends(markdown_append_prose, "![a](b) *c* `d` \\",
		       "!\\[a\\](b) \\*c\\* \\`d\\` \\\\");
	assert_appends(markdown_append_prose, "sched_switch _x_", "sched_switch \\_x\\_");
}

static void a_paragraph_starts_no_other_block(void **state)
{
	(void)state;
	assert_appends(markdown_append_paragraph, "    - a", "\\- a");
	assert_appends(markdown_append_paragraph, "12. a", "12\\. a");
	assert_appends(markdown_append_paragraph, "12.5 ms", "12.5 ms");
	assert_appends(markdown_append_paragraph, "# a", "\\# a");
}

static void nothing_ends_a_code_span_early(void **state)
{
	(void)state;
	assert_appends(markdown_append_code, "", "");
	assert_appends(markdown_append_code, "f<T>(*p)", "`f<T>(*p)`");
	assert_appends(markdown_append_code, "operator||", "`operator\\|\\|`");
	assert_appends(markdown_append_code, "`a``b", "``` `a``b ```");
	assert_appends(markdown_append_code, "a\\|<b>", "a\\\\&#124;&lt;b&gt;");
}

static void xml_holds_only_what_it_can(void **state)
{
	AUTO_FREE char *markup = xml_escape("<a b=\"c\" d='e'>&]]>");
	AUTO_FREE char *controls = xml_escape("a\033\x01\xc2\x9b\xef\xbf\xbf\t\né\xff");

	(void)state;
	assert_string_equal(markup, "&lt;a b=&quot;c&quot; d=&#39;e&#39;&gt;&amp;]]&gt;");
	assert_string_equal(controls, "a&#9;&#10;é�");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(prose_has_no_markup),
		cmocka_unit_test(a_paragraph_starts_no_other_block),
		cmocka_unit_test(nothing_ends_a_code_span_early),
		cmocka_unit_test(xml_holds_only_what_it_can),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
