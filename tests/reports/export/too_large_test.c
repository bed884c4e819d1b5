/* The warning about an export that browsers cannot load, at a size that is quick to reach. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "query/run.h"
#include "reports/export/export.h"

/* Gives the size of the export, and whether the warning came before it. */
static size_t export_fixture(enum export_format format, uint64_t limit, bool *warns)
{
	AUTO_FREE char *path = mem_printf("%s/fixtures/fp.data", getenv("SOURCE_DIR"));
	AUTO_FREE char *text = NULL;
	const struct naming *naming = &(struct naming){ NAMES_FULL };
	struct context context = { .symbols = &(struct symbol_options){ 0 }, .workers = 1 };
	struct report *report = export_create_with_limit(format, limit);
	struct query *query = &report->query;

	struct error err;
	size_t size;

	context_init(&context, &naming, 1);
	query->frames = context.frames;
	report->view.out = open_memstream(&text, &size);
	assert_true(query_run_files(&context, &(string_list){ (const char *[]){ path }, 1 }, &query,
				    1, &err));
	assert_true(report_conclude(report, &err));
	*warns = warnings_find(&query->result.warnings, WARN_TOO_LARGE);
	assert_int_equal(ftell(report->view.out), 0);
	assert_true(report_print(report, &err));
	fclose(report->view.out);
	report_destroy(report);
	context_deinit(&context);
	return size;
}

static void json_warns_from_one_byte_over_the_limit(void **state)
{
	(void)state;
	for (enum export_format format = EXPORT_SPEEDSCOPE; format <= EXPORT_FIREFOX; format++) {
		bool warns;
		size_t size = export_fixture(format, EXPORT_BROWSER_BYTES, &warns);

		assert_int_equal(export_fixture(format, size, &warns), size);
		assert_false(warns);
		assert_int_equal(export_fixture(format, size - 1, &warns), size);
		assert_true(warns);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(
		json_warns_from_one_byte_over_the_limit) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
