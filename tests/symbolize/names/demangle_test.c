#include <pthread.h>
#include <string.h>

#include "symbolize/names/llvm_demangler.h"
#include "tests/symbolize/names/expect.h"

static void cxx_is_demangled_with_its_suffixes(void **state)
{
	static const struct name_case cases[] = {
		{ "_ZNK1S3getEi", "S::get(int) const" },
		{ "_Z1fIiEvT_", "void f<int>(int)" },
		{ "_Z1fSs", "f(std::string)" },
		{ "_Z1fi.isra.0.cold", "f(int) [clone .isra.0] [clone .cold]" },
		{ "_Znwm@plt", "operator new(unsigned long)@plt" },
		{ "_Z1fi@@LIB_1.2", "f(int)@@LIB_1.2" },
		{ "_Z1fi [mod]", "f(int) [mod]" },
		{ "_ZN12_GLOBAL__N_11fEv$0123456789abcdef0123456789abcdef",
		  "(anonymous namespace)::f()" },
		{ "__dl__Z1fi", "[linker]f(int)" },
		{ "__dl_malloc", "[linker]malloc" },
		/* No libiberty knows this parameter's type. */
		{ "_ZN1S3getEDq", "S::get" },
		{ "_ZZ4mainENK1SclEDq", "main::S::operator()" },
		{ "_ZN1SIiE3getITk1CDqEEvv", "S<int>::get" },
	};

	(void)state;
	expect_names(name_demangle, cases);
}

static void symbols_of_clang_18_are_spelled_like_older_ones(void **state)
{
	static const struct name_case cases[] = {
		{ "_ZN3geo10by_conceptITkSt8integraliEEvT_", "void geo::by_concept<int>(int)" },
		{ "_ZN3geo11by_requiresIiQgtstT_Li1EEEvS1_.cold",
		  "void geo::by_requires<int>(T) [clone .cold]" },
		{ "_Z7by_autoITnDaLi3EEvv@plt", "void by_auto<3>()@plt" },
		{ "_ZNK3BoxIiE3getEvQsr3stdE8integralIT_E",
		  "Box<int>::get() const requires std::integral<T>" },
		{ "_ZN3BoxIiEFeqES0_S0_", "Box<int>::operator==(Box<int>, Box<int>)" },
		{ "_Z1fITk1C1AI1BIiEEEvDn", "void f<A<B<int> > >(decltype(nullptr))" },
		{ "_ZZ1fITk1CiEvvENKUliE0_clEi",
		  "void f<int>()::{lambda(int)#2}::operator()(int) const" },
		{ "_ZrsITk1CiEvv", "void operator>><int>()" },
		{ "_ZlsITk1CiEvv", "void operator<< <int>()" },
	};

	(void)state;
	if (!llvm_demangler_is_present())
		skip();
	expect_names(name_demangle, cases);
}

static void rust_loses_its_hashes(void **state)
{
	static const struct name_case cases[] = {
		{ "_ZN3app3run17h0123456789abcdefE", "app::run" },
		{ "_ZN3app3run17h0123456789abcdefE.llvm.123", "app::run" },
		{ "_ZN30_$LT$T$u20$as$u20$app..Run$GT$3run17h0123456789abcdefE",
		  "<T as app::Run>::run" },
		{ "_RNvCs1234_3app3run", "app::run" },
		{ "_RNvCs1234_3app3run.llvm.123", "app::run" },
		{ "_RNvCs1234_3app3run@plt", "app::run@plt" },
		{ "_RINvC3app3runFG_RL0_hEuE", "app::run::<for<'a> fn(&'a u8)>" },
		{ "_RNvCsaFG1234_3app7CFGuard", "app::CFGuard" },
	};

	(void)state;
	expect_names(name_demangle, cases);
}

static void the_rest_is_unchanged(void **state)
{
	static const struct name_case cases[] = {
		{ "main" },
		{ "i" },
		{ "_Z" },
		{ "_R" },
		{ "_Rules" },
		{ "_Z3D_setup" },
		{ "_ZN1S3ge" },
		{ "f.part.0" },
		{ "memcpy@GLIBC_2.14" },
		{ "fmt.(*pp).print" },
		{ "JS:*foo /a b/c.js:1:2" },
	};

	(void)state;
	expect_names(name_demangle, cases);
}

static void repeat(struct buffer *into, const char *text, size_t count)
{
	while (count--)
		buffer_puts(into, text);
}

static void *demangle_in_thread(void *raw)
{
	return name_demangle(raw);
}

/* On the stack that names.h asks for. Empties the buffer. */
static bool is_demangled(struct buffer *symbol)
{
	AUTO_FREE char *raw = buffer_release(symbol);
	AUTO_FREE void *name = NULL;
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 2 << 20);
	assert_int_equal(pthread_create(&thread, &attributes, demangle_in_thread, raw), 0);
	pthread_join(thread, &name);
	pthread_attr_destroy(&attributes);
	return strcmp(name, raw) != 0;
}

static void long_symbols_are_demangled_up_to_the_limit(void **state)
{
	struct buffer symbol = { 0 };

	(void)state;
	buffer_printf(&symbol, "_Z8000f%07999dv", 0);
	assert_true(is_demangled(&symbol));
	buffer_printf(&symbol, "_Z9000f%08999dv", 0);
	assert_false(is_demangled(&symbol));
}

/* Arguments of a template, each of which holds the one before it twice. S_ is the template. */
static void append_doublings(struct buffer *symbol, int count)
{
	static const char ids[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

	buffer_puts(symbol, "1AI1B");
	for (int i = 0; i < count; i++)
		buffer_printf(symbol, "S_IS%c_S%c_E", ids[i], ids[i]);
	buffer_puts(symbol, "E");
}

static bool doublings_are_demangled(const char *start, int count)
{
	struct buffer symbol = { 0 };
	buffer_puts(&symbol, start);
	append_doublings(&symbol, count);
	return is_demangled(&symbol);
}

static void exponential_cxx_stays_raw(void **state)
{
	(void)state;
	assert_true(doublings_are_demangled("_Z1f", 8));
	assert_false(doublings_are_demangled("_Z1f", 36));
	/* A pack's pattern is searched before anything is printed. */
	assert_true(doublings_are_demangled("_Z1fDp", 8));
	assert_false(doublings_are_demangled("_Z1fDp", 36));
}

/* The second element of each pack holds the one before twice, down to a pack with no second. */
static bool uneven_packs_are_demangled(int count)
{
	struct buffer symbol = { 0 };

	buffer_puts(&symbol, "_Z1fITk1CiJiE");
	for (int i = 0; i < count; i++)
		buffer_printf(&symbol, "JiJT%d_T%d_EE", i, i);
	buffer_printf(&symbol, "EvDpT%d_", count);
	return is_demangled(&symbol);
}

/* Each expands an empty pack, in a pattern that holds the one before twice. */
static bool empty_expansions_are_demangled(int count)
{
	struct buffer symbol = { 0 };

	buffer_puts(&symbol, "_Z4AJEXITk1CiJEi");
	for (int i = 1; i <= count; i++)
		buffer_printf(&symbol, "Dp1AIT0_T%d_T%d_E", i, i);
	buffer_puts(&symbol, "Evv");
	return is_demangled(&symbol);
}

static void packs_that_take_time_and_print_nothing_are_bounded(void **state)
{
	(void)state;
	assert_int_equal(uneven_packs_are_demangled(3), llvm_demangler_is_present());
	assert_false(uneven_packs_are_demangled(60));
	assert_int_equal(empty_expansions_are_demangled(3), llvm_demangler_is_present());
	assert_false(empty_expansions_are_demangled(60));
}

static void cxx_that_would_hang_or_overflow_stays_raw(void **state)
{
	struct buffer symbol = { 0 };

	(void)state;
	buffer_puts(&symbol, "_ZN1Acv");
	repeat(&symbol, "T_I", 600);
	buffer_puts(&symbol, "i");
	repeat(&symbol, "E", 601);
	assert_false(is_demangled(&symbol));

	buffer_puts(&symbol, "_Z1fIiEv");
	repeat(&symbol, "S_IRT_E", 450);
	assert_int_equal(is_demangled(&symbol), llvm_demangler_is_present());

	/* Each pack holds the one before it twice, and all are empty, so nothing is printed. */
	buffer_puts(&symbol, "_Z1fITk1CJJEEJJT_T_EE");
	for (int i = 0; i < 60; i++)
		buffer_printf(&symbol, "JJT%d_T%d_EE", i, i);
	buffer_puts(&symbol, "Evv");
	assert_false(is_demangled(&symbol));

	for (const char *nesting = "PFIJANZKM"; *nesting; nesting++) {
		buffer_puts(&symbol, "_Z1fI");
		repeat(&symbol, (char[]){ *nesting, 0 }, NAME_MANGLED_MAX - 8);
		assert_false(is_demangled(&symbol));
	}
}

/* Each tuple holds the one before it twice, by its offset in base 62. */
static bool rust_doublings_are_demangled(int count)
{
	static const char digits[] =
		"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
	struct buffer symbol = { 0 };

	buffer_puts(&symbol, "_RINvC1a1f");
	size_t before = symbol.size - 3;
	buffer_puts(&symbol, "h");
	for (int i = 0; i < count; i++) {
		char reference[] = { 'B', digits[before / 62], digits[before % 62], '_', 0 };
		before = symbol.size - 3;
		buffer_printf(&symbol, "T%s%sE", reference, reference);
	}
	buffer_puts(&symbol, "E");
	return is_demangled(&symbol);
}

static void endless_rust_stays_raw(void **state)
{
	static const struct name_case lifetimes[] = {
		{ "_RINvC1a1fFGzzzzzzzzzz_EuE" },
		{ "_RNvC1a1fINvC1a1gFGzzzzzzzzzz_EuE" },
	};

	(void)state;
	assert_true(rust_doublings_are_demangled(8));
	assert_false(rust_doublings_are_demangled(60));
	expect_names(name_demangle, lifetimes);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(cxx_is_demangled_with_its_suffixes),
		cmocka_unit_test(symbols_of_clang_18_are_spelled_like_older_ones),
		cmocka_unit_test(rust_loses_its_hashes),
		cmocka_unit_test(the_rest_is_unchanged),
		cmocka_unit_test(long_symbols_are_demangled_up_to_the_limit),
		cmocka_unit_test(exponential_cxx_stays_raw),
		cmocka_unit_test(packs_that_take_time_and_print_nothing_are_bounded),
		cmocka_unit_test(cxx_that_would_hang_or_overflow_stays_raw),
		cmocka_unit_test(endless_rust_stays_raw),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
