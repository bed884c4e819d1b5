#!/usr/bin/env bash
# Every seed and every kept finding goes through its fuzz target.
source "$(dirname "$0")/../support/tap.sh"

bash "$SOURCE_DIR/tests/fuzz/seeds" "$BUILD_DIR" "$SCRATCH/seeds" || exit
export FUZZ_SYMFS=$SCRATCH/seeds/symfs

replay() {
	local status=0
	"$BUILD_DIR/tests/fuzz/replay" "$1" "$SCRATCH/seeds/$1"/* >/dev/null 2>log || status=$?
	# What follows the last "replaying" line is about the input at fault.
	((status == 0)) || fail "exit status $status" "$(tac log | sed '/^replaying /q' | tac)"
}

for folder in "$SCRATCH"/seeds/*; do
	target=${folder##*/}
	[[ $target == symfs ]] || run_test "the $target target survives its inputs" replay "$target"
done

test_the_seeds_get_as_far_as_names() {
	local seed
	for seed in "$SCRATCH"/seeds/{recording/pipe,recording/simpleperf,trace/on-cpu,snapshot/plain,pprof/on-cpu}; do
		run perfsift fold "$seed" --symfs "$FUZZ_SYMFS" --strict
		expect_contains "$stdout" 'game;main;draw'
	done
}

run_tests
