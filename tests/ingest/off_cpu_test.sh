#!/usr/bin/env bash
# Time spent waiting, as simpleperf, perf's switch events and perf's BPF program record it.
source "$(dirname "$0")/common.sh"

# Thread 100 works for 3000 ns and waits for 50000. Thread 101 waits for 700, then to the end.
switches() {
	cat <<-EOF
		event cpu-clock flags=+context_switch
		event sched:sched_switch period=1
		meta trace_offcpu true
		$(game)
		fork tid=101 time=10
		sample main draw time=1000
		sample main draw time=2000
		sample main update schedule event=sched:sched_switch time=2500
		switch out $1 time=2510
		round
		sample main free schedule event=sched:sched_switch tid=101 time=3000
		switch out $1 tid=101 time=3010
		switch in $1 tid=101 time=3700
		round
		sample main malloc schedule event=sched:sched_switch tid=101 time=4000
		round
		switch in $1 time=52500
		sample main draw time=53000
	EOF
}

check_modes() {
	local work='game;main;draw 3000'
	local waits=('game;main;free;schedule 700' 'game;main;malloc;schedule 49000'
		'game;main;update;schedule 50000')
	switches '' | mkrec perf.data "$@"

	run perfsift fold --trace-offcpu on-cpu
	expect_lines "$stdout" "$work"
	run perfsift fold --trace-offcpu off-cpu
	expect_lines "$stdout" "${waits[@]}"
	run perfsift fold --trace-offcpu on-off-cpu
	expect_lines "$stdout" "$work"
	run perfsift fold --trace-offcpu on-off-cpu --event sched:sched_switch
	expect_lines "$stdout" "${waits[@]}"
	run perfsift fold --trace-offcpu mixed-on-off-cpu
	expect_lines "$stdout" "$work" "${waits[@]}"

	run perfsift top --format json
	expect_json '.event, .unit, .total.samples, .total.weight' cpu-clock ns 6 102700
	expect_json '.total.waiting, (.rows[] | select(.name == "main") | .total.waiting)' 99700 99700
	run perfsift top --format json --unfinished-waits drop
	expect_json '.total | .samples, .weight, .waiting' 5 53700 50700
	run perfsift top --format json --trace-offcpu off-cpu
	expect_json '.event, .unit, .total.samples, .total.weight' sched:sched_switch ns 3 99700
}

for_each_setting 'the four modes' check_modes simpleperf '' pipe big-endian

check_waits_keep_their_start() {
	switches wide | mkrec perf.data "$@"
	read_samples --trace-offcpu off-cpu
	expect_samples '.time, .tid, .weight' '2500 100 50000' '3000 101 700' '4000 101 49000'
}

for_each_setting 'system-wide switches, and waits that keep their start' \
	check_waits_keep_their_start simpleperf ''

test_info_counts_events_as_recorded() {
	switches '' | mkrec perf.data simpleperf
	read_info
	expect_json '.samples, (.events[] | [.name, .samples, .weight])' \
		6 '["cpu-clock",3,3000]' '["sched:sched_switch",3,3]'
}

test_the_next_sample_ends_a_wait_too_and_none_weighs_nothing() {
	mkrec perf.data simpleperf <<-EOF
		event cpu-clock
		event sched:sched_switch period=1
		meta trace_offcpu true
		$(game)
		sample update event=sched:sched_switch time=1000
		sample free event=sched:sched_switch time=1400
		sample draw time=1400
	EOF
	run perfsift fold --trace-offcpu off-cpu
	expect_stdout <<<$'game;free 1\ngame;update 400'
}

test_a_thread_may_wake_on_a_cpu_that_comes_earlier_in_the_file() {
	mkrec perf.data <<-EOF
		event cpu-clock flags=+context_switch
		event sched:sched_switch period=1
		$(game)
		switch in time=9000 cpu=0
		sample main draw time=9500 cpu=0
		round
		sample main schedule event=sched:sched_switch time=2000 cpu=1
		switch out time=2010 cpu=1
		round
	EOF
	run perfsift fold
	expect_stdout <<<$'game;main;draw 1000\ngame;main;schedule 7000'
}

test_a_wait_does_not_pass_to_the_next_owner_of_its_tid() {
	mkrec perf.data <<-EOF
		event cpu-clock flags=+context_switch
		event sched:sched_switch period=1
		$(game)
		fork tid=101
		exit tid=101
		sample schedule event=sched:sched_switch tid=101
		fork tid=101 time=900000
		switch in tid=101
		sample draw tid=101
	EOF
	run perfsift fold
	expect_stdout <<<$'game;[no stack] 1000\ngame;draw 1000'
}

test_a_wait_gets_its_deferred_user_chain() {
	mkrec perf.data <<-EOF
		event cpu-clock flags=+context_switch,+defer_callchain
		event sched:sched_switch period=1 flags=+defer_callchain
		$(game)
		sample schedule event=sched:sched_switch deferred=1 time=1000
		switch in time=8000
		deferred 1 main update
	EOF
	run perfsift fold
	expect_stdout <<<'game;main;update;schedule 7000'
}

test_waits_are_never_added_to_cycles() {
	switches '' | sed s/cpu-clock/cycles/ | mkrec perf.data
	run perfsift top --format json
	expect_json '.event, .total.weight' cycles 3000
}

test_off_cpu_time_that_was_not_recorded_is_refused() {
	mkrec perf.data <<<"$(game)"$'\nsample main'
	run perfsift fold --trace-offcpu off-cpu
	expect_refusal 'off-(cpu|CPU)'
}

bpf_totals() {
	mkrec perf.data <<-EOF
		event cpu-clock
		event offcpu-time period=1
		$(game)
		sample main draw time=1000
		sample main draw time=9000
		exit
		sample main update event=offcpu-time period=70000 time=0xffffffff00000000
		sample main free event=offcpu-time period=500 time=0xffffffff00000001
	EOF
}

test_BPF_totals_weigh_their_period() {
	bpf_totals
	run perfsift fold
	expect_stdout <<<$'game;main;draw 2000\ngame;main;free 500\ngame;main;update 70000'
	run perfsift fold --trace-offcpu on-cpu
	expect_stdout <<<'game;main;draw 2000'
	run perfsift fold --trace-offcpu off-cpu
	expect_stdout <<<$'game;main;free 500\ngame;main;update 70000'
}

test_the_made_up_times_of_BPF_totals_stay_out_of_windows() {
	bpf_totals
	run perfsift top --format json
	expect_json '.window | .from, .to' 1000 9000
	run perfsift fold --tail 1us
	expect_stdout <<<'game;main;draw 1000'
}

test_a_BPF_wait_is_in_its_raw_bytes_and_ends_at_its_time() {
	local thread=u32:100,u32:101 chain=u64:3,u64:-512,u64:malloc,u64:main
	mkrec perf.data <<-EOF
		event cpu-clock
		event offcpu-time period=1 fields=+raw
		$(game)
		sample main draw time=1000
		sample schedule event=offcpu-time pid=300 time=82000 raw=$thread,u64:80000,$chain,u64:0
	EOF
	read_samples --trace-offcpu off-cpu
	expect_samples '.time, .pid, .tid, .weight, stack' '2000 100 101 80000 main;malloc'
}

run_tests
