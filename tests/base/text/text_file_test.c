#include <string.h>
#include <unistd.h>

#include "base/text/text_file.h"
#include "tests/support/scratch.h"

#define BYTES(literal) literal, sizeof(literal) - 1
#define HAS_NUL "not a text file: it has a NUL; " TEXT_FILE_REMEDY

/* `expected` has each line's number in front and a bar behind. */
static void assert_lines(const void *bytes, size_t size, const char *expected)
{
	struct text_file file;
	struct error err;
	AUTO_BUFFER struct buffer seen = { 0 };

	assert_true(text_file_from_memory(&file, bytes, size, &err));
	for (const char *line; (line = text_file_next_line(&file));)
		buffer_printf(&seen, "%zu%s|", file.line_number, line);
	assert_null(text_file_next_line(&file));
	assert_string_equal(buffer_text(&seen), expected);
	text_file_deinit(&file);
}

static void assert_refused(const void *bytes, size_t size, const char *message)
{
	struct text_file file;
	struct error err;

	assert_false(text_file_from_memory(&file, bytes, size, &err));
	assert_string_equal(err.text, message);
	assert_null(file.text.data);
}

static void every_line_ending_is_read(void **state)
{
	(void)state;
	assert_lines(NULL, 0, "");
	assert_lines(BYTES("\n"), "1|");
	assert_lines(BYTES("a\nb\r\nc\rd"), "1a|2b|3c|4d|");
	assert_lines(BYTES("a\r\n\r\n\n\rb\r"), "1a|2|3|4|5b|");
}

static void byte_order_marks_vanish(void **state)
{
	(void)state;
	assert_lines(BYTES("\xef\xbb\xbf"), "1|");
	assert_lines(BYTES("\xff\xfe"), "1|");
	assert_lines(BYTES("\xef\xbb\xbfx\n\xef\xbb\xbfy\n"), "1x|2y|");
}

static void utf16_is_converted(void **state)
{
	(void)state;
	assert_lines(BYTES("\xff\xfex\0\r\0\n\0\xe9\0\x3d\xd8\x00\xde"), "1x|2é😀|");
	assert_lines(BYTES("\xfe\xff\0x\0\n\0\xe9\xd8\x3d\xde\x00"), "1x|2é😀|");
}

static void windows_1252_is_left_alone(void **state)
{
	(void)state;
	assert_lines(BYTES("caf\xe9 \x93x\x94\n"), "1caf\xe9 \x93x\x94|");
}

static void what_is_not_text_is_refused(void **state)
{
	(void)state;
	assert_refused(BYTES("PERFILE2h\0\0\0\0\0\0\0"), HAS_NUL);
	assert_refused(BYTES("\xff\xfex\0\0\0"), HAS_NUL);
	assert_refused(BYTES("\xff\xfex\0y"), "UTF-16 text has half of a character");
	assert_refused(BYTES("\xff\xfe\0\0x\0\0\0"), HAS_NUL);
	assert_refused(BYTES("x\0=\0y\0"), HAS_NUL);
	assert_refused(BYTES("\xff\xfe\x3d\xd8x\0"), "UTF-16 text has half of a character");
}

static void a_long_line_comes_whole(void **state)
{
	struct text_file file;
	struct error err;

	(void)state;
	shell("{ head -c 3000000 /dev/zero | tr '\\0' x; printf '\\r\\nend'; } >long");
	assert_true(text_file_load(&file, "long", &err));
	assert_int_equal(strlen(text_file_next_line(&file)), 3000000);
	assert_string_equal(text_file_next_line(&file), "end");
	text_file_deinit(&file);
}

static void a_pipe_is_read(void **state)
{
	struct text_file file;
	struct error err;
	int ends[2];

	(void)state;
	assert_int_equal(pipe(ends), 0);
	assert_int_equal(write(ends[1], BYTES("[rule]\n")), 7);
	close(ends[1]);
	AUTO_FREE char *path = mem_printf("/dev/fd/%d", ends[0]);
	assert_true(text_file_load(&file, path, &err));
	assert_string_equal(text_file_next_line(&file), "[rule]");
	text_file_deinit(&file);
	close(ends[0]);
}

static void assert_load_fails(const char *path, const char *message)
{
	struct text_file file;
	struct error err;

	assert_false(text_file_load(&file, path, &err));
	assert_string_equal(err.text, message);
}

static void errors_name_the_file(void **state)
{
	(void)state;
	shell("seq 20000 >huge && truncate -s 2G huge && seq 2000 >late && truncate -s 9000 late");
	assert_load_fails("absent", "absent: cannot open: No such file or directory");
	assert_load_fails(".", ".: cannot read: Is a directory");
	assert_load_fails("/dev/zero", "/dev/zero: " HAS_NUL);
	assert_load_fails("late", "late: " HAS_NUL);
	assert_load_fails("huge", "huge: larger than the limit of 1024 MiB for a text file");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_line_ending_is_read),
		cmocka_unit_test(byte_order_marks_vanish),
		cmocka_unit_test(utf16_is_converted),
		cmocka_unit_test(windows_1252_is_left_alone),
		cmocka_unit_test(what_is_not_text_is_refused),
		cmocka_unit_test(a_long_line_comes_whole),
		cmocka_unit_test(a_pipe_is_read),
		cmocka_unit_test(errors_name_the_file),
	};
	return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
