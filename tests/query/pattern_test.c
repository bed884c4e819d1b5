#include "tests/query/frames.h"

static const struct frame_key paint = { "_ZN6Canvas5paintER8DrawInfo", "/lib/libui.so" };
static const struct frame_key unresolved = { NULL, "/lib/libdraw.so" };

static bool matches_as(enum pattern_use use, const char *text, struct frame_key key,
		       const char *shown)
{
	struct pattern *pattern = compiled(text, use);
	bool found = key_matches(pattern, key, shown);
	pattern_destroy(pattern);
	return found;
}

static bool matches_shown(const char *text, struct frame_key key, const char *shown)
{
	return matches_as(PATTERN_FOR_FRAMES, text, key, shown);
}

static bool matches(const char *text, struct frame_key key)
{
	return matches_shown(text, key, NULL);
}

static bool matches_text(const char *text, const char *name)
{
	struct pattern *pattern = compiled(text, PATTERN_FOR_TEXT);
	bool found = pattern_matches_text(pattern, name);
	assert_false(pattern_gave_up(pattern));
	pattern_destroy(pattern);
	return found;
}

static void text_reads_parameters_only_with_a_parenthesis(void **state)
{
	(void)state;
	assert_true(matches("vas::pai", paint));
	assert_false(matches("canvas", paint));
	assert_false(matches("Draw", paint));
	assert_true(matches("paint(Draw", paint));
	assert_true(
		matches("f::{lambda#1}::operator()", (struct frame_key){ "_ZZ1fiENKUlvE_clEv" }));
}

static void the_other_forms_read_their_own_names(void **state)
{
	(void)state;
	assert_true(matches("=Canvas::paint", paint));
	assert_true(matches("=Canvas::paint(DrawInfo&)", paint));
	assert_false(matches("=paint", paint));
	assert_true(matches("re:^Canvas::\\w+\\(Draw", paint));
	assert_true(matches("re:(?i)(canvas)", paint));
	assert_false(matches("re:paint$", paint));
	assert_true(matches("bin:/lib/libui", paint));
	assert_false(matches("bin:Canvas", paint));
}

static void an_unresolved_frame_has_no_name_to_search(void **state)
{
	const struct frame_key mark = { .flags = FRAME_MARK };

	(void)state;
	assert_false(matches("draw", unresolved));
	assert_false(matches("re:draw", unresolved));
	assert_true(matches("=[libdraw.so]", unresolved));
	assert_true(matches("bin:draw", unresolved));
	assert_false(matches("bin:unknown", (struct frame_key){ 0 }));
	assert_true(matches("unknown", mark));
	assert_true(matches("re:^\\[", mark));
}

static void another_shown_name_matches_too(void **state)
{
	(void)state;
	assert_true(matches_shown("=render", paint, "render"));
	assert_true(matches_shown("Draw", paint, "Draw"));
	assert_true(matches_shown("Canvas::paint", paint, "render"));
	assert_true(matches_shown("=C::paint", paint, "C::paint(DrawInfo&)"));
	assert_false(matches_shown("Draw", paint, "C::paint(DrawInfo&)"));
	assert_true(matches_shown("driver", unresolved, "the driver"));

	assert_true(matches_shown("=_ZN6Canvas5paintER8DrawInfo", paint, paint.raw));
	assert_true(matches_shown("6Canvas5paint", paint, paint.raw));
	assert_false(matches_shown("Draw", paint, paint.raw));
	assert_false(matches("6Canvas5paint", paint));
}

static void a_plain_substring_has_no_forms(void **state)
{
	const enum pattern_use plain = PATTERN_PLAIN_SUBSTRING;

	(void)state;
	assert_true(matches_as(plain, "Draw", paint, NULL));
	assert_false(matches_as(plain, "re:paint", paint, NULL));
	assert_true(matches_as(plain, "@pl", (struct frame_key){ "f@plt" }, NULL));
	assert_true(matches_as(plain, "=(", (struct frame_key){ "S::operator=(S)" }, NULL));
	assert_true(matches_as(plain, "unknown", unresolved, NULL));
	assert_false(matches_as(plain, "draw", unresolved, NULL));
}

static void thread_names_are_plain_text(void **state)
{
	(void)state;
	assert_true(matches_text("(1)", "pool (1)"));
	assert_true(matches_text("@frame", "ui@frame"));
	assert_true(matches_text("=main", "main"));
	assert_false(matches_text("=main", "main(1)"));
	assert_true(matches_text("re:^W.rker$", "Wörker"));
	assert_true(matches_text("re:^Worker.*$", "Worker \xe6\x97"));
}

static void alternatives_mean_or(void **state)
{
	static const char *const texts[] = { "=x\033", "@kernel", "bin:draw" };
	struct error err;
	struct pattern *some = pattern_compile(texts, 3, PATTERN_FOR_FRAMES, &err);
	struct pattern *none = pattern_compile(NULL, 0, PATTERN_FOR_FRAMES, &err);

	(void)state;
	assert_true(key_matches(some, unresolved, NULL));
	assert_true(key_matches(some, (struct frame_key){ .flags = FRAME_KERNEL }, NULL));
	assert_false(key_matches(some, paint, NULL));
	assert_string_equal(pattern_describe(some), "'=x�' or '@kernel' or 'bin:draw'");
	assert_false(key_matches(none, paint, NULL));
	pattern_destroy(some);
	pattern_destroy(none);
}

static void mistakes_are_usage_errors(void **state)
{
	static const struct {
		enum pattern_use use;
		const char *text;
		const char *message;
	} cases[] = {
		{ PATTERN_FOR_FRAMES, "", "pattern '': it is empty" },
		{ PATTERN_FOR_FRAMES, "bin:", "pattern 'bin:': it is empty" },
		{ PATTERN_PLAIN_SUBSTRING, "", "pattern '': it is empty" },
		{ PATTERN_FOR_FRAMES, "re:a(",
		  "pattern 're:a(': missing closing parenthesis, at byte 2" },
		{ PATTERN_FOR_FRAMES, "@aloc",
		  "pattern '@aloc': no such set; did you mean '@alloc'?" },
		{ PATTERN_FOR_FRAMES, "@graphics",
		  "pattern '@graphics': no such set; there are @alloc @libc" },
		{ PATTERN_FOR_TEXT, "@alloc", "pattern '@alloc': this form is for functions" },
		{ PATTERN_FOR_TEXT, "bin:x", "pattern 'bin:x': this form is for functions" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const char *texts[] = { "re:fine", cases[i].text };
		struct error err;
		assert_null(pattern_compile(texts, 2, cases[i].use, &err));
		assert_int_equal(err.kind, ERROR_USAGE);
		assert_memory_equal(err.text, cases[i].message, strlen(cases[i].message));
	}
}

static void a_runaway_regex_gives_up_and_says_so(void **state)
{
	struct pattern *pattern = compiled("re:^(0+)+$", PATTERN_FOR_TEXT);
	AUTO_FREE char *name = mem_printf("%060dx", 0);
	AUTO_FREE char *long_name = mem_printf("a%0100000db", 0);

	(void)state;
	assert_false(pattern_gave_up(pattern));
	assert_false(pattern_matches_text(pattern, name));
	assert_true(pattern_gave_up(pattern));
	assert_true(pattern_matches_text(pattern, "000"));
	pattern_destroy(pattern);
	assert_true(matches_text("re:a.*?b", long_name));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(text_reads_parameters_only_with_a_parenthesis),
		cmocka_unit_test(the_other_forms_read_their_own_names),
		cmocka_unit_test(an_unresolved_frame_has_no_name_to_search),
		cmocka_unit_test(another_shown_name_matches_too),
		cmocka_unit_test(a_plain_substring_has_no_forms),
		cmocka_unit_test(thread_names_are_plain_text),
		cmocka_unit_test(alternatives_mean_or),
		cmocka_unit_test(mistakes_are_usage_errors),
		cmocka_unit_test(a_runaway_regex_gives_up_and_says_so),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
