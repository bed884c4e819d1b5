#!/usr/bin/env bash
# spans and --within, with ranges from a file.
source "$(dirname "$0")/../support/tap.sh"

# Samples of weight 1000, at 10, 11... 19 us. Those at 14 and 15 are another thread's.
record() {
	mkrec perf.data "$@" <<-EOF
		binary /bin/game main draw compile load
		comm game
		mmap /bin/game
		fork tid=101
		sample main draw time=10000
		sample main draw times=3
		sample main load tid=101 times=2
		sample main draw compile times=3
		sample main draw
	EOF
}

# ranges ROW...: in microseconds.
ranges() {
	printf '%s\n' 'name,start (us),end (us),tid' "$@" >ranges.csv
}

test_ranges_are_closed_and_a_sample_in_several_counts_once() {
	record
	ranges a,11,13 b,12,13 c,18.001,18.999
	run perfsift top --within ranges.csv --format json
	expect_json '.total.samples, (.ranges | .count, .samples_inside, .samples_outside)' 3 3 3 7
}

test_a_tid_confines_a_range_to_its_thread() {
	record
	ranges a,10,19,101 b,10,10
	run perfsift fold --within ranges.csv --weight samples
	expect_contains "$stdout" 'main;load 2'
	expect_contains "$stdout" 'main;draw 1'
	expect_contains "$stderr" '3 of 10 samples (30.0%) inside 2 ranges of ranges.csv'
}

test_every_format_states_the_samples_inside_once() {
	record
	ranges a,11,13
	for format in text md csv; do
		run perfsift split main --within ranges.csv --format "$format"
		expect_equal "$(grep -c '3 of 10 samples' <<<"$stdout"$'\n'"$stderr")" 1
	done
}

test_a_pipe_can_be_confined() {
	record pipe
	ranges a,11,13
	run perfsift top - --within ranges.csv --format json < <(cat perf.data)
	expect_json .total.samples 3
}

test_the_suggested_offset_lines_the_ranges_up() {
	record
	for start in -500 1700000000000000; do
		ranges "a,$start,$((start + 2))"
		run perfsift spans --within ranges.csv
		expect_status 1
		expect_match "$stderr" 'none of the 10 samples of perf.data is inside.* (--span-offset=[-0-9.]+s) '
		run perfsift spans --within ranges.csv "${BASH_REMATCH[1]}" --format json
		expect_json '.slowest[] | .start, .samples' 10000 3
	done
}

test_a_negative_offset_may_be_a_word_of_its_own() {
	record
	ranges a,0,30
	run perfsift spans --within ranges.csv --span-offset -19us --format json
	expect_json '.slowest[] | .duration, .samples' 30000 2
}

test_nested_ranges_each_get_their_cost() {
	record
	ranges frame,10,19 draw,10,11 draw,12,15,100 draw,16,18 late,50,60
	run perfsift spans --within ranges.csv --format csv
	expect_lines "${stdout//$'\r'/}" \
		count,duration_p50,duration_p95,duration_p99,duration_max,weight,samples,weight_p50,weight_p95,weight_p99,weight_max,name \
		1,9000,9000,9000,9000,10000,10,10000,10000,10000,10000,frame \
		3,2000,3000,3000,3000,7000,7,2000,3000,3000,3000,draw
	expect_contains "$stderr" '1 more outside the recording'
}

test_quantiles_go_by_nearest_rank() {
	record
	ranges a,10,{11..210}
	run perfsift spans --within ranges.csv --format json
	expect_json '.rows[0].duration' '{"p50":100000,"p95":190000,"p99":198000,"max":200000}'
}

test_span_picks_by_name_and_suggests_near_ones() {
	record
	ranges frame,10,11 loading,14,17
	run perfsift top --within ranges.csv --span load --format json
	expect_json .total.samples 4
	run perfsift top --within ranges.csv --span fraem
	expect_status 1
	expect_contains "$stderr" "did you mean 'frame'?"
}

test_slow_ranges_are_set_against_others_of_their_name() {
	record
	ranges frame,10,11 frame,12,13 frame,16,19 io,14,15
	run perfsift spans --within ranges.csv --slower-than 1us --format json
	expect_json '.slow.count, .others.count' 1 2
	expect_json '.functions[] | "\(.name) \(.extra) \(.extra_self)"' \
		'compile 3000 3000' 'main 2000 0' 'draw 2000 -1000'
}

test_numbered_ranges_are_set_against_all_others() {
	record
	ranges f1,10,11 f2,12,13 f3,16,19
	run perfsift spans --within ranges.csv --slower-than 1us --format json
	expect_json '.others.count, .functions[0].name' 2 compile
}

test_a_threshold_that_parts_nothing_is_told() {
	record
	ranges a,10,11
	run perfsift spans --within ranges.csv --slower-than 1s --format json
	expect_json '.functions, .warnings[].kind' '[]' nothing-to-compare
	run perfsift top --within ranges.csv --slower-than 1s
	expect_contains "$stderr" 'no range is that slow'
}

test_a_window_leaves_out_some_ranges_and_cuts_others() {
	record
	ranges a,10,11 a,12,17 a,18,19
	run perfsift spans --within ranges.csv --from 5us --format json
	expect_json '(.rows[0] | .count, .samples), .ranges.left_out, .warnings[].kind' 2 5 1 cut-ranges
}

test_recordings_are_summed() {
	record
	ranges a,10,12 b,10,10
	run perfsift spans perf.data perf.data --within ranges.csv --top 1 --format json
	expect_json '(.rows[] | .count, .samples), .rest.count' 2 6 2
}

test_a_recording_with_no_sample_inside_is_named() {
	record
	ranges a,10,12
	run perfsift top perf.data "$FIXTURES/fp.data" --within ranges.csv
	expect_status 0
	expect_contains "$stderr" 'fp.data is inside the ranges; if the file has another clock'
}

test_a_batch_keeps_the_ranges_of_its_reports_apart() {
	record
	ranges a,10,12 b,16,19
	printf '%s\n' 'a: spans --within ranges.csv --span a' 'b: top --within ranges.csv --span b' 'all: top' >./batch
	perfsift batch batch --output-dir out --format json
	expect_lines "$(jq .total.samples out/{a,b,all}.json)" 3 4 10
}

test_many_nested_ranges_are_counted_and_listed() {
	record
	awk 'BEGIN { print "name,start,end"; for (i = 0; i < 100000; i++) print "a," 10000 - i "," 19000 + i }' >ranges.csv
	run perfsift spans --within ranges.csv --format json
	expect_json '.rows[0].samples, .total.samples' 1000000 10
	expect_equal "$(perfsift spans --within ranges.csv --list --format csv -q | wc -l)" 100001
}

test_names_stay_text() {
	record
	ranges $'=cmd\e[2J,10,11'
	for format in text json csv md; do
		run perfsift spans --within ranges.csv --format "$format"
		expect_contains "$stdout" '=cmd'
		expect_lacks "$stdout" $'\e'
	done
}

# refused MESSAGE OPTION...
refused() {
	run perfsift spans "${@:2}"
	expect_status 2
	expect_contains "$stderr" "$1"
}

test_bad_usage_is_refused() {
	record
	ranges a,10,11
	refused 'spans needs ranges'
	refused 'ranges come from one' --within ranges.csv --marker draw
	refused '--span-offset needs --within' --marker draw --span-offset 1s
	refused '--slower-than takes a time with its unit' --within ranges.csv --slower-than 16.7
	refused 'would replace an input' --within ranges.csv -o ./ranges.csv
	ranges a,10,11 b,x,11
	refused "ranges.csv: line 3: the start 'x' is not a number" --within ranges.csv
}

test_packing_and_comparing_keep_to_the_ranges_and_say_so() {
	local game=$FIXTURES/fp.data command
	printf 'name,start,end\nload,1491499194951,1491599194951\n' >load.csv
	for command in diff outliers; do
		run perfsift $command "$game" "$game" --within load.csv
		expect_status 0
		expect_contains "$stderr" 'only the 182 of 2,008 samples'
	done
	run perfsift pack "$game" --within load.csv -o load.sift
	expect_contains "$stderr" 'only the 182 of 2,008 samples'
	run perfsift info load.sift --format json
	expect_json .samples 182
}

test_main_does_not_outrank_the_culprits_that_it_adds_up() {
	mkrec perf.data <<-EOF
		binary /bin/game main draw compile load
		comm game
		mmap /bin/game
		sample main draw time=10000
		sample main draw times=2
		sample main compile times=4
		sample main load times=3
	EOF
	ranges frame,10,10 frame,11,11 frame,12,19
	run perfsift spans --within ranges.csv --slower-than 1us --format json
	expect_json '.functions[].name' compile load main
}

run_tests
