#!/usr/bin/env bash
# Ranges from markers and from pairs of events, and costs per range.
source "$(dirname "$0")/../support/tap.sh"
source "$(dirname "$0")/../support/scheduler.sh"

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

# calls_of_do_frame [LINE]: ten frames of four samples, 16 us apart. The line follows the fifth.
calls_of_do_frame() {
	echo 'event cpu-clock period=1000'
	program
	for frame in {1..10}; do
		echo "sample main work time=$((frame * 16000))"
		echo 'sample main work flush times=3'
		((frame != 5)) || echo "${1:-}"
	done
}

test_pauses_part_the_calls_of_a_marker_that_fills_its_thread() {
	for between in '' 'sample main'; do
		calls_of_do_frame "$between" | mkrec perf.data
		run perfsift spans --marker work --format json
		expect_json '.rows[0] | .count, .duration.p50, .duration.max' 9 16000 16000
		expect_json '.warnings[0].kind' filling-marker
	done
}

test_a_marker_that_is_often_missed_between_calls_is_parted_by_pauses() {
	{
		echo 'event cpu-clock period=1000'
		program
		echo 'sample main draw times=100'
		for frame in {11..22}; do
			((frame % 3 == 0)) || echo "sample main time=$((frame * 16000 - 1000))"
			echo "sample main work time=$((frame * 16000))"
		done
	} | mkrec perf.data
	run perfsift spans --marker work --format json
	expect_json '.rows[0] | .count, .duration.max' 11 16000
}

test_a_marker_that_blocks_in_mid_call_ends_when_it_returns() {
	{
		echo 'event cpu-clock period=1000'
		program
		# It has most of the samples, and only every other call has one after the block.
		for frame in {1..10}; do
			echo "sample main draw time=$((frame * 20000))"
			printf 'sample main %s\n' 'draw times=2' 'swap times=5'
			((frame % 2)) || echo "sample main swap time=$((frame * 20000 + 19000))"
		done
	} | mkrec perf.data
	run perfsift spans --marker swap --format json
	expect_json '.rows[0] | .count, .duration.p50, .duration.max' 9 20000 20000
	expect_json '.warnings[].kind' sampled-marker
}

test_a_call_lasts_until_the_end_of_its_wait() {
	{
		server
		for frame in 1 2 3; do
			echo "sample main serve time=${frame}0000"
			leaves 100 "${frame}$((frame * 2))000" S main flush fsync
			resumes 100 "${frame}9000"
		done
		echo 'sample main serve time=40000'
	} | mkrec perf.data
	run perfsift spans --marker flush --sort time --format json
	expect_json '.by_time[] | "\(.end) \(.duration) \(.states.sleeping)"' '29000 10000 5000' '39000 10000 3000'
}

# record_pairs LINE...: `in` and `out` begin and end a range.
record_pairs() {
	{
		printf 'event %s\n' 'probe:in type=2 config=8 period=1' 'probe:out type=2 config=9 period=1' cpu-clock
		program | grep -v ^sample
		printf '%s\n' 'set event=cpu-clock' 'sample main time=10000' "$@" | sed -E 's/^(in|out)/sample main event=probe:\1/'
	} | mkrec perf.data
}

spans_of_pairs() {
	run perfsift spans --begin-event probe:in --end-event probe:out --sort time --format json "$@"
}

test_events_are_paired_within_a_thread_and_may_nest() {
	record_pairs in 'in tid=101' in 'sample main draw' out 'sample main work tid=101' 'out tid=101' out
	spans_of_pairs
	expect_json '.event, .warnings' cpu-clock '[]'
	expect_json '.by_time[] | "\(.tid) \(.start) \(.end) \(.samples)"' \
		'100 11000 18000 1' '101 12000 17000 1' '100 13000 15000 1'
	spans_of_pairs --marker-scope process
	expect_json '.by_time[].samples' 2 2 1
}

test_unpaired_events_make_no_range_and_spoil_no_other() {
	record_pairs out in in 'sample main draw' out 'out tid=101' in out
	spans_of_pairs
	expect_json '.by_time[].duration' 2000 1000
	expect_contains "$stderr" '1 begin event with no end and 2 end events with no begin'
	record_pairs out in
	spans_of_pairs
	expect_status 1
	expect_contains "$stderr" 'no thread has the one and then the other'
}

test_a_range_in_which_records_were_lost_is_left_out() {
	record_pairs in out in 'lost 2 time=50000' 'out time=51000' in 'sample main' out
	spans_of_pairs
	expect_json '.by_time[].duration' 1000 2000
	expect_contains "$stderr" '1 range in which records were lost'
	run perfsift spans --marker-event probe:out --format json
	expect_json '.slowest[].duration' 3000
}

test_events_that_were_only_sampled_are_not_paired() {
	mkrec perf.data <<-EOF
		event probe:in type=2 config=8 period=5
		event probe:out type=2 config=9 period=5
		$(program)
		sample main event=probe:out
	EOF
	spans_of_pairs
	expect_status 2
	expect_contains "$stderr" 'without -F'
}

test_a_pair_needs_two_events() {
	record_pairs in out
	for options in '--begin-event probe:in' '--end-event probe:out' '--begin-event probe:in --end-event probe:in'; do
		# shellcheck disable=SC2086
		run perfsift spans $options
		expect_status 2
	done
}

# frames FILE COUNT DRAWS: each frame has so many samples in draw.
frames() {
	{
		program
		for ((frame = 0; frame <= $2; frame++)); do
			printf 'sample main %s\n' "draw times=$3" swap
		done
	} | mkrec "$1"
}

test_costs_can_be_shown_per_range() {
	frames perf.data 10 3
	run perfsift split main --marker swap --per range --format json
	expect_json '.per, .rows[0].cost' 10 3000
	run perfsift fold --marker swap --per range
	expect_contains "$stdout" 'main;draw 3000'
	run perfsift top --per range
	expect_status 2
	expect_contains "$stderr" '--per range needs'
}

test_each_run_of_a_comparison_has_its_own_number_of_ranges() {
	frames short.data 100 3
	frames long.data 300 3
	frames heavy.data 100 9
	run perfsift diff short.data long.data --vs heavy.data --marker swap --per range --format json
	expect_json '(.before, .after) | .cost, .per' 4000 200 10000 100
	printf '[draw]\nmatch = draw\nmax-increase = 20%%\n' >rules.ini
	run perfsift gate --rules rules.ini short.data --vs long.data --marker swap --per range
	expect_status 0
	run perfsift gate --rules rules.ini long.data --vs heavy.data --marker swap --per range
	expect_status 1
	run perfsift trend --rules rules.ini short.data long.data heavy.data --marker swap --per range --format json
	expect_json '.rules[0].values' '[3000,3000,9000]'
	run perfsift outliers short.data long.data --marker swap --per range --stats --format json
	expect_json '.classes[].stats | .min, .max' 4000 4000
}

run_tests
