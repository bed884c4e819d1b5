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
	run_test "samples of $name" agrees "$recording" samples
	run_test "the first samples of $name" agrees "$recording" samples --top 700 --format csv
	run_test "pack of $name" agrees "$recording" pack
	run_test "pprof of $name" agrees "$recording" export --to pprof
done

# The symbols come through a pipe, late, so that workers set the samples in the kernel aside.
late_kernel_agrees() {
	churn | mkrec churn.data symfs=files
	perfsift "$@" churn.data --symfs files -j 1 >one
	PERFSIFT_BLOCK_SIZE=2048 perfsift "$@" churn.data --symfs files -j 3 \
		--kallsyms <(sleep 0.3 && cat files/kallsyms) >three
	grep -q page_fault one
	cmp one three
}
run_test "a late kernel in one pass" late_kernel_agrees fold
run_test "a late kernel with a pattern of its own" late_kernel_agrees callers page_fault
run_test "a late kernel with an anchor" late_kernel_agrees fold --tail 50% --until-last page_fault

test_full_blocks_of_a_stream_leave_their_room_to_others() {
	awk 'BEGIN {
		print "binary /bin/long main a b\nmmap /bin/long"
		for (round = 0; round < 12; round++)
			print "sample main", round % 3 ? "a" : "b", "times=12000\nround"
	}' | mkrec long.data pipe compress=81
	run perfsift split main long.data -j 7 --format json
	expect_json '.rows[] | [.path[0], .samples]' '["a",96000]' '["b",48000]'
}

# Each CPU's buffer is written in turn, so the file is far from time order.
test_samples_of_several_cpus_come_in_order() {
	awk 'BEGIN {
		print "binary /bin/app main a\nmmap /bin/app time=1"
		for (cpu = 0; cpu < 5; cpu++)
			for (i = 1; i <= 600; i++)
				print "sample main a cpu=" cpu, "time=" i * 5 + cpu
	}' | mkrec cpus.data
	PERFSIFT_BLOCK_SIZE=20000 perfsift samples cpus.data -j 7 --format json | jq .time | cmp - <(seq 5 3004)
}

test_an_export_of_many_samples_is_the_same_with_and_without_scratch_space() {
	awk 'BEGIN {
		print "binary /bin/long main a b\nmmap /bin/long"
		for (round = 0; round < 40; round++)
			print "sample main", round % 4 < 2 ? "a" : "b", "times=10000 tid=" 100 + round % 2 "\nround"
	}' | mkrec long.data
	TMPDIR=missing perfsift export --to speedscope long.data -j 1 >in_memory
	run perfsift export --to speedscope long.data -j 3
	expect_json '.profiles[] | [(.samples | length), (.weights | unique)]' '[20,[10000000]]' '[20,[10000000]]'
	perfsift export --to speedscope long.data -j 3 | cmp - in_memory
}

run_tests
