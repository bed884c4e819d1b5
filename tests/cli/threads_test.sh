#!/usr/bin/env bash
# Many workers on small blocks give the answer of one. CI runs this under ThreadSanitizer too.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"

# Processes that come and go over many rounds, so that the model changes while workers read it.
churn() {
	awk 'BEGIN {
		print "binary /bin/app main work rest\nbinary [kernel.kallsyms] page_fault\nmmap [kernel.kallsyms]"
		for (round = 0; round < 300; round++) {
			pid = 200 + round % 7
			print "fork pid=" pid, "ppid=1 ptid=1\ncomm app" round % 3, "exec pid=" pid "\nmmap /bin/app pid=" pid
			print "sample main work page_fault times=20 pid=" pid "\nsample main rest times=10 pid=" pid "\nround"
		}
	}'
}
churn | mkrec "$SCRATCH/file.data"
churn | mkrec "$SCRATCH/packed.data" pipe compress=81

# agrees RECORDING COMMAND...
agrees() {
	perfsift "${@:2}" "$1" -j 1 >one
	PERFSIFT_BLOCK_SIZE=2048 perfsift "${@:2}" "$1" -j 7 >seven
	[[ -s one ]]
	cmp one seven
}

for recording in "$FIXTURES"/{fp,dwarf,simpleperf}.data "$SCRATCH"/{file,packed}.data; do
	name=${recording##*/}
	run_test "split of $name" agrees "$recording" split main --depth 3 --format json
	run_test "an anchored tail of $name" agrees "$recording" owners @kernel --tail 90% --until-last main
	run_test "lines of $name" agrees "$recording" top --by line --format json
	run_test "fold of $name" agrees "$recording" fold --inline
	run_test "tree of $name" agrees "$recording" tree --format json
	run_test "info of $name" agrees "$recording" info --format json
	run_test "flame of $name" agrees "$recording" flame
done

test_full_blocks_of_a_stream_leave_their_room_to_others() {
	awk 'BEGIN {
		print "binary /bin/long main a b\nmmap /bin/long"
		for (round = 0; round < 12; round++)
			print "sample main", round % 3 ? "a" : "b", "times=12000\nround"
	}' | mkrec long.data pipe compress=81
	run perfsift split main long.data -j 7 --format json
	expect_json '.rows[] | [.path[0], .samples]' '["a",96000]' '["b",48000]'
}

run_tests
