#!/usr/bin/env bash
# One event under the names that different recorders give it.
source "$(dirname "$0")/common.sh"

intel='Intel(R)-Core(TM)'
amd='AMD-Ryzen'

# record_event FILE NAME [CPU-MODEL [SETTING...]]: by the CPU's own code, as current perf does.
record_event() {
	mkrec "$1" "${@:4}" <<-EOF
		event "$2" type=4 config=0xc0
		feature 8 str:${3:-$intel}
		$(game)
		sample main draw times=50
	EOF
}

# check_identity NAME 'SHOWN UNIT' [CPU-MODEL [SETTING...]]
check_identity() {
	record_event perf.data "$1" "${@:3}"
	run perfsift top --format json
	expect_json '"\(.event) \(.unit)"' "$2"
}

run_test 'the default event' check_identity cpu/cycles/P 'cycles:P cycles'
run_test 'with sampling terms' check_identity cpu/instructions,period=9/u 'instructions:u instructions'
run_test 'a generic name for a raw code' check_identity instructions 'instructions instructions'
run_test 'a software event' check_identity software/task-clock/Pu 'task-clock:Pu ns'
run_test "a vendor's name" check_identity INST_RETIRED.ANY 'INST_RETIRED.ANY instructions'
run_test "Intel's code" check_identity r003c:u 'cycles:u cycles'
run_test "AMD's code" check_identity cpu/event=0x76,umask=0/ 'cycles cycles' "$amd"
run_test "Arm's code" check_identity armv8_pmuv3_0/event=0x8/ 'instructions instructions' Neoverse arch=aarch64
run_test "another vendor's code" check_identity r003c 'r003c events' "$amd"
run_test 'a code with a mask' check_identity cpu/event=0xc0,cmask=2/ 'cpu/event=0xc0,cmask=2/ events'
run_test 'an uncore PMU' check_identity arm_dsu_0/cycles/ 'arm_dsu_0/cycles/ events'

# check_choice STATUS TYPED NAME
check_choice() {
	record_event perf.data "$3"
	run perfsift top --event "$2"
	expect_status "$1"
}

run_test '--event without the PMU' check_choice 0 cycles cpu/cycles/Pu
run_test '--event with the PMU' check_choice 0 cpu/cycles/P cycles:ppp
run_test '--event with a mode' check_choice 0 cycles:u cpu/cycles/Pu
run_test '--event by an alias' check_choice 0 branches cpu/branch-instructions/u
run_test '--event for a raw code' check_choice 0 instructions r00c0
run_test '--event as recorded' check_choice 0 r00c0 r00c0
run_test '--event with another mode' check_choice 2 cycles:k cpu/cycles/Pu

# check_gate STATUS BASE HEAD: the base is kept as a snapshot.
check_gate() {
	record_event base.data "$2"
	record_event head.data "$3"
	perfsift pack base.data -o base.sift
	printf '[all]\nmax-increase = 500%%\n' >rules.ini
	run perfsift gate --rules rules.ini base.sift --vs head.data
	expect_status "$1"
}

run_test 'a baseline from an older perf' check_gate 0 cycles:ppp cpu/cycles/P
run_test 'a baseline from simpleperf' check_gate 0 cpu-cycles:u cpu/cycles/Pu
run_test 'a baseline by raw code' check_gate 0 r00c0 cpu/instructions/
run_test 'a baseline of other modes' check_gate 3 cycles:u cpu/cycles/P

test_two_spellings_in_one_recording_are_not_added_up() {
	mkrec perf.data <<-EOF
		event cycles
		event cpu/cycles/ type=4 config=0x3c
		$(game)
		sample main period=10
		sample main period=5 event=cpu/cycles/
	EOF
	perfsift pack perf.data perf.data -o twice.sift
	run perfsift fold perf.data
	expect_stdout <<<'game;main 10'
	run perfsift fold twice.sift
	expect_stdout <<<'game;main 20'
}

test_two_spellings_in_two_recordings_are_added_up() {
	record_event old.data cycles:P
	record_event new.data cpu/cycles/P
	perfsift pack old.data new.data -o both.sift
	run perfsift fold old.data new.data
	expect_stdout <<<'game;main;draw 100000'
	run perfsift fold both.sift
	expect_stdout <<<'game;main;draw 100000'
}

run_tests
