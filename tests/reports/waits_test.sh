#!/usr/bin/env bash
# `waits`, and what the other reports make of states, wakers and intervals.
source "$(dirname "$0")/../ingest/common.sh"
source "$(dirname "$0")/../support/scheduler.sh"

MS=1000000

# Thread 100 works, and waits for a lock that 101 holds, for a disk, for a CPU and for requests. A
# pool of three idles. The recording lasts from 1 ms to 1001 ms.
busy_server() {
	local tid
	server
	echo 'comm writer tid=101 time=0'
	for tid in 102 103 104; do
		echo "comm pool tid=$tid time=0"
	done
	echo "sample main serve time=$MS period=$((300 * MS))"
	echo "sample main worker flush tid=101 time=$MS period=$((300 * MS))"
	for tid in 102 103 104; do
		leaves $tid $MS S main worker next_job pthread_cond_wait do_syscall_64 futex_wait
	done
	leaves 100 $((100 * MS)) S main serve commit pthread_mutex_lock do_syscall_64 futex_wait
	wakes 101 $((190 * MS)) 100 main worker release pthread_mutex_unlock do_syscall_64
	resumes 100 $((200 * MS))
	leaves 100 $((210 * MS)) S main serve commit pthread_mutex_lock do_syscall_64 futex_wait
	resumes 100 $((230 * MS))
	leaves 100 $((300 * MS)) D main serve flush fsync do_syscall_64 ext4_sync_file
	resumes 100 $((360 * MS))
	leaves 100 $((400 * MS)) R main serve irqentry_exit_to_user_mode
	resumes 100 $((450 * MS))
	leaves 100 $((500 * MS)) S main epoll_wait do_syscall_64 do_epoll_wait
	wakes 101 $((900 * MS)) 100 main worker flush hrtimer_wakeup context=8
	resumes 100 $((900 * MS))
	echo "sample main serve time=$((1001 * MS)) period=$((70 * MS))"
}

ROWS='.rows[] | [.path[0], .call, .samples, .weight / 1e6, .longest / 1e6] | map(tostring) | join(" ")'

check_rows() {
	busy_server | mkrec perf.data "$@"
	run perfsift waits --format json
	expect_json "$ROWS" 'commit pthread_mutex_lock 2 120 100' 'flush fsync 1 60 60' \
		'serve [preempted] 1 50 50' 'main epoll_wait 1 400 400' '[idle threads] null 3 3000 1000'
	expect_json '.rows[:3][].states | [.sleeping, .uninterruptible, .runnable] | map(. / 1e6)' \
		'[110,0,10]' '[0,60,0]' '[0,0,50]'
	expect_json '.rows[].wakers[] | [.thread, .path[0], .samples, .weight / 1e6]' \
		'["writer","release",1,100]' '["[interrupt]","hrtimer_wakeup",1,400]'
	expect_json '.total.weight == ([.rows[].weight] | add), .rows[0].callers[0].path' true '["serve","main"]'
	expect_no_warning
}

for_each_setting 'what holds up work comes first, and an idle pool last' check_rows '' pipe big-endian

test_the_text_names_callers_and_wakers() {
	busy_server | mkrec perf.data
	run perfsift waits --top 1
	expect_contains "$stdout" '100.0%  from serve < main'
	expect_contains "$stdout" '83.3%  woken by writer in release'
	expect_contains "$stdout" 'Threads pool (3)'
	expect_contains "$stdout" '3 more'
}

test_depth_lengthens_the_paths_of_rows_and_wakers() {
	busy_server | mkrec perf.data
	run perfsift waits --depth 2 --format json
	expect_json '.rows[0] | .path, .wakers[0].path' '["commit","serve"]' '["release","worker"]'
}

test_a_pool_is_shown_when_nothing_else_is_selected() {
	busy_server | mkrec perf.data
	run perfsift waits --thread pool --format json
	expect_json "$ROWS" 'next_job pthread_cond_wait 3 3000 1000'
	expect_json '.rows[0].unfinished' 3
}

test_threads_that_are_stuck_on_a_lock_are_no_idle_pool() {
	busy_server | sed 's/next_job pthread_cond_wait/next_job pthread_mutex_lock/' | mkrec perf.data
	run perfsift waits --format json
	expect_json "[$ROWS][0]" 'next_job pthread_mutex_lock 3 3000 1000'
}

test_a_snapshot_gives_the_same_waits() {
	local stripped='del(.window, .rows[].longest_start)'
	busy_server | mkrec perf.data
	perfsift pack -o timed
	perfsift pack --no-time -o timeless
	diff <(perfsift waits --format json perf.data) <(perfsift waits --format json timed)
	diff <(perfsift waits --format json perf.data | jq "$stripped") \
		<(perfsift waits --format json timeless | jq "$stripped")
}

test_a_state_selects_its_part_of_each_wait_and_is_in_the_heading() {
	busy_server | mkrec perf.data
	run perfsift waits --state runnable --format json
	expect_json "$ROWS" 'serve [preempted] 1 50 50' 'commit pthread_mutex_lock 1 10 10'
	run perfsift top --state running,uninterruptible --tid 100 --ignore tick
	expect_contains "$stdout" "tid 100, stacks without 'tick', only uninterruptible or running"
	expect_contains "$stdout" '(370.00 ms running, 60.00 ms waiting)'
	run perfsift top --state asleep
	expect_refusal "not 'asleep'"
}

test_a_window_inside_a_wait_holds_its_part() {
	busy_server | mkrec perf.data
	run perfsift waits --tid 100 --from 179ms --to 194ms --format json
	expect_json '.rows[] | .weight, .states.sleeping, .states.runnable' 15000000 10000000 5000000
}

test_every_report_shows_running_and_waiting_apart() {
	local report words
	busy_server | mkrec perf.data
	for report in top tree 'split main' 'callers schedule' 'owners @kernel' fold; do
		read -ra words <<<"$report"
		run perfsift "${words[@]}" --format json
		expect_json '[.. | objects | select(has("weight")) | .waiting <= .weight and has("waiting")] | all' true
		expect_json '.total.waiting / 1e6, ([.rows[] | (.total // .).waiting] | add > 0)' 3630 true
		run perfsift "${words[@]}" --format csv
		expect_contains "$stdout" waiting
	done
}

test_a_stack_that_both_runs_and_waits_is_one_line() {
	{ server && echo 'sample main schedule time=10 period=7' && leaves 100 20 S main && resumes 100 50; } | mkrec perf.data
	run perfsift fold --format json
	expect_json '.rows[] | [.samples, .weight, .waiting]' '[2,37,30]'
}

test_switches_without_a_sample_still_count_and_are_warned_of() {
	{
		server
		leaves 100 1000 S main nanosleep
		resumes 100 2000
		echo $'switch out time=3000\nswitch in time=7000'
	} | mkrec perf.data
	run perfsift waits --format json
	expect_json '.rows[] | [.path[0], .weight, .states.sleeping]' '["[no stack]",4000,4000]' '["main",1000,1000]'
	expect_warning '50.0% of the waits have no stack'
}

test_switch_records_alone_give_states_and_leave_top_to_the_CPU() {
	mkrec perf.data <<-EOF
		event cpu-clock flags=+context_switch
		$(game)
		sample main time=1000
		switch out preempt time=2000
		switch in time=2500
		switch out time=3000
		switch in time=7000
	EOF
	run perfsift waits --format json
	expect_json '.states | .runnable, .sleeping' 500 4000
	expect_warning 'sched:sched_waking'
	run perfsift fold
	expect_stdout <<<'game;main 1000'
	expect_no_warning
}

test_missing_states_and_missing_waits_say_what_to_record() {
	mkrec perf.data simpleperf <<-EOF
		event cpu-clock
		event sched:sched_switch period=1
		meta trace_offcpu true
		$(game)
		sample update event=sched:sched_switch time=1000
		sample draw time=1400
	EOF
	run perfsift waits
	expect_warning 'slept or was preempted; record with'
	mkrec perf.data <<<"$(game)"$'\nsample main'
	run perfsift waits
	expect_refusal 'record --off-cpu'
}

test_a_thread_that_never_runs_waits_if_it_was_followed() {
	{
		server
		echo 'record 73 u64:2 u64:100 zero:16 u64:101 zero:16'
		echo $'comm hung tid=101 time=0\ncomm other tid=102 time=0'
		leaves 100 1000 S main nanosleep
		resumes 100 9000
	} | mkrec perf.data
	run perfsift fold --state unknown
	expect_stdout <<<'hung;[no stack] 8000'
}

test_a_hang_lasts_to_the_end_that_the_header_states() {
	{ server && echo 'feature 21 u64:500 u64:9000' && leaves 100 1000 S main pthread_mutex_lock; } | mkrec perf.data
	run perfsift waits --format json
	expect_json '.rows[] | [.call, .weight, .unfinished]' '["pthread_mutex_lock",8000,1]'
}

test_wakeups_are_found_inside_a_pid_namespace() {
	{
		server
		leaves 100 1000 S main nanosleep | sed 's/values=100/values=54321/'
		wakes 101 1500 100 main worker
		wakes 101 8000 54321 main worker release
		resumes 100 9000
	} | mkrec perf.data
	run perfsift waits --format json
	expect_json '.rows[0] | .states.runnable, .wakers[0].path[0]' 1000 release
}

test_a_soft_interrupt_is_the_thread_only_over_loopback() {
	{
		server
		leaves 100 1000 S main epoll_wait
		wakes 101 2000 100 main worker flush do_syscall_64 process_backlog context=16
		resumes 100 3000
		leaves 100 4000 S main epoll_wait
		wakes 101 4100 100 main worker flush do_syscall_64 hrtimer_wakeup context=16
		resumes 100 5000
	} | mkrec perf.data
	run perfsift waits --format json
	expect_json '.rows[0].wakers[].path[0]' flush hrtimer_wakeup
}

test_the_example_rules_put_each_wait_in_the_layer_that_caused_it() {
	busy_server | mkrec perf.data
	run perfsift layers --rules "$SOURCE_DIR/examples/linux-server.ini" --tid 100 --trace-offcpu off-cpu --format json
	expect_json '.rows[] | "\(.path[0]) \(.weight / 1e6)"' 'Event loop 400' 'Locks 120' 'Files and disks 60' 'Scheduler 50'
}

test_info_shares_threads_out_by_one_event() {
	local time
	{
		server
		echo $'comm busy tid=101 time=0\nsample main worker tid=101 time=1000 times=3\nsample main time=2000'
		for time in {1..9}0000; do
			leaves 100 "$time" S main nanosleep
			resumes 100 $((time + 500))
		done
	} | mkrec perf.data
	run perfsift info
	expect_contains "$stdout" 'Threads, by their samples of cpu-clock'
	expect_match "$stdout" '75.00% +3 .* busy'
}

test_a_hang_from_before_the_recording_is_explained() {
	{
		server
		echo 'comm stuck tid=101 time=0'
		echo "sample main tick time=$MS"
		leaves 100 $((500 * MS)) R main tick
		resumes 100 $((501 * MS))
		echo "sample main tick time=$((1000 * MS))"
	} | mkrec perf.data
	run perfsift waits
	expect_contains "$stderr" 'of the waiting began before the recording'
	busy_server | mkrec perf.data
	run perfsift waits
	expect_lacks "$stderr" 'began before'
}

run_tests
