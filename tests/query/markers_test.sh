#!/usr/bin/env bash
# Ranges from --marker and --marker-event.
source "$(dirname "$0")/../support/tap.sh"

program() {
	cat <<-EOF
		binary /bin/game main draw swap flush work
		comm game
		mmap /bin/game
		fork tid=101
		comm worker tid=101
		fork pid=200 ppid=100 ptid=100
		comm other pid=200
		sample main draw time=10000
	EOF
}

# Calls of swap end at 13, 18 and 20 us.
record_frames() {
	mkrec perf.data <<-EOF
		$(program)
		sample main swap
		sample main work tid=101
		sample main swap flush
		sample main draw
		sample main work tid=101
		sample main work pid=200
		sample main draw
		sample main swap
		sample main draw
		sample main swap
		sample main draw
	EOF
}

test_consecutive_samples_of_a_thread_are_one_hit() {
	record_frames
	run perfsift spans --marker swap --format json
	expect_json '.slowest[] | "\(.end) \(.duration) \(.samples)"' '18000 5000 4' '20000 2000 2'
	expect_json '.warnings[].kind' sampled-marker
	expect_contains "$stderr" '2 of its 3 hits had only one sample'
}

test_the_scope_says_whose_samples_count() {
	record_frames
	for case in thread=3 process=4 all=5; do
		run perfsift spans --marker swap --marker-scope "${case%=*}" --format json
		expect_json '.slowest[0].samples' "${case#*=}"
	done
}

test_selecting_another_thread_keeps_the_frames() {
	record_frames
	run perfsift spans --marker swap --thread worker --format json
	expect_json '.rows[] | .count, .samples' 2 1
}

test_any_report_can_keep_the_slow_frames() {
	record_frames
	run perfsift split main --marker swap --slower-than 2us --format json
	expect_json '.rows[] | "\(.path[0]) \(.samples)"' 'draw 2' 'swap 1' 'work 1'
}

test_threads_that_share_a_marker_can_be_parted() {
	mkrec perf.data <<-EOF
		$(program)
		sample main swap
		sample main swap tid=101
		sample main draw
		sample main work tid=101 times=2
		sample main swap
		sample main swap tid=101 time=30000
	EOF
	run perfsift spans --marker swap --format json
	expect_json '.rows[0].count, .warnings[0].kind' 3 shared-marker
	run perfsift spans --marker swap --marker-scope thread --format json
	expect_json '.slowest[] | "\(.name) \(.tid) \(.duration)"' \
		'swap in worker 101 18000' 'swap in game 100 5000'
	run perfsift spans --marker swap --marker-thread game --format json
	expect_json '.slowest[] | .duration, .samples' 5000 5
}

test_an_event_without_stacks_does_not_end_a_call() {
	mkrec perf.data <<-EOF
		event cpu-clock
		event page-faults fields=-callchain
		$(program)
		sample main swap flush
		sample flush event=page-faults
		sample main swap flush
		sample main draw
		sample main swap
	EOF
	run perfsift spans --marker swap --format json
	expect_json '.slowest[].duration' 2000
}

test_a_marker_event_is_exact_and_not_the_default_event() {
	mkrec perf.data <<-EOF
		event probe:frame type=2 config=9
		event page-faults
		$(program)
		sample main
		set event=page-faults
		sample main draw times=2
		sample main event=probe:frame
	EOF
	run perfsift spans --marker-event probe:frame --format json
	expect_json '.event, .warnings, (.slowest[] | "\(.duration) \(.samples)")' \
		page-faults '[]' '3000 2' '1000 0'
	run perfsift top --marker-event probe:other
	expect_status 2
	expect_contains "$stderr" "no event 'probe:other'"
}

test_a_marker_that_gives_no_range_is_an_error() {
	record_frames
	run perfsift top --marker swapp
	expect_status 1
	expect_contains "$stderr" "did you mean 'swap'?"
	run perfsift spans --marker flush
	expect_status 1
	expect_contains "$stderr" 'has 1 hit, and a range needs two'
}

test_the_culprit_of_slow_frames_ranks_above_its_callers() {
	for recording in fp dwarf simpleperf; do
		run perfsift spans "$FIXTURES/$recording.data" --marker Renderer::present \
			--slower-than 20ms --names short --format json
		expect_json '.rows[0].count, .slow.count, .functions[0].name' 99 5 ShaderCache::compile
		expect_between "$(json '.functions[0].extra')" 15000000 25000000
	done
}

test_the_printed_window_holds_the_slowest_range() {
	local options=("$FIXTURES/fp.data" --marker Renderer::present)
	run perfsift spans "${options[@]}" --format json
	samples=$(json '.slowest[0].samples')
	run perfsift spans "${options[@]}"
	expect_match "$stdout" '--from ([0-9]+ns) --to ([0-9]+ns)'
	run perfsift top "$FIXTURES/fp.data" --from "${BASH_REMATCH[1]}" --to "${BASH_REMATCH[2]}" --format json
	expect_json .total.samples "$samples"
}

test_the_number_of_workers_changes_nothing() {
	export PERFSIFT_BLOCK_SIZE=2048
	local options=("$FIXTURES/fp.data" --marker Renderer::present --slower-than 16.7ms --list)
	expect_equal "$(perfsift spans "${options[@]}" --format json -j 7)" \
		"$(perfsift spans "${options[@]}" --format json -j 1)"
}

run_tests
