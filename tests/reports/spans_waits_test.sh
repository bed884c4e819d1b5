#!/usr/bin/env bash
# What `spans` says of slow ranges that wait.
source "$(dirname "$0")/../support/tap.sh"
source "$(dirname "$0")/../support/scheduler.sh"

# record_frames STALL: ten frames of 10 us that end in tick, of which two last 50 us more. The
# function STALL fills that time, given its start. Threads 101 and 102 sleep through every frame.
record_frames() {
	local now=10000
	echo name,start,end >frames.csv
	{
		server
		printf 'fork tid=%s time=1\n' 101 102 103
		for frame in {0..10}; do
			for tid in 101 102; do
				resumes $tid $((now + 100))
				leaves $tid $((now + 200)) S worker next_job pthread_cond_wait
			done
			echo "sample main serve time=$((now + 1000))"
			if ((frame % 5 == 3)); then
				"$1" $((now + 2000))
				now=$((now + 50000))
			fi
			now=$((now + 10000))
			echo "sample main tick time=$now"
			((!frame)) || echo "frame,$last,$now" >&3
			last=$now
		done
	} 3>>frames.csv | mkrec perf.data
}

computes() {
	echo "sample main commit time=$1 times=50"
}

sleeps() {
	leaves 100 "$1" S main flush nanosleep
	resumes 100 $(($1 + 50000))
}

is_preempted() {
	leaves 100 "$1" R main serve
	resumes 100 $(($1 + 50000))
}

waits_for_a_sleeper() {
	leaves 100 "$1" S main serve pthread_mutex_lock
	leaves 103 $(($1 + 1000)) S release nanosleep
	resumes 103 $(($1 + 49000))
	resumes 100 $(($1 + 50000))
}

starves_a_worker() {
	leaves 100 "$1" S main flush fsync
	leaves 103 $(($1 + 1000)) S release epoll_wait
	resumes 100 $(($1 + 50000))
	resumes 103 $(($1 + 51000))
}

slow_frames() {
	run perfsift spans --slower-than 20us --format json "$@"
}

blamed() {
	expect_json "any(.functions[]; .name == \"$1\")" "$2"
}

test_slow_ranges_are_split_by_the_state_of_the_thread_that_ends_them() {
	for case in computes='120000 0 0' is_preempted='20000 100000 0' sleeps='20000 0 100000'; do
		record_frames "${case%=*}"
		slow_frames --marker tick
		expect_json '.slow.states, .others.states | "\(.running) \(.runnable) \(.sleeping)"' "${case#*=}" '80000 0 0'
	done
	run perfsift spans --marker tick --slower-than 20us
	expect_contains "$stdout" 'It spends 100% of the extra time sleeping'
}

test_the_split_does_not_depend_on_the_selection() {
	record_frames sleeps
	slow_frames --marker tick --trace-offcpu on-cpu --focus serve
	expect_json '.slow.states.sleeping, .slowest[0].ending_tid' 100000 100
}

test_threads_that_merely_wait_longer_are_not_blamed() {
	record_frames computes
	slow_frames --marker tick
	expect_json '.functions[0].name' commit
	blamed next_job false
	record_frames starves_a_worker
	slow_frames --marker tick
	expect_json '.functions[0].name' fsync
	blamed release false
}

test_a_wait_that_the_ending_thread_waits_for_is_blamed() {
	record_frames waits_for_a_sleeper
	slow_frames --marker tick
	blamed pthread_mutex_lock true
	blamed release true
	blamed next_job false
}

test_the_thread_that_ends_the_ranges_of_a_file_is_found() {
	record_frames sleeps
	slow_frames --within frames.csv
	expect_json '.slowest[0].ending_tid, .slow.states.sleeping' 100 100000
	blamed flush true
	blamed next_job false
}

# without_waits LINE: what happens in the 50 us by which one frame of ten is late.
without_waits() {
	{
		printf '%s\n' 'event cpu-clock period=1000' 'binary /bin/game main draw swap load' 'mmap /bin/game' 'fork tid=101'
		for frame in {1..10}; do
			echo 'sample main draw times=3'
			((frame != 5)) || echo "$1"
			echo 'sample main swap'
		done
	} | mkrec perf.data
	slow_frames --marker swap
}

test_it_says_when_cpu_time_does_not_explain_slow_ranges() {
	without_waits 'sample main draw time=80000'
	expect_json 'any(.warnings[]; .kind == "slow-off-cpu"), .slow.states.running' true 5000
	for thread in 100 101; do
		without_waits "sample main load tid=$thread times=50"
		expect_json 'any(.warnings[]; .kind == "slow-off-cpu"), .functions[0].name' false load
	done
}

test_ranges_are_listed_and_drawn_in_order_of_time() {
	record_frames sleeps
	run perfsift spans --marker tick --sort time --format csv
	expect_equal "$(cut -d, -f1 <<<"$stdout" | xargs)" 'duration 10000 10000 60000 10000 10000 10000 10000 60000 10000 10000'
	LC_ALL=C run perfsift spans --marker tick --slower-than 20us
	expect_contains "$stdout" $'\n  #    #  \n..#....#..\n  ^    ^\n'
}

run_tests
