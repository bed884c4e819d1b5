#include <string.h>

#include "base/text/utf8.h"
#include "base/text/width.h"
#include "tests/support/scratch.h"

static void assert_printable(const char *text, const char *expected)
{
	AUTO_BUFFER struct buffer printable = { 0 };
	utf8_append_printable(&printable, text);
	assert_string_equal(buffer_text(&printable), expected);
}

static void every_scalar_value_comes_back(void **state)
{
	AUTO_BUFFER struct buffer text = { 0 };

	(void)state;
	for (uint32_t code = 1; code <= 0x110000; code++) {
		bool is_scalar = code < 0xd800 || (code >= 0xe000 && code < 0x110000);
		text.size = 0;
		utf8_append_code(&text, code);
		struct utf8_char decoded = utf8_decode(buffer_text(&text));
		assert_true(decoded.is_valid);
		assert_int_equal(decoded.size, text.size);
		assert_int_equal(decoded.code, is_scalar ? code : UNICODE_REPLACEMENT);
	}
}

static void invalid_bytes_are_replaced(void **state)
{
	(void)state;
	assert_printable("é日本😀", "é日本😀");
	assert_printable("cut \xe6\x97", "cut ��");
	assert_printable("\xc0\xaf \xe0\x80\xaf", "�� ���");
	assert_printable("\xed\xa0\x80 \xf4\x90\x80\x80 \xff", "��� ���� �");
}

static void what_steers_a_terminal_is_replaced(void **state)
{
	static const uint32_t codes[] = { '\t', '\n', 0x1b, 0x7f, 0x9b, 0x2028, 0x202e, 0x2066 };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(codes); i++) {
		AUTO_BUFFER struct buffer text = { 0 };
		utf8_append_code(&text, codes[i]);
		assert_printable(buffer_text(&text), "�");
	}
}

static void the_fast_path_misses_no_byte(void **state)
{
	(void)state;
	for (int at = 0; at < 20; at++) {
		for (int byte = 1; byte < 256; byte++) {
			AUTO_FREE char *text = mem_printf("%*s%c%*s", at, "", byte, 20 - at, "");
			AUTO_FREE char *replaced = mem_printf("%*s�%*s", at, "", 20 - at, "");
			assert_printable(text, byte >= ' ' && byte <= '~' ? text : replaced);
		}
	}
}

static void unicode_blanks_are_trimmed(void **state)
{
	char text[] = "\u00a0 a\u00a0é\t\u3000";
	char blank[] = " \u202f";

	(void)state;
	assert_string_equal(utf8_trim(text), "a\u00a0é");
	assert_string_equal(utf8_trim(blank), "");
}

static void widths_are_those_of_a_terminal(void **state)
{
	(void)state;
	assert_int_equal(width_of(""), 0);
	assert_int_equal(width_of("café…█"), 6);
	assert_int_equal(width_of("日本語한Ａ😀"), 12);
	assert_int_equal(width_of("e\u0301\u200b"), 1);
	assert_int_equal(width_of("\xe6\x97"), 2);
}

static void cuts_fall_between_characters(void **state)
{
	(void)state;
	assert_int_equal(width_head("a日本", 2), strlen("a"));
	assert_int_equal(width_head("a日本", 3), strlen("a日"));
	assert_int_equal(width_head("e\u0301x", 1), strlen("e\u0301"));
	assert_string_equal(width_tail("日本a", 2), "a");
	assert_string_equal(width_tail("e\u0301x", 1), "x");
	assert_string_equal(width_tail("abc", 3), "abc");
	assert_string_equal(width_tail("abc", 0), "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_scalar_value_comes_back),
		cmocka_unit_test(invalid_bytes_are_replaced),
		cmocka_unit_test(what_steers_a_terminal_is_replaced),
		cmocka_unit_test(the_fast_path_misses_no_byte),
		cmocka_unit_test(unicode_blanks_are_trimmed),
		cmocka_unit_test(widths_are_those_of_a_terminal),
		cmocka_unit_test(cuts_fall_between_characters),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
