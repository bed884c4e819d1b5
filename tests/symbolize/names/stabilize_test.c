#include "tests/symbolize/names/expect.h"

static void what_varies_between_builds_goes(void **state)
{
	static const struct name_case cases[] = {
		{ "f.cold", "f" },
		{ "f.cold.2", "f" },
		{ "f.isra.0.part.12", "f" },
		{ "f.llvm.1234567890", "f" },
		{ "f.__uniq.123.llvm.456", "f" },
		{ "f$0123456789abcdef0123456789abcdef", "f" },
		{ "f.constprop.0 [ext4]", "f [ext4]" },
		{ "memcpy@GLIBC_2.14@plt", "memcpy@plt" },
		{ "f(int) [clone .isra.0] [clone .cold]", "f(int)" },
		{ "f(int) (.llvm.123)", "f(int)" },
		{ "std::__1::f[abi:ne180100](int)", "std::__1::f(int)" },
		{ "f()::{lambda(int)#12}::operator()(int)", "f()::{lambda(int)}::operator()(int)" },
		{ "f()::'lambda3'(int)::operator()(int)", "f()::'lambda'(int)::operator()(int)" },
		{ "g<f()::$_17>(int)", "g<f()::$_>(int)" },
		{ "app::run::h0123456789abcdef", "app::run" },
		{ "app[8f2c1b77aa01d3e4]::run::{closure#2}", "app::run::{closure}" },
		{ "main.(*T).run.func12", "main.(*T).run.func" },
		{ "a.B.lambda$run$3", "a.B.lambda$run$" },
		{ "void a.B.lambda$run$3(int)", "void a.B.lambda$run$(int)" },
		{ "a.B$$Lambda$14/0x0000000800066840.run", "a.B$$Lambda.run" },
		{ "a.B$$ExternalSyntheticLambda7.run", "a.B$$ExternalSyntheticLambda.run" },
	};

	(void)state;
	expect_names(name_stabilize, cases);
}

static void a_script_loses_its_tier_line_and_checkout(void **state)
{
	static const struct name_case cases[] = {
		{ "JS:*sum /ci/1/app.js:1:18", "JS:sum app.js" },
		{ "JS:*'sum file:///my ci/app.js:21:8", "JS:sum app.js" },
		{ "LazyCompile:~get size /a/node_modules/lru/index.js:7",
		  "JS:get size lru/index.js" },
		{ "Script:~ /ci/app.js:1:1", "JS: app.js" },
		{ "JS:^open node:internal/fs/utils:12:3", "JS:open node:internal/fs/utils" },
		{ "enc (pkg/w.py:4)", "enc (pkg/w.py)" },
		{ "_load (<frozen importlib._bootstrap>:1176)",
		  "_load (<frozen importlib._bootstrap>)" },
		{ "py::enc:/ci/2/w.py", "py::enc:w.py" },
		{ "JS::Call(JSContext*, int)" },
		{ "Builtin:ArrayPush" },
		{ "JS:" },
	};

	(void)state;
	expect_names(name_stabilize, cases);
}

static void what_someone_named_stays(void **state)
{
	static const struct name_case cases[] = {
		{ "sha256" },	 { "f(int)" },	       { "std::array<int, 3>::at(unsigned long)" },
		{ "main.part" }, { "main.func2d" },    { "a.B.cold" },
		{ "a.B$1.run" }, { "a.B.access$100" }, { "python3.11" },
		{ ".cold" },	 { "[libc.so.6]" },
	};

	(void)state;
	expect_names(name_stabilize, cases);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_varies_between_builds_goes),
		cmocka_unit_test(a_script_loses_its_tier_line_and_checkout),
		cmocka_unit_test(what_someone_named_stays),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
