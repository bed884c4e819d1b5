#!/usr/bin/env bash
# Unwinding from end to end: the captures of other machines, and a recording made here.
source "$(dirname "$0")/../../support/tap.sh"

readonly whole='_start;begin;outer;variadic;realigned;dynamic;clobbering;faulting;restorer;handler;leaf'

expect_fold() {
	run perfsift fold "$FIXTURES/unwind/$1/perf.data" --symfs "$FIXTURES/unwind/$1" --weight samples
	expect_stdout <<<"path;$2 1"
}

for folder in "$FIXTURES"/unwind/*/; do
	name=$(basename "$folder")
	 run_test "$name unwinds to its root" expect_fold "$name" "$whole"
done

test_a_stack_without_its_binary_is_marked() {
	mkdir empty
	run perfsift fold "$FIXTURES/unwind/arm64/perf.data" --symfs empty --weight samples
	expect_stdout <<<'path;[truncated];[path] 1'
}

record_live() {
	need cc
	need_recording --call-graph dwarf -m 4M
	[[ ! -e $SCRATCH/live.data ]] || return 0
	cc -O1 -pthread "$SOURCE_DIR/tests/symbolize/unwind/live.c" -o "$SCRATCH/live"
		# A large buffer, since nothing is stitched across lost samples.
	perf record -q -N -e cpu-clock -F 2000 --call-graph dwarf,16384 -m 4M -o "$SCRATCH/live.data" "$SCRATCH/live"
}

test_signals_threads_contexts_and_the_vdso_unwind_whole() {
	record_live
	run perfsift fold "$SCRATCH/live.data" --focus =spin --ignore =descend
	expect_match "$stdout" ';in_thread;.*raise.*;in_handler;spin;.*clock_gettime'
	expect_contains "$stdout" ';in_context;spin'
	expect_lacks "$stdout" '[truncated]'
}

test_a_deep_descent_is_cut_unless_it_is_stitched() {
	record_live
	run perfsift fold "$SCRATCH/live.data" --focus =descend
	expect_contains "$stdout" '[truncated];descend;descend'
	run perfsift fold "$SCRATCH/live.data" --focus =descend --stitch
	expect_match "$stdout" ';main(;descend){61};spin'
}

run_tests
