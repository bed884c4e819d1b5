#!/usr/bin/env bash
# From what a sample stores to its stack: markers, return addresses, LBR, deferred parts and copies.
source "$(dirname "$0")/common.sh"

test_markers_say_whose_addresses_follow() {
	mkrec perf.data <<-EOF
		$(game)
		sample chain=kernel,schedule,syscall,user,malloc,main
		sample chain=user,user,user,malloc,user,main
	EOF
	read_samples
	expect_samples 'stack, [.frames[].binary]' \
		'main;malloc;syscall;schedule ["[kernel.kallsyms]","[kernel.kallsyms]","/lib/libheap.so","/bin/game"]' \
		'main;malloc ["/lib/libheap.so","/bin/game"]'
}

# Deep chains take their outer callers from the sample before.
test_a_marker_far_out_in_a_chain_of_known_addresses_counts() {
	local updates
	updates=$(printf 'update,%.0s' {1..40})
	mkrec perf.data <<-EOF
		$(game)
		sample ip=draw chain=user,draw,${updates}main times=2
		sample ip=draw chain=user,draw,${updates}guest,main times=2
	EOF
	read_samples
	expect_samples '(.frames | length), .frames[-1].function' '42 main' '42 main' '41 update' '41 update'
}

test_an_empty_chain_leaves_the_sampled_address() {
	mkrec perf.data <<-EOF
		$(game)
		sample ip=draw
		sample ip=schedule
		sample ip=malloc chain=user
	EOF
	read_samples
	expect_samples stack draw schedule malloc
}

test_a_call_that_ends_its_function_belongs_to_it() {
	# draw starts where update ends. Only the first address of a context is no return address.
	mkrec perf.data <<-EOF
		$(game)
		sample draw+0 malloc
		sample main draw+0
		sample main draw+0 schedule+0 page_fault+0
	EOF
	read_samples
	expect_samples stack 'update;malloc' 'main;draw' 'main;draw;syscall;page_fault'
}

test_simpleperf_has_stepped_back_already() {
	mkrec perf.data simpleperf <<-EOF
		$(game)
		sample draw+0 malloc
	EOF
	read_samples
	expect_samples stack 'draw;malloc'
}

# check_skid 'SAMPLE' STACK ['EVENT OPTIONS']: the chain is that of a later interrupt.
check_skid() {
	mkrec perf.data <<-EOF
		event cycles ${3:-}
		$(game)
		sample $1
	EOF
	read_samples
	expect_samples stack "$2"
}

user=misc=2
kernel=misc=1
run_test 'skid within a function' check_skid 'main draw ip=draw+4' 'main;draw'
run_test 'skid out of a callee' check_skid 'main draw ip=malloc' 'main;draw;malloc'
run_test 'skid into a callee' check_skid 'main update draw malloc ip=update' 'main;update'
run_test 'skid in a recursion' check_skid 'main draw draw ip=draw+4' 'main;draw;draw'
run_test 'skid into the kernel' check_skid "main draw syscall schedule ip=draw+4 $user" 'main;draw'
run_test 'skid out of the kernel' check_skid "main draw ip=syscall $kernel" 'main;draw;syscall'
run_test 'skid within the kernel' check_skid 'main syscall schedule ip=syscall' 'main;syscall'
run_test 'skid with an LBR stack' check_skid 'draw ip=update branches=update,draw,main,update' \
	'main;update' 'fields=+branches branches=user,call_stack'

test_a_precise_sample_has_its_exact_address() {
	mkrec perf.data <<-EOF
		event cycles fields=+regs,+stack regs=0x1c0  # bp, sp, ip
		$(game)
		mmap /lib/libgone.so start=0x5000
		sample syscall schedule ip=0x5004 misc=2 regs=0,0x7000,0x5020 stack=zero:64
		sample ip=0x5008 regs=0,0x7000,0x5020 stack=zero:64
	EOF
	read_samples
	expect_samples '[.frames[].address]' "[$((0x5004))]" "[$((0x5008))]"
}

test_simpleperf_puts_a_differing_sampled_address_first() {
	mkrec perf.data simpleperf <<-EOF
		$(game)
		sample main draw ip=malloc
	EOF
	read_samples
	expect_samples stack 'main;draw;malloc'
}

test_unmapped_frames_stay_and_have_no_binary() {
	mkrec perf.data <<-EOF
		$(game)
		mmap /lib/libgone.so start=0x5000
		sample main 0x4000 0x5010 draw
	EOF
	read_samples
	expect_samples 'stack, [.frames[].binary]' \
		'main;?;?;draw ["/bin/game","/lib/libgone.so",null,"/bin/game"]'
	run perfsift fold
	expect_stdout <<<'game;main;[unknown];[libgone.so];draw 1000'
}

test_guest_addresses_get_no_names_from_the_host() {
	mkrec perf.data <<-EOF
		$(game)
		sample ip=schedule misc=4
		sample ip=draw misc=5
		sample chain=kernel,syscall,guest,schedule,draw
	EOF
	read_samples
	expect_samples '[.frames[].function | values]' '[]' '[]' '["syscall"]'
}

test_the_longest_chain_that_fits_a_record() {
	mkrec perf.data <<-EOF
		$(game)
		sample main $(printf 'update %.0s' {1..8100}) draw
	EOF
	read_samples
	expect_samples '(.frames | length), .frames[0, -1].function' '8102 draw main'
}

check_lbr() {
	mkrec perf.data <<-EOF
		event cycles fields=+branches branches=$1
		$(game)
		sample free malloc branches=draw,malloc+0,update+0,draw+0,main,update+0
		sample free malloc page_fault branches=draw,malloc+0,main,draw+0
	EOF
	read_samples
	expect_samples stack "${@:2}"
}

run_test 'an LBR call stack replaces the user chain' check_lbr user,call_stack \
	'main;update;draw;malloc' 'main;draw;malloc;page_fault'
run_test 'an LBR call stack with a hardware index' check_lbr user,call_stack,hw_index \
	'main;update;draw;malloc' 'main;draw;malloc;page_fault'
run_test 'other branch records are history and no stack' check_lbr any \
	'free;malloc' 'free;malloc;page_fault'

check_deferred() {
	mkrec perf.data "$@" <<-EOF
		event cpu-clock flags=+defer_callchain
		$(game)
		sample syscall deferred=1 time=1000
		sample syscall schedule deferred=1 time=2000
		sample page_fault deferred=1 tid=101 time=3000
		round
		round
		round
		deferred 1 main update tid=101
		deferred 1 main draw malloc
		sample ip=free deferred=2 time=6000
		deferred 2 main free
	EOF
	read_samples
	expect_samples '.time, .tid, stack' '1000 100 main;draw;malloc;syscall' \
		'2000 100 main;draw;malloc;syscall;schedule' '3000 101 main;update;page_fault' \
		'6000 100 main;free'
}

for_each_setting 'deferred user chains join by thread and cookie' check_deferred '' pipe big-endian

test_a_deferred_chain_that_never_comes_leaves_the_kernel_part() {
	mkrec perf.data <<-EOF
		event cpu-clock flags=+defer_callchain
		$(game)
		sample syscall deferred=0x10000110  # a cookie that looks like an address in main
		sample schedule deferred=2
		deferred 2 main draw
		deferred 3 main update
		sample page_fault deferred=4
	EOF
	read_samples
	expect_samples stack syscall 'main;draw;schedule' page_fault
}

test_a_deferred_chain_may_precede_its_sample_in_the_file() {
	mkrec perf.data <<-EOF
		event cpu-clock flags=+defer_callchain
		$(game)
		deferred 1 main draw time=2000 cpu=0
		sample syscall schedule deferred=1 time=1000 cpu=1
	EOF
	read_samples
	expect_samples stack 'main;draw;syscall;schedule'
}

test_a_copied_stack_gives_at_least_the_kernel_chain_and_the_user_address() {
	mkrec perf.data <<-EOF
		event cpu-clock fields=+regs,+stack regs=0x1c0  # bp, sp, ip
		$(game)
		sample syscall schedule regs=0,0x7000,malloc stack=zero:64
		sample ip=draw regs=0,0x7000,draw stack=zero:64 valid=0
		sample ip=update regs=0,0x7000,update
		sample schedule  # a kernel thread: no registers and no stack
	EOF
	read_samples
	expect_samples stack 'malloc;syscall;schedule' draw update schedule
}

# check_without_maps 'EVENT OPTIONS' 'SAMPLE'
check_without_maps() {
	mkrec perf.data <<-EOF
		event cpu-clock $1
		comm server
		sample $2 times=10
	EOF
	local report
	for report in fold top info; do
		run perfsift $report
		expect_warning 'lacks the memory maps for 100%'
		expect_lacks "$stdout$stderr" -fno-omit-frame-pointer
		expect_lacks "$stdout$stderr" -fasynchronous-unwind-tables
	done
}

run_test 'no maps, with frame pointers' check_without_maps '' '0x5000 0x6000'
run_test 'no maps, with a copied stack' check_without_maps 'fields=+regs,+stack regs=0x1c0' \
	'ip=0x6000 regs=0,0x7000,0x6000 stack=zero:64'
run_test 'no maps, and no call graph' check_without_maps fields=-callchain ip=0x6000

test_lost_maps_ask_for_a_larger_buffer() {
	mkrec perf.data <<-EOF
		$(game)
		lost 3
		sample main draw
		sample main 0x6000
	EOF
	run perfsift top
	expect_warning 'lost the memory maps for 50% .* larger buffer'
}

run_tests
