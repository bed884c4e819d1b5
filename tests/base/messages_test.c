#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "base/warnings.h"
#include "tests/support/scratch.h"

static void errors_gain_context_and_keep_their_kind(void **state)
{
	struct error err;

	(void)state;
	assert_false(error_set(&err, ERROR_CORRUPT, "cut at %d", 16));
	assert_false(error_wrap(&err, "%s", "100%s.data"));
	assert_string_equal(err.text, "100%s.data: cut at 16");
	assert_int_equal(err.kind, ERROR_CORRUPT);

	errno = ENOENT;
	assert_false(error_errno(&err, "cannot open %s", "x"));
	assert_string_equal(err.text, "cannot open x: No such file or directory");
	assert_int_equal(err.kind, ERROR_IO);

	error_format(&err, ERROR_USAGE, "%05000d", 0);
	assert_in_range(strlen(err.text), 1, sizeof(err.text) - 1);
}

static void each_kind_of_warning_is_kept_once(void **state)
{
	struct warnings warnings = { 0 };
	char path[] = "a";

	(void)state;
	warn(&warnings, WARN_MISSING_PERF_MAP, .path = path);
	warn(&warnings, WARN_MISSING_PERF_MAP, .path = "a");
	path[0] = 'b';
	warn(&warnings, WARN_MISSING_PERF_MAP, .path = path);
	warn(&warnings, WARN_PARTIAL_PERF_MAP, .path = "a");
	assert_null(warnings_first_damage(&warnings));
	warn(&warnings, WARN_FILE_CUT_OFF, .offset = 1, .total = 2);

	assert_int_equal(warnings.list.count, 2);
	assert_string_equal(warnings_find_key(&warnings, "jit-code")->path, "a");
	assert_int_equal(warnings_find(&warnings, WARN_PARTIAL_PERF_MAP)->repeats, 2);
	assert_string_equal(warning_key(warnings_first_damage(&warnings)), "cut-off");
	assert_null(warnings_find(&warnings, WARN_LOST_SAMPLES));
	warnings_deinit(&warnings);
}

static void merged_warnings_name_their_source(void **state)
{
	struct warnings one = { 0 };
	struct warnings all = { 0 };

	(void)state;
	warn(&one, WARN_UNFINISHED);
	warnings_merge(&all, &one, "a.data");
	warnings_merge(&all, &one, NULL);
	warnings_deinit(&one);
	assert_string_equal(warnings_first_damage(&all)->context, "a.data");
	assert_int_equal(warnings_first_damage(&all)->repeats, 1);
	warnings_deinit(&all);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(errors_gain_context_and_keep_their_kind),
		cmocka_unit_test(each_kind_of_warning_is_kept_once),
		cmocka_unit_test(merged_warnings_name_their_source),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
