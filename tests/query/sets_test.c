#include "query/match/canonical_name.h"
#include "query/match/set_members.h"
#include "tests/query/frames.h"

#include <ctype.h>

struct membership {
	const char *sets; /* all that hold the frame, in their usual order */
	struct frame_key key;
};

static void expect_memberships(const struct membership *cases, size_t count)
{
	const char *const *names = pattern_set_names;

	for (size_t set = 0; set < SET_COUNT; set++) {
		struct pattern *pattern = compiled(names[set], PATTERN_FOR_FRAMES);
		for (size_t i = 0; i < count; i++) {
			bool expected = strstr(cases[i].sets, names[set]);
			if (key_matches(pattern, cases[i].key, NULL) != expected)
				fail_msg("%s in %s should be %d",
					 cases[i].key.raw ? cases[i].key.raw : cases[i].key.binary,
					 names[set], expected);
		}
		pattern_destroy(pattern);
	}
}

static void allocators_are_known_by_name(void **state)
{
	static const struct membership cases[] = {
		{ "@alloc", { "malloc" } },
		{ "@alloc", { "cfree@GLIBC_2.2.5" } },
		{ "@alloc @libc", { "__GI___libc_malloc" } },
		{ "@alloc", { "_int_malloc.part.0" } },
		{ "@alloc", { "_Znwm" } },
		{ "@alloc", { "_ZdaPvm" } },
		{ "@alloc @plt", { "malloc@plt" } },
		{ "@alloc @plt", { "_Znwm@plt" } },
		{ "@alloc @libc", { "__dl_malloc" } },
		{ "@alloc",
		  { "scudo::Allocator<scudo::Config, &(init)>::allocate(unsigned long)" } },
		{ "@alloc @locks", { "scudo::HybridMutex::lock()" } },
		{ "@alloc", { "je_tcache_alloc_small_hard" } },
		{ "@alloc", { "tcmalloc::ThreadCache::FetchFromCentralCache(unsigned int)" } },
		{ "@alloc", { "tc_newarray" } },
		{ "@alloc", { "mi_page_free_list_extend(mi_page_s*)" } },
		{ "@alloc", { "nontrivial_free" } },
		{ "@alloc @stl",
		  { "std::__ndk1::allocator<A<int> >::allocate[abi:v170](unsigned long)" } },
		{ "@alloc @stl", { "__rustc::__rust_dealloc" } },
		{ "@alloc @stl", { "<alloc::alloc::Global as core::alloc::Allocator>::grow" } },
	};

	(void)state;
	expect_memberships(cases, COUNT_OF(cases));
}

static void the_users_code_is_in_no_set(void **state)
{
	static const struct membership cases[] = {
		{ "", { "Pool::freeze()" } },
		{ "", { "Pool::free(void*)" } },
		{ "", { "Pool::operator new(unsigned long)" } },
		{ "", { "freeze" } },
		{ "", { "my_malloc" } },
		{ "", { "memcpy_checked" } },
		{ "", { "__read_config" } },
		{ "", { "free(Node*)" } },
		{ "", { "arena_alloc", "/bin/app" } },
		{ "", { "alloc_slot", "/bin/app" } },
		{ "", { "mi_write" } },
		{ "", { "mystd::sort()" } },
		{ "", { "app::std::sort()" } },
		{ "", { "std::vector<int> load<int>(std::string const&)" } },
		{ "", { "operator<<(std::ostream&, Point)" } },
		{ "", { "core::Engine::run()" } },
		{ "", { "core::io::open(char const*)" } },
		{ "", { "<app::Point as core::fmt::Debug>::fmt" } },
		{ "", { "<&app::List as core::iter::IntoIterator>::into_iter" } },
		{ "", { "<alloc::vec::Vec<fn() -> u8> as app::Encode>::encode" } },
		{ "", { "<u8 as app::Encode>::encode" } },
		{ "", { "<<u8 as app::Encode>::encode::{closure#0} as core::ops::Fn<()>>::call" } },
		{ "", { "main.free" } },
		{ "", { "draw", "/lib/libcairo.so.2" } },
		{ "", { "draw", "/libc.so.d/libcore.so" } },
		{ "", { "link", "/usr/bin/ld" } },
		{ "", { "free", .flags = FRAME_JIT } },
	};

	(void)state;
	expect_memberships(cases, COUNT_OF(cases));
}

static void standard_libraries_are_known_in_any_binary(void **state)
{
	static const struct membership cases[] = {
		{ "@stl",
		  { "void std::vector<app::Point>::_M_realloc_insert<app::Point>(app::Point&&)" } },
		{ "@stl", { "std::__1::__tree<int>::destroy(int*)" } },
		{ "@stl", { "virtual thunk to std::ostream::~basic_ostream()" } },
		{ "@stl", { "__cxa_throw" } },
		{ "@stl", { "core::ptr::drop_in_place::<(app::A, app::B)>" } },
		{ "@stl", { "<alloc::vec::Vec<app::A> as core::ops::drop::Drop>::drop" } },
		{ "@stl", { "<&T as core::fmt::Debug>::fmt" } },
		{ "@stl", { "<[app::A]>::sort" } },
		{ "@stl", { "<hashbrown::raw::RawTable<u8>>::reserve_rehash::<app::H>" } },
		{ "@libc", { "memcpy" } },
		{ "@libc", { "__memmove_avx_unaligned_erms" } },
		{ "@libc", { "__strlen_aarch64_mte" } },
		{ "@libc", { "__GI__IO_file_xsputn" } },
		{ "@libc", { "__vfprintf_internal" } },
		{ "@libc", { "__emutls_get_address" } },
		{ "@libc @plt", { "memset@plt" } },
		{ "@plt", { "@plt" } },
		{ "@plt", { "_Z4drawv@plt" } },
		{ "@atomics", { "__aarch64_ldadd4_acq_rel" } },
		{ "@stl @atomics",
		  { "std::__atomic_base<int>::fetch_add(int, std::memory_order)" } },
		{ "@stl @atomics", { "<core::sync::atomic::AtomicUsize>::load" } },
		{ "@libc @locks", { "___pthread_mutex_lock" } },
		{ "@locks", { "__GI___lll_lock_wait" } },
		{ "@stl @locks", { "std::__1::mutex::lock()" } },
		{ "@stl @locks", { "std::lock_guard<std::mutex>::~lock_guard()" } },
		{ "@stl @locks", { "<std::sys::sync::mutex::futex::Mutex>::lock_contended" } },
	};

	(void)state;
	expect_memberships(cases, COUNT_OF(cases));
}

static void binaries_count_even_when_unresolved(void **state)
{
	static const struct membership cases[] = {
		{ "@libc", { NULL, "/usr/lib/x86_64-linux-gnu/libc.so.6" } },
		{ "@libc", { NULL, "/lib/libc-2.31.so" } },
		{ "@libc", { NULL, "/lib/ld-musl-aarch64.so.1" } },
		{ "@libc", { NULL, "/apex/com.android.runtime/bin/linker64" } },
		{ "@libc", { NULL, "[vdso]" } },
		{ "@stl", { NULL, "/data/app/base.apk!/lib/arm64-v8a/libc++_shared.so" } },
		{ "@alloc", { NULL, "/usr/lib/libtcmalloc_minimal.so.4" } },
		{ "@alloc @libc", { "alloc_slot", "/lib/ld-musl-x86_64.so.1" } },
		{ "@alloc @libc", { "extent_lock2", "/system/lib64/libc.so" } },
		{ "@kernel", { "memcpy", "[kernel.kallsyms]", .flags = FRAME_KERNEL } },
		{ "@kernel", { NULL, "[ext4]", .flags = FRAME_KERNEL } },
	};

	(void)state;
	expect_memberships(cases, COUNT_OF(cases));
}

/* A slip in the lists would make a member silently unreachable. */
static void every_listed_name_can_match(void **state)
{
	(void)state;
	for (size_t i = 0; i < set_members_count; i++) {
		AUTO_FREE char *names = mem_strdup(set_members[i].names);
		assert_true(str_ends_with(names, ","));

		char *rest = NULL;
		for (char *name = strtok_r(names, ",", &rest); name;
		     name = strtok_r(NULL, ",", &rest)) {
			struct canonical_name plain;
			name += *name == ' ';
			canonical_name_init(&plain, name);
			assert_string_equal(plain.text, name);
			assert_true(!strchr(name, ' ') || str_starts_with(name, "operator "));

			const char *star = strstr(name, "(*") ? NULL : strchr(name, '*');
			assert_true(!star ||
				    (!star[1] && (strchr("_:.-/", star[-1]) || islower(star[-1]))));
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(allocators_are_known_by_name),
		cmocka_unit_test(the_users_code_is_in_no_set),
		cmocka_unit_test(standard_libraries_are_known_in_any_binary),
		cmocka_unit_test(binaries_count_even_when_unresolved),
		cmocka_unit_test(every_listed_name_can_match),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
