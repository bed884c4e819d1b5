#!/usr/bin/env bash
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"

RATIOS='.rows[] | "\(.name) \(.ratio)"'

# record_events LOADS MISSES
record_events() {
	mkrec perf.data <<-EOF
		event "$1" type=4 config=1
		event "$2" type=4 config=2
		binary /bin/game main chase scan clean rare
		mmap /bin/game
		sample main scan event="$1" period=1000 times=40
		sample main chase event="$1" period=1000 times=20
		sample main clean event="$1" period=1000 times=10
		sample main rare event="$1" period=1000 times=9
		sample main scan event="$2" period=100 times=4
		sample main chase event="$2" period=100 times=50
		sample main rare event="$2" period=100 times=90
	EOF
}

test_events_stand_side_by_side_ranked_by_the_first() {
	record_events loads misses
	run perfsift top --event loads,misses --format json
	expect_json '.events[] | [.name, .samples, .weight]' '["loads",79,79000]' '["misses",144,14400]'
	expect_json '.rows[] | [.name, .self.weight, .events[].self.weight]' '["scan",40000,40000,400]' \
		'["chase",20000,20000,5000]' '["clean",10000,10000,0]' '["rare",9000,9000,9000]' '["main",0,0,0]'
	run perfsift top --event misses --event loads --top 1
	expect_match "$stdout" 'misses +Weight +loads +Weight'
	expect_match "$stdout" '62.50% +9,000 +11.39% +9,000 .*rare'
	expect_match "$stdout" '37.50% +5,400 +88.61% +70,000 .*<4 more>'
}

test_one_event_has_none_of_the_keys_for_several() {
	record_events loads misses
	run perfsift top --event misses --format json
	expect_json 'has("events"), (.rows[0] | keys)' false '["binary","name","self","total"]'
}

test_a_ratio_is_of_summed_periods_and_leaves_out_thin_rows() {
	record_events loads misses
	run perfsift top --ratio misses/loads --format json
	expect_json "$RATIOS" 'chase 0.25' 'scan 0.01' 'clean 0'
	expect_json '.ratio | .rows_left_out, .overall == 14400 / 79000' 1 true
	run perfsift top --ratio misses/loads
	expect_contains "$stdout" 'Left out: 1 row with fewer than 10 samples of loads'
	run perfsift top --ratio misses/loads --min-samples 9 --event loads --format json
	expect_json "$RATIOS" 'rare 1' 'chase 0.25' 'scan 0.01' 'clean 0'
	run perfsift top --ratio misses/loads --min-samples 99 --format json
	expect_json '.rows, .warnings[].kind' '[]' too-few-samples
}

test_a_ratio_of_totals_includes_callees() {
	record_events loads misses
	run perfsift top --ratio misses/loads --sort total --format json
	expect_json '.rows[] | select(.name == "main").ratio == 14400 / 79000' true
}

test_event_names_may_hold_slashes() {
	for loads in loads cpu/loads/ cpu/event=1,umask=2/u; do
		for misses in misses cpu/misses/ cpu/event=3,umask=4/upp; do
			record_events $loads $misses
			for division in / ' / '; do
				run perfsift top --ratio "$misses$division$loads" --format json
				expect_json "$RATIOS" 'chase 0.25' 'scan 0.01' 'clean 0'
			done
		done
	done
}

# expect_ratio_of_running_totals [MKREC-SETTING]
expect_ratio_of_running_totals() {
	mkrec perf.data "$@" <<-EOF
		event cpu-cycles type=0 config=0 fields=+read read=id,group
		event instructions type=0 config=1 period=0 fields=+read read=id,group
		binary /bin/game main quick slow
		mmap /bin/game
		sample main quick read=1000,3000
		sample main slow read=2000,3500
		sample main quick read=3000,5500
	EOF
	run perfsift top --ratio instructions/cycles --min-samples 1 --format json
	expect_json "$RATIOS" 'quick 2.5' 'slow 0.5'
}

test_a_ratio_works_for_a_sampled_group() {
	expect_ratio_of_running_totals
}

test_a_ratio_works_for_an_added_counter() {
	expect_ratio_of_running_totals simpleperf
}

test_a_ratio_that_means_nothing_is_refused() {
	record_events loads misses
	while IFS='|' read -r options message; do
		read -ra words <<<"$options"
		run perfsift top "${words[@]}"
		expect_status 2
		expect_contains "$stderr" "$message"
	done <<-EOF
		--ratio misses|takes two events
		--ratio misses/|takes two events
		--ratio /loads|takes two events
		--ratio loads/loads|are one
		--ratio misses/stores|no event 'stores'
		--ratio misses/loads --weight samples|divides periods
		--min-samples 3|goes with --ratio
	EOF
}

test_totals_stop_at_the_largest_number() {
	mkrec perf.data <<-EOF
		binary /bin/game main visit
		mmap /bin/game
		sample main visit visit period=0x7000000000000000 times=3
	EOF
	run perfsift top --format json
	expect_contains "$stdout" '"total":{"samples":3,"weight":18446744073709551615}},{"name":"main"'
}

run_tests
