#include "tests/support/scratch.h"

#include <string.h>

#include "symbolize/runtime/runtime.h"

static const char mapping[] =
	"# compiler: R8\n"
	"com.example.Player -> a.b:\r\n"
	"# {\"id\":\"sourceFile\",\"fileName\":\"Player.kt\"}\n"
	"    int score -> a\n"
	"    void jump() -> a\n"
	"    1:4:void com.example.Timer.tick():20:23 -> b\n"
	"    1:4:void update(long,int[]):57 -> b\n"
	"    5:5:void update$lambda$0():0 -> b\n"
	"      # {\"id\":\"com.android.tools.r8.residualsignature\",\"signature\":\"()V\"}\n"
	"      # {\"id\":\"com.android.tools.r8.synthesized\"}\n"
	"    int access$000(com.example.Player) -> c\n"
	"      # {\"id\":\"com.android.tools.r8.synthesized\"}\n"
	"    1:1:void com.example.Player$Stats.reset():9:9 -> d\n"
	"    void first(int) -> e\n"
	"    void second(long) -> e\n"
	"com.example.Player$$Lambda -> a.c:\n"
	"# {\"id\":\"com.android.tools.r8.synthesized\"}\n"
	"\n"
	"\tvoid has a space() -> a\n";

static void assert_restores(struct proguard *proguard, const char *method, const char *original)
{
	AUTO_FREE char *restored = proguard_restore(proguard, method);
	assert_string_equal(restored ? restored : "(unlisted)", original);
}

static void restores_classes_and_methods(void **state)
{
	(void)state;
	struct error err;
	struct proguard *proguard = proguard_parse(mapping, strlen(mapping), &err);
	assert_non_null(proguard);

	assert_restores(proguard, "a.b.a", "com.example.Player.jump");
	assert_restores(proguard, "void a.b.a(int, a.b)", "com.example.Player.jump");
	assert_restores(proguard, "a.b.b", "com.example.Player.update");
	assert_restores(proguard, "a.b.c", "com.example.Player.access$000");
	assert_restores(proguard, "a.b.d", "com.example.Player$Stats.reset");
	assert_restores(proguard, "a.b.e", "com.example.Player.second");
	assert_restores(proguard, "a.b.onCreate", "com.example.Player.onCreate");
	assert_restores(proguard, "a.c.a", "com.example.Player$$Lambda.has a space");
	assert_restores(proguard, "a.z.a", "(unlisted)");
	assert_restores(proguard, "com.example.Player.a", "(unlisted)");
	assert_restores(proguard, "a", "(unlisted)");
	proguard_destroy(proguard);
}

static void only_a_name_that_several_methods_share_is_warned_of(void **state)
{
	(void)state;
	struct error err;
	struct warnings warnings = { 0 };
	struct proguard *proguard = proguard_parse(mapping, strlen(mapping), &err);

	/* A field, an inlined call and R8's own lambda do not count. */
	assert_restores(proguard, "a.b.a", "com.example.Player.jump");
	assert_restores(proguard, "a.b.b", "com.example.Player.update");
	proguard_warn(proguard, &warnings);
	assert_int_equal(warnings.list.count, 0);

	assert_restores(proguard, "a.b.e", "com.example.Player.second");
	proguard_warn(proguard, &warnings);
	assert_int_equal(warnings.list.count, 1);
	assert_string_equal(warnings.list.items[0].name, "e");
	assert_string_equal(warnings.list.items[0].other_name, "com.example.Player");
	warnings_deinit(&warnings);
	proguard_destroy(proguard);
}

static void a_later_file_replaces_a_class_with_its_methods(void **state)
{
	(void)state;
	const char *paths[] = { scratch_write_text("app.txt", mapping),
				scratch_write_text("empty.txt", "# nothing was renamed\n"),
				scratch_write_text("lib.txt",
						   "lib.Codec -> a.b:\n    void decode() -> a") };
	struct error err;
	struct proguard *proguard = proguard_read(paths, COUNT_OF(paths), &err);
	assert_non_null(proguard);

	assert_restores(proguard, "a.b.a", "lib.Codec.decode");
	assert_restores(proguard, "a.b.b", "lib.Codec.b");
	assert_restores(proguard, "a.c.b", "com.example.Player$$Lambda.b");
	proguard_destroy(proguard);
}

static void what_is_no_mapping_is_an_error_with_the_line(void **state)
{
	(void)state;
	const char *texts[] = {
		"# rules\n-keep class com.example.** { *; }\n",
		"\n    void orphan() -> a\n",
		"A -> a:\nB -> b\n",
		"A -> a:\nB -> :\n",
		"A -> a:\n    void cut() -> \n",
		"A -> a:\n    void () -> a\n",
	};
	const char *expected = "bad.txt: line 2: not a ProGuard or R8 mapping";

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		struct error err;
		const char *paths[] = { scratch_write_text("good.txt", mapping), "bad.txt" };
		scratch_write_text("bad.txt", texts[i]);
		assert_null(proguard_read(paths, COUNT_OF(paths), &err));
		assert_memory_equal(err.text, expected, strlen(expected));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(restores_classes_and_methods),
		cmocka_unit_test(only_a_name_that_several_methods_share_is_warned_of),
		scratch_test(a_later_file_replaces_a_class_with_its_methods),
		scratch_test(what_is_no_mapping_is_an_error_with_the_line),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
