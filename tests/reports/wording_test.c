#include <string.h>

#include "reports/wording.h"
#include "tests/support/scratch.h"

static void every_kind_has_a_key_and_words(void **state)
{
	const struct warning cause = { .kind = WARN_MISSING_BINARY };

	(void)state;
	for (enum warning_kind kind = WARN_NONE + 1; kind < WARN_KIND_COUNT; kind++) {
		struct warning warning = {
			.kind = kind, .name = "x", .causes = &cause, .cause_count = 1
		};

		assert_non_null(warning_key(&warning));
		if (!wording_of(kind)->fact)
			fail_msg("a kind of %s has no wording", warning_key(&warning));

		AUTO_FREE char *message = warning_message(&warning);
		if (strpbrk(message, "{}"))
			fail_msg("unknown placeholder in: %s", message);
	}
}

static void assert_message(struct warning warning, const char *expected)
{
	AUTO_FREE char *message = warning_message(&warning);

	assert_string_equal(message, expected);
}

static void fields_fill_the_placeholders(void **state)
{
	const struct warning cause = { .kind = WARN_BROKEN_MISSING_BINARY, .count = 1 };

	(void)state;
	assert_message((struct warning){ .kind = WARN_SHORT_RECORDS,
					 .count = 2,
					 .context = "{count}.data" },
		       "{count}.data: skipped 2 records too short for what should be in it");
	assert_message((struct warning){ .kind = WARN_BROKEN_STACKS,
					 .percent = 20,
					 .count = 1,
					 .total = 8,
					 .causes = &cause,
					 .cause_count = 1 },
		       "1 stack is broken (12.5%), so any cost with callees could be up to 20% of "
		       "the total higher than shown: "
		       "1 because a binary is missing (point --symfs or --symdir at it)");
}

static void several_binaries_share_one_warning(void **state)
{
	struct warning causes[] = {
		{ .kind = WARN_MISSING_BINARY, .path = "a" },
		{ .kind = WARN_MISSING_BINARY, .path = "{path}" },
		{ .kind = WARN_MISSING_BINARY, .path = "c" },
		{ .kind = WARN_MISSING_BINARY, .path = "d" },
	};
	struct warnings warnings = { 0 };

	(void)state;
	warn(&warnings, WARN_SEVERAL, .causes = causes, .cause_count = COUNT_OF(causes));
	causes[0].path = "changed";
	assert_message(*warnings_find(&warnings, WARN_MISSING_BINARY),
		       "a was not found, {path} was not found, c was not found, and 1 more (see "
		       "`perfsift binaries`); point --symfs or --symdir at the files that ran");
	warnings_deinit(&warnings);
}

static void no_remedy_stands_for_a_cause_that_it_does_not_fit(void **state)
{
	const struct warning causes[] = {
		{ .kind = WARN_MISSING_BINARY, .path = "a" },
		{ .kind = WARN_MISSING_PLAIN_FILE, .path = "b.dex" },
	};

	(void)state;
	assert_message((struct warning){ .kind = WARN_SEVERAL, .causes = causes, .cause_count = 2 },
		       "a was not found (point --symfs or --symdir at the files that ran), "
		       "b.dex was not found (put it in the --symfs)");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_kind_has_a_key_and_words),
		cmocka_unit_test(fields_fill_the_placeholders),
		cmocka_unit_test(several_binaries_share_one_warning),
		cmocka_unit_test(no_remedy_stands_for_a_cause_that_it_does_not_fit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
