#!/usr/bin/env bash
# The gate that records for itself. Most of its "programs" only hand a recording to a mock of perf.
source "$(dirname "$0")/runs.sh"

# prepare 'BASE-SHADE...' 'HEAD-SHADE...': each side goes round its list. `order` logs the runs.
prepare() {
	local shade
	pretend_to_record
	for shade in $1 $2; do
		[[ -e $shade.data ]] || game "$shade.data" "$shade" 50
	done
	cat >play <<-'EOF'
		side=$1
		echo "$side" >>order
		echo "$PERF_WORDS" >>perf-words
		shift
		shift $((($(grep -c "$side" order) - 1) % $#))
		cp "$1.data" "$RECORDING"
	EOF
	sides=(--base-command "sh play base $1" --head-command "sh play head $2" --format json)
	rules '[shade]' 'match = shade' 'max-increase = 10%' '[clock]' 'measure = elapsed' 'max = 1h'
	mkdir tmp
	export TMPDIR=$PWD/tmp
}

test_it_stops_at_the_first_look_that_settles_all() {
	prepare 100 150
	gate "${sides[@]}" --keep kept
	expect_verdicts 1 fail fail pass
	expect_equal "$(json .runs)" '{"base":6,"head":6}'
	expect_equal "$(xargs <order)" 'base head head base base head head base base head head base'
	expect_equal "$(ls tmp)" ''
	gate kept/base.sift --vs kept/head.sift --format json
	expect_verdicts 1 fail fail pass
	expect_lines "$(json '.runs.base, .head.runs[5].recording')" 6 'kept/head.sift:head run 6'
}

test_it_goes_on_while_a_rule_is_open() {
	prepare '94 106' '106 94'
	gate "${sides[@]}"
	expect_verdicts 0 pass pass pass
	expect_equal "$(json .runs.head)" 24
}

test_what_slows_both_runs_of_a_pair_is_no_noise() {
	prepare '60 140' '60 140'
	gate "${sides[@]}" --keep kept
	expect_verdicts 0 pass pass pass
	expect_equal "$(json .runs.head)" 6
	gate kept/base.sift --vs kept/head.sift
	expect_status 3
}

test_it_gives_up_at_the_last_run() {
	prepare 100 110
	gate "${sides[@]}" --max-runs 9
	expect_verdicts 3 inconclusive inconclusive pass
	expect_lines "$(json '.runs.base, .stopped_by')" 9 max-runs
}

test_more_looks_widen_each_interval() {
	prepare 100 150
	gate "${sides[@]}" --max-runs 6
	local alone
	alone=$(json '.rules[0].checks[0].interval[0]')
	gate "${sides[@]}"
	expect_equal "$(json ".runs.head == 6 and .rules[0].checks[0].interval[0] < $alone")" true
}

test_the_time_limit_ends_a_run_that_hangs() {
	prepare 100 110
	run env --default-signal=INT "$PERFSIFT" gate --rules rules.ini --max-time 200ms \
		--base-command 'sleep 600' --head-command true
	expect_status 2
	expect_contains "$stderr" '--max-time passed before the base command'
	expect_equal "$(ls tmp)" ''
}

test_the_time_limit_leaves_a_verdict() {
	prepare 100 110
	run env --default-signal=INT "$PERFSIFT" gate --rules rules.ini "${sides[@]}" --max-time 2s --max-runs 100000
	expect_status 3
	expect_lines "$(json '.stopped_by, .runs.base == .runs.head')" max-time true
}

test_short_runs_are_sampled_faster_unless_samples_get_lost() {
	prepare 100 100
	gate "${sides[@]}"
	expect_lines "$(grep -o -- '-F [0-9]*' perf-words | uniq)" '-F 1999' '-F 4997'
	rm perf-words order
	MORE='lost 500' game lossy.data 100 50
	gate "${sides[@]}" --head-command 'sh play head 100 lossy 100 100 100 100 100'
	expect_verdicts 0 pass pass pass
	expect_lines "$(grep -o -- '-F [0-9]*' perf-words | uniq)" '-F 1999' '-F 4997' '-F 2499'
}

a_failure_is_explained() {
	prepare 100 100
	gate "${sides[@]}" --keep kept --head-command "sh play head 100; seq 1000; echo broken >&2; $1"
	expect_status 2
	expect_match "$stderr" $'\\| 1000\n.*\\| broken\n.*the head command failed in run 1, with status '"$2"
	expect_lacks "$stderr" '| 900'
	expect_equal "$stdout$(find tmp kept -mindepth 1)" ''
}
run_test 'a command that fails is exit 2' a_failure_is_explained 'exit 7' 7
# shellcheck disable=SC2016 # for the command's shell
run_test 'so is one that crashes' a_failure_is_explained 'sh -c "kill -SEGV \$\$"' '139 \(Segmentation'

test_progress_shows_on_a_terminal() {
	need script
	prepare 100 100
	TERM=xterm script -qec "$(printf '%q ' "$PERFSIFT" gate --rules rules.ini "${sides[@]}")" /dev/null </dev/null >screen
	expect_contains "$(<screen)" 'head, run 6 of at most 100; 2 of 2 rules open'
}

test_commands_and_recordings_do_not_mix() {
	rules '[all]' 'max = 1h'
	for words in '--base-command a' '--base-command a --head-command b c' 'a --keep b' \
		'--base-command a --head-command b --max-runs 0' '--base-command a --head-command b --max-time 5%'; do
		# shellcheck disable=SC2086 # a list of words
		gate $words
		expect_status 2
		expect_match "$stderr" 'command|--max'
	done
}

test_real_programs_are_recorded_and_timed() {
	need cc
	need_recording --no-bpf-event
	cc -O1 -o workload "$SOURCE_DIR/bench/gate_workload.c"
	rules '[part 5]' 'match = part_5' 'max-share = 1%' '[clock]' 'measure = elapsed' 'max = 1h'
	gate --base-command './workload 20' --head-command './workload 20 900; sleep 0.1' --max-runs 4 --format json
	expect_verdicts 1 fail fail pass
	expect_equal "$(json '.rules[1].head.cost > 1e8')" true
}

test_what_a_command_leaves_running_is_ended_and_forbids_a_pass() {
	local pid linger='sleep 600 & echo $! >>lingering'
	prepare 100 100
	gate --base-command 'sh play base 100' --head-command "sh play head 100; $linger" --format json --max-runs 6
	expect_status 3
	expect_contains "$stdout" unlike-survivors
	gate --base-command "sh play base 100; $linger" --head-command "sh play head 100; $linger" --format json
	expect_status 0
	expect_json '.warnings[].kind' survivors
	while read -r pid; do
		run kill -0 "$pid"
		expect_status 1
	done <lingering
}

run_tests
