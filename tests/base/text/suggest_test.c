#include <string.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/text/suggest.h"
#include "tests/support/scratch.h"

#define DRAW "android::uirenderer::renderthread::CanvasContext::draw"

static void assert_suggests(const char *word, const char *const *candidates, size_t count,
			    const char *expected)
{
	AUTO_FREE char *message = suggest(word, candidates, count);
	assert_string_equal(message, expected);
}

static void typos_find_their_word(void **state)
{
	static const char *const words[] = { "split",	"callee-split", "spans",
					     "top",	"export",	"--depth",
					     "--symfs", "--symdir",	"forward",
					     DRAW };
	static const char *const cases[][2] = {
		{ "splt", "; did you mean 'split'?" },
		{ "spllit", "; did you mean 'split'?" },
		{ "SPLIT", "; did you mean 'split'?" },
		{ "tpo", "; did you mean 'top'?" },
		{ "--dept", "; did you mean '--depth'?" },
		{ "--sym", "; did you mean '--symfs' or '--symdir'?" },
		{ "CanvasContxt::draw", "; did you mean '" DRAW "'?" },
		{ "drwa", "; did you mean '" DRAW "'?" },
		{ "", "" },
		{ "t", "" },
		{ "--xyz", "" },
		{ "frobnicate", "" },
		{ "top", "" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_suggests(cases[i][0], words, COUNT_OF(words), cases[i][1]);
	assert_suggests("split", NULL, 0, "");
}

static void order_and_repeats_do_not_matter(void **state)
{
	static const char *const twice[] = { "D::run",	  "B::run", "Long::run", "A::run",
					     "B::run",	  "C::run", "D::run",	 "B::run",
					     "Long::run", "A::run", "B::run",	 "C::run" };

	(void)state;
	for (size_t first = 0; first < 6; first++)
		assert_suggests("rnu", twice + first, 6,
				"; did you mean 'A::run', 'B::run' or 'C::run'?");
}

static void a_long_word_is_known_by_both_ends(void **state)
{
	static const char *const names[] = { DRAW "<" DRAW ">::prepare",
					     DRAW "<" DRAW ">::finish" };

	(void)state;
	assert_suggests(DRAW "<" DRAW ">::finsh", names, 2,
			"; did you mean '" DRAW "<" DRAW ">::finish'?");
}

static void the_message_is_short_and_printable(void **state)
{
	AUTO_FREE char *name = mem_printf("\033render<%0100000d>::go", 0);
	AUTO_FREE char *expected = mem_printf("; did you mean '�render<%072d...%075d>::go'?", 0, 0);

	(void)state;
	assert_suggests("rendr", (const char *[]){ name }, 1, expected);
}

static void one_is_found_among_many(void **state)
{
	struct arena arena = { 0 };
	string_list names = { 0 };

	(void)state;
	for (int i = 0; i < 100000; i++)
		array_push(&names,
			   i == 77777 ? DRAW : arena_printf(&arena, "android::Context%d::draw", i));
	assert_suggests("CanvasContxt::draw", names.items, names.count,
			"; did you mean '" DRAW "'?");
	array_free(&names);
	arena_deinit(&arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(typos_find_their_word),
		cmocka_unit_test(order_and_repeats_do_not_matter),
		cmocka_unit_test(a_long_word_is_known_by_both_ends),
		cmocka_unit_test(the_message_is_short_and_printable),
		cmocka_unit_test(one_is_found_among_many),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
