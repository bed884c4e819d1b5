#include "base/text/width.h"
#include "reports/format/name_fit.h"
#include "tests/support/scratch.h"

static void assert_fits_as(const char *name, size_t columns, const char *expected)
{
	struct arena arena = { 0 };
	struct fitted_name row = { name, columns };

	name_fit_all(&row, 1, "…", &arena);
	assert_string_equal(row.shown, expected);
	arena_deinit(&arena);
}

static void the_least_telling_parts_go_first(void **state)
{
	const char *name =
		"void outer::inner::Table<std::pair<int, char> >::insert<long>(long const&) const";

	(void)state;
	assert_fits_as(name, 80, name);
	assert_fits_as(name, 79,
		       "void outer::inner::Table<std::pair<int, char> >::insert<long>(…) const");
	assert_fits_as(name, 69,
		       "…outer::inner::Table<std::pair<int, char> >::insert<long>(…) const");
	assert_fits_as(name, 60, "…outer::inner::Table<std::pair<…> >::insert<long>(…) const");
	assert_fits_as(name, 50, "…outer::inner::Table<…>::insert<…>(…) const");
	assert_fits_as(name, 35, "…::Table<…>::insert<…>(…) const");
	assert_fits_as(name, 22, "…::insert<…>(…) const");
}

static void other_kinds_of_name_keep_their_end(void **state)
{
	(void)state;
	assert_fits_as("/data/app/com.example/lib/libgame.so.1", 20, "…/lib/libgame.so.1");
	assert_fits_as("void android.view.View.draw(int, int)", 18, "….View.draw(…)");
	assert_fits_as("net/http.(*Server).Serve", 22, "…/http.(*Server).Serve");
	assert_fits_as("a::(anonymous namespace)::Job::run()", 16, "…::Job::run()");
	assert_fits_as("ui::View::draw(Canvas&) > gfx::Gpu::flush(bool)", 40,
		       "ui::View::draw(…) > gfx::Gpu::flush(…)");
	assert_fits_as("abcdefghijklmnopqrstuvwxyz", 10, "abc…uvwxyz");
	assert_fits_as("日本語の長い関数名です", 10, "日…名です");
}

static void lookalikes_show_where_they_differ(void **state)
{
	struct arena arena = { 0 };
	struct fitted_name rows[] = {
		{ "Canvas::draw(Context const&, Circle const&)", 32 },
		{ "Canvas::draw(Context const&, Square const&)", 32 },
		{ "Canvas::draw(Context const&, Circle const&)", 32 },
		{ "Canvas::fill(Context const&, Circle const&)", 32 },
	};

	(void)state;
	name_fit_all(rows, COUNT_OF(rows), "…", &arena);
	assert_string_equal(rows[0].shown, "Canvas::draw(…Circle…)");
	assert_string_equal(rows[1].shown, "Canvas::draw(…Square…)");
	assert_string_equal(rows[2].shown, "Canvas::draw(…Circle…)");
	assert_string_equal(rows[3].shown, "Canvas::fill(…)");
	arena_deinit(&arena);
}

/* The names differ in seven places far apart, more than a narrow column can show. */
static void names_stay_distinct_at_every_width(void **state)
{
	enum { COUNT = 128 };

	(void)state;
	for (size_t columns = 12; columns < 90; columns += 3) {
		struct arena arena = { 0 };
		struct fitted_name rows[COUNT];
		for (unsigned i = 0; i < COUNT; i++)
			rows[i] = (struct fitted_name){
				arena_printf(&arena,
					     "space%u::Class%u<Alpha%u, 日本%u<Gamma%u> "
					     ">::method(Delta%u const&, Epsilon%u const&)",
					     i & 1, i & 2, i & 4, i & 8, i & 16, i & 32, i & 64),
				columns
			};
		name_fit_all(rows, COUNT, columns % 2 ? "…" : "...", &arena);
		for (size_t i = 0; i < COUNT; i++) {
			assert_in_range(width_of(rows[i].shown), 1, columns);
			for (size_t other = 0; other < i; other++)
				assert_string_not_equal(rows[i].shown, rows[other].shown);
		}
		arena_deinit(&arena);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_least_telling_parts_go_first),
		cmocka_unit_test(other_kinds_of_name_keep_their_end),
		cmocka_unit_test(lookalikes_show_where_they_differ),
		cmocka_unit_test(names_stay_distinct_at_every_width),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
