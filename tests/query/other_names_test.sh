#!/usr/bin/env bash
# A function is found by the name that its author wrote.
source "$(dirname "$0")/../support/made_up.sh"

FOLDING='.warnings[] | select(.kind == "folded-functions") | .message'

test_an_alias_finds_its_function() {
	need gcc readelf
	gcc -O1 -o app -x c - <<-'EOF'
		void release(void) { asm("nop"); }
		void __release(void) __attribute__((alias("release")));
		int main(void) {}
	EOF
	make_up perf.data app <<<'3 main release'
	expect_matched 3 callers =__release
	expect_matched 3 callers 're:^__rel'
	expect_json '.functions[].name' release
	expect_json "$FOLDING"
}

# gold drops the symbol of a local function that it folds, so only DWARF still has that name.
check_folded_functions() {
	need clang readelf "$2"
	cat >a.c <<-'EOF'
		#define APART __attribute__((noinline))
		APART void render(void) { asm("nop"); }
		APART void play(void) { asm("nop"); }
		static APART void load(void) { asm("nop; nop"); }
		static APART void save(void) { asm("nop; nop"); }
		int main(void) { render(); play(); load(); save(); }
	EOF
	clang -O1 -g -ffunction-sections -fuse-ld="$1" -Wl,--icf=all a.c -o app
	local name kept=load
	address_of app load >/dev/null || kept=save
	make_up perf.data app <<-EOF
		3 main play
		5 main $kept
	EOF
	for name in render play; do expect_matched 3 split "=$name"; done
	for name in load save; do expect_matched 5 split "=$name"; done
	run perfsift top --format json
	expect_match "$(json "$FOLDING")" '(load is also save|save is also load); render is also play'
	run perfsift fold
	expect_contains "$stderr" 'render is also play'
}
run_test "functions that gold folded" check_folded_functions gold ld.gold
run_test "functions that lld folded" check_folded_functions lld ld.lld

check_ifunc_variants() {
	need "$1gcc" readelf
	"$1gcc" -O2 -nostdlib "${@:2}" -o app.symbols -x c - <<-'EOF'
		int cpu __attribute__((visibility("hidden")));
		static void wide(void) { asm("nop"); }
		static void narrow(void) { asm("nop; nop"); }
		static void *choose(void) { return cpu ? wide : narrow; }
		void copy(void) __attribute__((ifunc("choose")));
		void move(void) __attribute__((ifunc("choose")));
		void movef64(void) __attribute__((ifunc("choose")));
		void _start(void) { copy(); }
	EOF
	cp app.symbols app
	make_up perf.data app "arch=$("$1gcc" -dumpmachine | cut -d- -f1)" <<-EOF
		3 _start wide
		4 _start narrow
	EOF
	expect_matched 7 owners =copy
	expect_json '.functions[].name' narrow wide
	[[ $2 == -shared ]] || return 0

	"$1strip" app
	expect_matched 7 owners =copy
	expect_matched 7 owners =move
	expect_match "$(json '.functions[].name')" '^(copy|move)$'
}
run_test "the variants of an IFUNC, also when stripped" check_ifunc_variants '' -shared -fPIC
run_test "the variants of an IFUNC in a static program" check_ifunc_variants '' -static -fno-pie
run_test "the variants of an IFUNC on arm64" check_ifunc_variants aarch64-linux-gnu- -shared -fPIC

test_variants_of_the_c_library_are_known_by_name_alone() {
	mkrec perf.data simpleperf <<-EOF
		binary /bin/app main memcpy_opt_table mi_free mi_free_generic
		binary /system/lib64/libc.so __libc_init __memcpy_aarch64_simd memcpy_opt ioctl __ioctl
		binary /lib/libc.so.6 __memmove_avx_unaligned_erms cfree __GI___libc_malloc
		mmap /bin/app
		mmap /system/lib64/libc.so
		mmap /lib/libc.so.6
		sample __libc_init main __memcpy_aarch64_simd
		sample __libc_init main memcpy_opt times=2
		sample main __memmove_avx_unaligned_erms times=4
		sample main memcpy_opt_table times=8
		sample main cfree
		sample main mi_free mi_free_generic
		sample main __GI___libc_malloc
		sample main ioctl __ioctl
	EOF
	expect_matched 7 owners =memcpy
	expect_matched 1 owners =free
	expect_matched 1 owners =malloc
	expect_matched 1 callers =ioctl
	expect_json '.rows[].path[]' main
	expect_matched 1 callers =mi_free
	expect_json '.rows[].path[]' main
	expect_no_match split =init
}

test_kernel_aliases() {
	mkrec perf.data <<-EOF
		binary [kernel.kallsyms] entry do_getpid
		mmap [kernel.kallsyms] v1
		sample entry do_getpid times=2
	EOF
	sed -i 's/^\(.*\) do_getpid$/\1 sys_getpid\n&/' binary_cache/kallsyms
	expect_matched 2 callers =sys_getpid
	expect_json '.functions[].name' do_getpid
}

HASH=17h0123456789abcdefE

test_rust_is_found_and_compared_in_both_manglings() {
	cat >legacy <<-EOF
		app;_ZN3app8Renderer4draw$HASH 1
		app;_ZN3app14Stack\$LT\$T\$GT\$4push$HASH 2
		app;_ZN3app4fill$HASH 4
		app;_ZN3app4main28_\$u7b\$\$u7b\$closure\$u7d\$\$u7d\$$HASH 8
		app;_ZN41_\$LT\$app..Point\$u20\$as\$u20\$app..Shape\$GT\$4area$HASH 16
		app;_ZN3app5Shape4name$HASH 32
	EOF
	cat >v0 <<-EOF
		app;_RNvMC3appNtC3app8Renderer4draw 1
		app;_RNvMC3appINtC3app5StackmE4push 2
		app;_RINvC3app4fillmE 4
		app;_RNCNvC3app4main0 8
		app;_RNvXC3appNtC3app5PointNtC3app5Shape4area 16
		app;_RNvYNtC3app5PointNtC3app5Shape4name 32
	EOF
	local file
	for file in legacy v0; do
		expect_matched 1 split Renderer::draw "$file"
		expect_matched 1 split =app::Renderer::draw "$file"
		expect_matched 2 split Stack::push "$file"
		expect_matched 2 split 'Stack<T>::push' "$file"
		expect_matched 4 split =app::fill "$file"
		expect_matched 8 split 'main::{{closure}}' "$file"
		expect_matched 16 split =app::Point::area "$file"
		expect_matched 16 split Shape::area "$file"
		expect_matched 32 split =app::Shape::name "$file"
	done
	expect_no_match split 'fill::<u64>' v0
	run perfsift diff legacy --vs v0 --format json
	expect_json '[.rows[].name | select(. != "app")] | sort[]' '<app::Point as app::Shape>::area' \
		app::Renderer::draw app::Shape::name app::Stack::push app::fill 'app::main::{{closure}}'
}

test_names_that_stay_mangled_are_listed() {
	echo 'app;main;_Z4drawDq 1' >stacks
	run perfsift top stacks --format json
	expect_contains "$(json '.warnings[] | select(.kind == "mangled-names") | .message')" _Z4drawDq
	run perfsift top stacks --names raw
	expect_lacks "$stderr" demangled
}

run_tests
