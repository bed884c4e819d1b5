#include <string.h>

#include "tests/symbolize/names/expect.h"

static void return_types_and_parameters_go(void **state)
{
	static const struct name_case cases[] = {
		{ "main" },
		{ "f(DrawInfo&)", "f" },
		{ "void f(int)", "f" },
		{ "ns::S::get(int) const &&", "ns::S::get" },
		{ "S::~S()", "S::~S" },
		{ "(anonymous namespace)::f(int)", "(anonymous namespace)::f" },
		{ "char* a::(anonymous namespace)::f<int>(int)",
		  "a::(anonymous namespace)::f<int>" },
		{ "std::vector<int, A<int> > f<unsigned long>(B<C<int> >)", "f<unsigned long>" },
		{ "std::function<void (int&)>::operator()(int&) const",
		  "std::function<void (int&)>::operator()" },
		{ "void run<std::function<void(int&)>>(int)", "run<std::function<void(int&)>>" },
		{ "void f<(char)97, (E)1, void (S::*)(int) const>()",
		  "f<(char)97, (E)1, void (S::*)(int) const>" },
		{ "std::enable_if<(N)<(3), void>::type f<2>()", "f<2>" },
		{ "std::enable_if<((N)>(3)), int>::type f<4>()", "f<4>" },
		{ "decltype (({parm#1}->begin)()) first<V>(V&)", "first<V>" },
		{ "void (*get<int>(int))(char)", "get<int>" },
		{ "void (* (*get<int>(int))(long))(char)", "get<int>" },
		{ "int (S::*get<int>())(char) const", "get<int>" },
		{ "int (&get<int>()) [3]", "get<int>" },
		{ "void f<int>(int) requires C<int> && (D<int>)", "f<int>" },
		{ "S::name[abi:cxx11]() const", "S::name" },
		{ "S::{unnamed type#1}::f(int)", "S::{unnamed type#1}::f" },
	};

	(void)state;
	expect_names(name_qualify, cases);
}

static void operators_keep_their_symbols(void **state)
{
	static const struct name_case cases[] = {
		{ "S::operator()" },
		{ "S::operator()(int) const", "S::operator()" },
		{ "bool operator< <int>(A<int>, A<int>)", "operator< <int>" },
		{ "bool operator<<int>(A<int>, A<int>)", "operator<<int>" },
		{ "O& std::operator<< <char>(O&, char)", "std::operator<< <char>" },
		{ "O& std::operator<<<char>(O&, char)", "std::operator<<<char>" },
		{ "I& operator>><char>(I&, char&)", "operator>><char>" },
		{ "void call<&S::operator<, int>(int)", "call<&S::operator<, int>" },
		{ "operator new(unsigned long)", "operator new" },
		{ "void* S::operator new[]<int>(unsigned long, int)", "S::operator new[]<int>" },
		{ "operator delete[](void*)", "operator delete[]" },
		{ "operator\"\" _km(long double)", "operator\"\" _km" },
		{ "S::operator bool() const", "S::operator bool" },
		{ "S::operator newtype() const", "S::operator newtype" },
		{ "S::operator unsigned long const*()", "S::operator unsigned long const*" },
		{ "S::operator std::function<void ()>() const",
		  "S::operator std::function<void ()>" },
		{ "S::operator void (*)()() const", "S::operator void (*)()" },
		{ "void my_operator<int>(int)", "my_operator<int>" },
	};

	(void)state;
	expect_names(name_qualify, cases);
}

static void local_scopes_lose_their_parameters(void **state)
{
	static const struct name_case cases[] = {
		{ "f(DrawInfo&)::Local::run(int)", "f::Local::run" },
		{ "S::f(int) const &::{lambda()#2}::operator()() const",
		  "S::f::{lambda#2}::operator()" },
		{ "auto S::operator()(int)::$_0::operator()<int>(int) const",
		  "S::operator()::$_0::operator()<int>" },
		{ "void f<int>(Draw)::'lambda0'()::operator()() const",
		  "f<int>::'lambda0'::operator()" },
		{ "H<void (), f(Draw&)::{lambda()#1}>::call(D&)",
		  "H<void (), f::{lambda#1}>::call" },
		{ "each<main()::<lambda()> >", "each<main::<lambda> >" },
	};

	(void)state;
	expect_names(name_qualify, cases);
}

static void what_tools_add_goes_or_stays(void **state)
{
	static const struct name_case cases[] = {
		{ "f(int) [clone .isra.0] [clone .cold]", "f" },
		{ "f(int) const (.isra.0.part.1)", "f" },
		{ "_int_malloc.part.0.cold", "_int_malloc" },
		{ "ext4_read.isra.0 [ext4]", "ext4_read" },
		{ "memcpy@@GLIBC_2.14", "memcpy" },
		{ "malloc@plt" },
		{ "@plt" },
		{ "void f<int>(int)@plt", "f<int>@plt" },
		{ "non-virtual thunk to S::f(int)", "non-virtual thunk to S::f" },
		{ "[linker]void f<int>(int)", "[linker]f<int>" },
		{ "core::fmt::write::h0123456789abcdef", "core::fmt::write" },
		{ "[libfoo.so]" },
	};

	(void)state;
	expect_names(name_qualify, cases);
}

static void other_languages_keep_their_words(void **state)
{
	static const struct name_case cases[] = {
		{ "<alloc::vec::Vec<T> as core::ops::Drop>::drop" },
		{ "<fn(u8) -> u8 as core::ops::Fn<(u8,)>>::call" },
		{ "core::ptr::drop_in_place::<(A, [u8; 4])>" },
		{ "fmt.(*pp).print" },
		{ "slices.Sort[go.shape.interface { End() int }]" },
		{ "main.part" },
		{ "runtime.init.0" },
		{ "android.view.View.draw" },
		{ "a.B.cold" },
		{ "a.B.c [DEDUPED]" },
		{ "java.lang.Object[] a.B$C.get(int, a.D)", "a.B$C.get" },
		{ "void a.B.<init>()", "a.B.<init>" },
		{ "java/lang/String.split(I)[Ljava/lang/String;", "java/lang/String.split" },
		{ "a.B.run()V", "a.B.run" },
		{ "instance void [App] A.B::Run(int32)[OptimizedTier1]", "A.B::Run" },
		{ "JS:*foo /a b/c.js:1:2" },
		{ "JS:~get x /my dir (1)/a.b(2)" },
		{ "LazyCompile:~ (x)" },
		{ "RegExp:a b.c(d|e)" },
		{ "py::f:/a b/c.py" },
		{ "render (app.py:12)" },
		{ "StubRoutines (1)" },
		{ "I2C/C2I adapters(0xbb)", "I2C/C2I adapters" },
	};

	(void)state;
	expect_names(name_qualify, cases);
}

static void broken_names_are_harmless(void **state)
{
	static const struct name_case cases[] = {
		{ ")(" },	{ "f(int" },	 { "f)" }, { "a>b(int)", "a>b" },
		{ "operator" }, { "operator " }, { "()" },
	};

	(void)state;
	expect_names(name_qualify, cases);
}

static void every_operator_is_known(void **state)
{
	static const char *const symbols[] = {
		"+",  "-",  "*",  "/",	 "%",	"^",   "&",  "|",  "~",	 "!",
		"=",  "<",  ">",  "+=",	 "-=",	"*=",  "/=", "%=", "^=", "&=",
		"|=", "<<", ">>", "<<=", ">>=", "==",  "!=", "<=", ">=", "<=>",
		"&&", "||", "++", "--",	 ",",	"->*", "->", "()", "[]", " co_await"
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(symbols); i++) {
		AUTO_FREE char *full =
			mem_printf("R<int> S<T>::operator%s(A<B>) const", symbols[i]);
		AUTO_FREE char *expected = mem_printf("S<T>::operator%s", symbols[i]);
		AUTO_FREE char *name = name_qualify(full);
		assert_string_equal(name, expected);
	}
}

static void lambdas_with_one_number_stay_distinct(void **state)
{
	static const char *const pairs[][2] = {
		{ "f()::{lambda(Draw&)#1}::operator()(Draw&) const",
		  "f()::{lambda(int)#1}::operator()(int) const" },
		{ "f()::'lambda'(Draw&)::operator()(Draw&) const",
		  "f()::'lambda'(int)::operator()(int) const" },
		{ "void each<f()::{lambda(Draw&)#1}>(int)", "void each<f()::{lambda()#1}>(int)" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(pairs); i++) {
		AUTO_FREE char *first = name_qualify(pairs[i][0]);
		AUTO_FREE char *second = name_qualify(pairs[i][1]);
		assert_null(strstr(first, "Draw"));
		assert_string_not_equal(first, second);
	}
}

/* Were any of these quadratic or recursive, the test would not end. */
static void huge_names_are_no_trouble(void **state)
{
	static const char *const pieces[] = { "(",	   ")",	    "<",    "(a)",
					      "operator ", "[abi:", "a[b]", " const" };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(pieces); i++) {
		AUTO_BUFFER struct buffer full = { 0 };
		buffer_puts(&full, "f(x)::");
		while (full.size < 1 << 20)
			buffer_puts(&full, pieces[i]);
		AUTO_FREE char *name = name_qualify(buffer_text(&full));
		assert_memory_equal(name, "f::", 3);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(return_types_and_parameters_go),
		cmocka_unit_test(operators_keep_their_symbols),
		cmocka_unit_test(local_scopes_lose_their_parameters),
		cmocka_unit_test(what_tools_add_goes_or_stays),
		cmocka_unit_test(other_languages_keep_their_words),
		cmocka_unit_test(broken_names_are_harmless),
		cmocka_unit_test(every_operator_is_known),
		cmocka_unit_test(lambdas_with_one_number_stay_distinct),
		cmocka_unit_test(huge_names_are_no_trouble),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
