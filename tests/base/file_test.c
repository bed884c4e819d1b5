#include <fcntl.h>
#include <stdlib.h>

#include "base/file.h"
#include "tests/support/scratch.h"

static void only_regular_files_are_opened(void **state)
{
	struct error err;

	(void)state;
	shell("mkfifo fifo && touch plain");
	assert_true(file_is_regular("plain") && !file_is_regular("fifo"));
	assert_true(file_is_directory(".") && !file_is_directory("plain"));
	assert_int_equal(file_open_regular("fifo", &err), -1);
	assert_string_equal(err.text, "not a regular file");
	assert_int_equal(file_open_regular("absent", &err), -1);
	assert_string_equal(err.text, "cannot open: No such file or directory");
}

static void reads_stop_only_at_the_end(void **state)
{
	struct error err;
	char bytes[8];
	AUTO_CLOSE int fd = file_open_regular(scratch_write_text("six", "abcdef"), &err);

	(void)state;
	assert_int_equal(file_read_at(fd, bytes, sizeof(bytes), 4, &err), 2);
	assert_memory_equal(bytes, "ef", 2);
	assert_int_equal(file_read(fd, bytes, 4, &err), 4);
	assert_memory_equal(bytes, "abcd", 4);
	assert_int_equal(file_read(fd, bytes, 4, &err), 2);
	assert_int_equal(file_read(-1, bytes, 4, &err), -1);
}

static bool reads_within(size_t size, size_t limit)
{
	struct error err;
	AUTO_FREE char *zeros = mem_zeroed(size, 1);
	AUTO_CLOSE int fd = file_open_regular(scratch_write("zeros", zeros, size), &err);
	AUTO_BUFFER struct buffer bytes = { 0 };

	return file_read_rest(fd, limit, &bytes, &err) && bytes.size == size;
}

static void the_limit_is_exact(void **state)
{
	static const size_t sizes[] = { 1, 65535, 65536, 65537, 131072 };

	(void)state;
	assert_true(reads_within(0, 0));
	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		assert_true(reads_within(sizes[i], sizes[i]));
		assert_true(reads_within(sizes[i], SIZE_MAX));
		assert_false(reads_within(sizes[i], sizes[i] - 1));
	}
}

static void a_scratch_file_has_no_name(void **state)
{
	struct error err;
	char bytes[3];

	(void)state;
	setenv("TMPDIR", "spill", 1);
	assert_int_equal(file_open_scratch(&err), -1);
	assert_string_equal(
		err.text,
		"cannot make a scratch file in spill (set TMPDIR): No such file or directory");

	shell("mkdir spill");
	AUTO_CLOSE int fd = file_open_scratch(&err);
	unsetenv("TMPDIR");
	assert_true(file_write(fd, "abc", 3, &err));
	assert_int_equal(file_read_at(fd, bytes, 3, 0, &err), 3);
	assert_string_equal(shell("ls -A spill"), "");
}

static void a_full_disk_is_an_error(void **state)
{
	struct error err;
	AUTO_CLOSE int fd = open("/dev/full", O_WRONLY | O_CLOEXEC);

	(void)state;
	if (fd < 0)
		skip();
	assert_false(file_write(fd, "abc", 3, &err));
	assert_string_equal(err.text, "cannot write: No space left on device");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_regular_files_are_opened),
		cmocka_unit_test(reads_stop_only_at_the_end),
		cmocka_unit_test(the_limit_is_exact),
		cmocka_unit_test(a_scratch_file_has_no_name),
		cmocka_unit_test(a_full_disk_is_an_error),
	};
	return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
