#include <math.h>

#include "reports/format/json.h"
#include "tests/reports/format/capture.h"

static void assert_written_as(const char *text, const char *expected)
{
	struct capture capture;
	struct json json = { .out = capture_begin(&capture) };
	AUTO_FREE char *line = mem_printf("\"%s\"\n", expected);

	json_string(&json, NULL, text);
	capture_expect(&capture, line);
}

static void values_nest_and_lines_follow(void **state)
{
	struct capture capture;
	struct json json = { .out = capture_begin(&capture) };

	(void)state;
	json_begin_object(&json, NULL);
	json_begin_array(&json, "a\"");
	json_begin_object(&json, NULL);
	json_end_object(&json);
	json_bool(&json, NULL, true);
	json_bool(&json, NULL, false);
	json_end_array(&json);
	json_string(&json, "b", NULL);
	json_end_object(&json);
	json_begin_array(&json, NULL);
	json_end_array(&json);
	capture_expect(&capture, "{\"a\\\"\":[{},true,false],\"b\":null}\n[]\n");
}

static void numbers_are_exact(void **state)
{
	static const double doubles[] = { 0.1, 0.1 + 0.2, -0.0, 1e16, 1e300, 1e-7, NAN, -INFINITY };
	struct capture capture;
	struct json json = { .out = capture_begin(&capture) };

	(void)state;
	json_unsigned(&json, NULL, 0);
	json_unsigned(&json, NULL, UINT64_MAX);
	json_signed(&json, NULL, INT64_MIN);
	for (size_t i = 0; i < COUNT_OF(doubles); i++)
		json_double(&json, NULL, doubles[i]);
	capture_expect(
		&capture,
		"0\n18446744073709551615\n-9223372036854775808\n"
		"0.1\n0.30000000000000004\n0\n10000000000000000\n1e+300\n1e-07\nnull\nnull\n");
}

static void text_is_escaped(void **state)
{
	(void)state;
	assert_written_as("", "");
	assert_written_as("vector<é日😀>/x", "vector<é日😀>/x");
	assert_written_as("\"\\\n\r\t\033\x7f", "\\\"\\\\\\n\\r\\t\\u001b\\u007f");
	assert_written_as("\xc2\x9b \u2028", "\\u009b \\u2028");
	assert_written_as("cut \xe6\x97", "cut ��");
	assert_written_as("</script><!--", "\\u003c/script>\\u003c!--");
}

static void the_fast_path_misses_nothing(void **state)
{
	static const char *const cases[][2] = { { "\"", "\\\"" },      { "\\", "\\\\" },
						{ "\x1f", "\\u001f" }, { "\x7f", "\\u007f" },
						{ "\xff", "�" },       { "</", "\\u003c/" } };

	(void)state;
	for (int at = 0; at < 20; at++) {
		for (size_t i = 0; i < COUNT_OF(cases); i++) {
			AUTO_FREE char *text =
				mem_printf("%*s%s%*s", at, "", cases[i][0], 20 - at, "");
			AUTO_FREE char *expected =
				mem_printf("%*s%s%*s", at, "", cases[i][1], 20 - at, "");
			assert_written_as(text, expected);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(values_nest_and_lines_follow),
		cmocka_unit_test(numbers_are_exact),
		cmocka_unit_test(text_is_escaped),
		cmocka_unit_test(the_fast_path_misses_nothing),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
