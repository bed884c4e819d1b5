#!/usr/bin/env bash
# A pattern that matches only inlined calls finds them without --inline.
source "$(dirname "$0")/../support/made_up.sh"

# blend exists only inlined. clamp is inlined into draw, and is a real function too.
build_app() {
	need gcc readelf objcopy
	cat >a.c <<-'EOF'
		#define INLINE static inline __attribute__((always_inline))
		#define APART __attribute__((noinline))
		INLINE void weigh(void) { asm("in_weigh: nop; nop"); }
		INLINE void blend(void) { asm("in_blend: nop; nop"); weigh(); }
		INLINE void clamp(void) { asm("in_clamp: nop; nop"); }
		APART void clamp_all(void) { asm("in_clamp_all: nop; nop"); }
		APART void draw(void) { asm("in_draw: nop; nop"); blend(); clamp(); }
		int main(void) { asm("in_main: nop; nop"); draw(); }
	EOF
	gcc -O1 -g -Wl,--build-id a.c -o app
}

record_app() {
	make_up "$@" <<-EOF
		1 in_main in_draw
		2 in_main in_blend
		4 in_main in_weigh
		8 in_main in_clamp
		16 in_main in_clamp_all
		32 in_main
	EOF
}

test_reports_and_options_find_it() {
	build_app && record_app perf.data app
	expect_matched 6 split =blend
	expect_json '.rows[].path[]' '<self>'
	expect_matched 6 callers 're:^ble'
	expect_json '.rows[].path[]' draw
	expect_matched 6 owners blend
	run perfsift top --focus blend --focus clamp_all --format json
	expect_json .total.samples 22
	run perfsift top --ignore blend --format json
	expect_json .total.samples 57
	run perfsift top --until-last weigh --format json
	expect_json .total.samples 7
	run perfsift top --thread-of weigh --format json
	expect_json .total.samples 63
	run perfsift fold --root blend --weight samples --root-by none
	expect_match "$stdout" '^blend(_\[i\])? 6$'
	expect_no_match split =blender
}

test_a_pattern_that_matches_a_real_function_leaves_inlined_calls_out() {
	build_app && record_app perf.data app
	expect_matched 16 split clamp
	expect_matched 8 split =clamp
	expect_matched 24 split clamp --inline
}

test_so_it_is_when_the_real_function_runs_once_in_many_blocks() {
	build_app
	{
		printf '40 in_main in_clamp\n%.0s' {1..30}
		echo '1 in_main in_clamp_all'
		printf '40 in_main in_clamp\n%.0s' {1..30}
	} | make_up perf.data app
	export PERFSIFT_BLOCK_SIZE=1024
	local jobs
	for jobs in 1 3; do
		expect_matched 1 split clamp -j "$jobs"
		expect_json .total.samples 2401
		expect_matched 2400 split =clamp -j "$jobs"
		expect_matched 1 split clamp -j "$jobs" - < <(gzip <perf.data)
		expect_json .total.samples 2401
	done
}

test_pipes_and_snapshots() {
	build_app && record_app piped.data app pipe
	expect_matched 6 split =blend - < <(cat piped.data)
	perfsift pack -q piped.data -o packed.sift
	expect_matched 6 split =blend packed.sift
	expect_matched 16 split clamp packed.sift
}

test_stored_calls_do_not_change_what_pack_selects() {
	build_app && record_app perf.data app
	perfsift pack -q perf.data --ignore clamp -o packed.sift
	expect_matched 6 split =blend packed.sift
	expect_json .total.samples 47
}

test_pack_does_not_miss_dwarf_that_nobody_asked_for() {
	build_app && objcopy --strip-debug app && record_app perf.data app
	run perfsift pack perf.data -o packed.sift
	expect_status 0
	expect_lacks "$stderr" DWARF
	run perfsift top packed.sift --inline
	expect_contains "$stderr" 'no inline frames'
}

test_dwarf_in_a_file_of_its_own() {
	build_app
	objcopy --only-keep-debug app app.debug
	objcopy --strip-debug --add-gnu-debuglink=app.debug app
	record_app perf.data app
	expect_matched 6 split =blend
}

test_rules_find_it_and_leave_each_other_alone() {
	build_app && record_app perf.data app
	printf '[mixing]\nmatch = blend\n' >layers.ini
	run perfsift layers --rules layers.ini --format csv
	expect_contains "$(grep mixing <<<"$stdout")" 9.52

	printf '[mixing]\nmatch = blend\nmax-share = 9%%\n' >gate.ini
	run perfsift gate --rules gate.ini perf.data --format json
	expect_lacks "$stdout$stderr" unmatched-rule
}

test_each_report_of_a_batch_is_as_it_would_be_alone() {
	build_app && record_app perf.data app
	printf '%s\n' 'a: split =blend' 'b: top' 'c: split clamp' 'd: split =clamp' >plan
	perfsift batch plan perf.data --output-dir out --format json -q
	local name command
	while read -r name command; do
		# shellcheck disable=SC2086 # a list of words
		expect_equal "$(<"out/${name%:}.json")" "$(perfsift $command perf.data --format json -q)"
	done <plan
}

test_a_function_of_the_kernel_does_not_hide_it() {
	build_app
	FIRST=$'binary [kernel.kallsyms] blend_pages\nmmap [kernel.kallsyms] v1\nsample blend_pages times=64' record_app perf.data app
	expect_matched 70 split blend
	perfsift pack -q perf.data -o packed.sift
	expect_matched 70 split blend packed.sift
}

test_it_is_found_in_processes_that_generate_code() {
	build_app
	mkdir -p binary_cache/tmp
	echo '7f0000000000 10 jitted' | tee binary_cache/tmp/perf-{100,200}.map >/dev/null
	FIRST="mmap //anon start=0x7f0000000000 size=0x1000
		fork pid=200 tid=200 ppid=100 ptid=100
		mmap //anon start=0x7f0000010000 size=0x1000 pid=200
		sample $(address_of app in_blend) pid=200
		sample 0x7f0000000000 pid=200
		sample 0x7f0000000000" record_app perf.data app
	expect_matched 7 split =blend -j1
}

test_a_set_finds_what_headers_inline() {
	need g++ readelf
	cat >a.cpp <<-'EOF'
		namespace std {
		struct atomic_flag {
			__attribute__((always_inline)) void clear() { asm("in_clear: nop; nop"); }
		};
		}
		__attribute__((noinline)) void release() { asm("in_release: nop; nop"); std::atomic_flag().clear(); }
		int main() { asm("in_main: nop; nop"); release(); }
	EOF
	g++ -O1 -g -Wl,--build-id a.cpp -o app
	make_up perf.data app <<<$'3 in_main in_clear\n4 in_main in_release'
	expect_matched 3 owners @atomics
	expect_json '.rows[].path[]' 'release()'
}

run_tests
