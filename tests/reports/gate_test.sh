#!/usr/bin/env bash
source "$(dirname "$0")/runs.sh"

test_growth_beyond_the_budget_fails_and_shows_the_callee() {
	games base 100 101 99 100 102
	games head 150 149 151 152 150
	rules '[drawing]' 'match = draw' 'max-increase = 10%' '[physics]' 'match = physics' 'max-increase = 10%'
	gate base*.data --vs head*.data --format json
	expect_verdicts 1 fail fail pass
	expect_lines "$(json '.rules[0] | .base.cost, .head.cost, (.callees[] | .path, .change)')" \
		3008000000 4008000000 '["draw","shade"]' 1000000000
	gate base*.data --vs head*.data
	expect_status 1
	expect_contains "$stdout" 'the cost changed by +33.24%'
	expect_match "$stdout" 'draw > shade .* \+1,000.00 ms'
	expect_equal "$stderr" ''
}

test_a_real_increase_within_the_budget_passes() {
	games base 100 100 100 100 100
	games head 110 110 110 110 110
	rules '[shade]' 'match = shade' 'max-increase = 20%'
	gate base*.data --vs head*.data --format json
	expect_verdicts 0 pass pass
}

test_noise_between_runs_is_inconclusive_and_says_how_many_would_do() {
	games base 80 120 100
	games head 100 150 125
	rules '[shade]' 'match = shade' 'max-increase = 10%'
	gate base*.data --vs head*.data --format json
	expect_verdicts 3 inconclusive inconclusive
	# Variances of 625 and 1.21 * 400 a run, 15 over the limit: t reaches 1.70 at 15 runs.
	expect_equal "$(json '.rules[0].checks[0].runs_needed')" 15
}

test_a_uniform_slowdown_fails_though_no_share_moves() {
	game base.data 100 50
	EVENT='cpu-clock period=1500000' game head.data 100 50
	rules '[everything]' 'max-increase = 10%'
	gate base.data --vs head.data --format json
	expect_verdicts 1 fail fail
	expect_equal "$(json '.rules[0].callees[0].path')" '["shade"]'
	expect_contains "$stderr" 'noise between runs is unmeasured'
}

test_a_share_that_rises_because_the_rest_got_faster_is_no_growth() {
	game base.data 100 200
	game head.data 100 10
	rules '[shade]' 'match = shade' 'max-increase = 10%'
	gate base.data --vs head.data
	expect_status 0
}

test_large_periods_are_no_more_evidence_than_small_ones() {
	rules '[shade]' 'match = shade' 'max-increase = 10%'
	for period in 1 1000000000; do
		EVENT="cpu-clock period=$period" game base.data 2 50
		EVENT="cpu-clock period=$period" game head.data 3 50
		gate base.data --vs head.data --format json
		expect_verdicts 3 inconclusive inconclusive
		json '.rules[0].checks[0].interval | map(round)' >"$period"
	done
	cmp 1 1000000000
}

test_one_burst_in_a_single_run_is_no_regression() {
	game base.data 50 50
	MORE='set step=1
		sample main draw shade times=500' game head.data 50 50
	rules '[shade]' 'match = shade' 'max-increase = 10%'
	gate base.data --vs head.data
	expect_status 3
	game head.data 75 50
	gate base.data --vs head.data
	expect_status 1
}

test_more_rules_make_a_failure_harder_but_not_a_pass() {
	game base.data 100 150
	game head.data 118 150
	rules '[shade]' 'match = shade' 'max-increase = 10%'
	gate base.data --vs head.data
	expect_status 1
	for i in {1..20}; do
		printf '[physics %d]\nmatch = physics\nmax-increase = 5%%\n' "$i"
	done >>rules.ini
	gate base.data --vs head.data --format json
	expect_status 3
	expect_equal "$(json '[.rules[1:][].verdict] | unique')" '["pass"]'
}

test_budgets_need_no_base() {
	game perf.data 100 50 50
	rules '[share of all]' 'match = malloc' 'max-share = 22%' \
		'[share of a thread]' 'match = malloc' 'thread = render' 'max-share = 22%' \
		'[per frame]' 'match = draw' 'max = 30ms' \
		'[self]' 'match = draw' 'match = blit' 'measure = self' 'max = 0.012 s'
	gate --per 100 --format json
	expect_verdicts 1 fail pass fail fail pass
	expect_lines "$(json '.rules[].checks[].value')" 20 25 40000000 10000000
	expect_equal "$(json '.rules[2].callees | map(.path[1])')" '["shade","blit","malloc"]'
}

test_a_budget_must_be_in_the_events_unit() {
	EVENT='cycles period=1' game perf.data 100 50
	for limit in 3e3 '3000 cycles'; do
		rules '[shade]' 'match = shade' "max = $limit"
		gate --format json
		expect_verdicts 0 pass pass
	done
	rules '[shade]' 'max = 3ms'
	gate
	expect_status 2
	expect_contains "$stderr" "rules.ini:2: max is '3ms'"
	game perf.data 100 50
	rules '[shade]' 'max = 3'
	gate
	expect_status 2
}

test_each_side_has_its_own_units_of_work() {
	game base.data 100 50
	game head.data 200 50
	rules '[shade]' 'match = shade' 'max-increase = 10%'
	gate base.data --vs head.data --base-per 100 --per 200 --format json
	expect_verdicts 0 pass pass
	expect_equal "$(json '.rules[0].checks[0].value')" 0
}

test_what_appears_fails_and_so_does_what_vanishes() {
	game without.data 100 50
	game with.data 100 50 10
	rules '[heap]' 'match = malloc' 'max-increase = 10%'
	gate without.data --vs with.data
	expect_status 1
	expect_contains "$stdout" 'rose from nothing to 200.00 ms'
	gate with.data --vs without.data
	expect_status 1
	expect_contains "$stdout" "'malloc' is in the base and not in the head"
}

test_a_rule_that_matches_nothing_fails_alone() {
	game a.data 100 50
	rules '[fine]' 'max-share = 100%' '[typo]' 'match = physcis' 'max-increase = 10%'
	gate a.data --vs a.data --junit out.xml --summary out.md --format json
	expect_verdicts 1 fail pass fail
	expect_contains "$stderr" "rules.ini:3: [typo]: 'physcis' matches nothing in any run; did you mean 'physics'?"
	expect_lines "$(grep -l physcis out.*)" out.md out.xml
	rules '[typo]' 'thread = rendr' 'max = 1s'
	gate a.data
	expect_status 1
	expect_contains "$stderr" "did you mean 'render'"
}

check_unlike() {
	game base.data 100 50 20
	rules '[growth]' 'max-increase = 50%' '[budget]' 'max-share = 100%'
	(
		export "${2?}"
		game head.data 100 50 20
	)
	gate base.data --vs head.data --format json "${@:3}"
	expect_verdicts 3 inconclusive inconclusive pass
	expect_contains "$(json '.warnings[].kind')" "$1"
}

run_test 'unlike: events' check_unlike unlike-events 'EVENT=page-faults'
run_test 'unlike: unwinding' check_unlike unlike-unwinding 'EVENT=cpu-clock period=1000000 fields=-callchain'
run_test 'unlike: lost samples' check_unlike unlike-loss 'MORE=lost 1000'
run_test 'unlike: a library without names' check_unlike unlike-names 'HEAP=missing'
run_test 'unlike: unresolved frames' check_unlike unlike-names 'MORE=sample 0x10 0x20 0x30 times=2000'
run_test 'unlike: rates' check_unlike unlike-rates 'EVENT=cpu-clock period=5' --weight samples

test_a_few_wild_chains_do_not_make_runs_unlike() {
	game base.data 100 50
	MORE="sample $(seq -s ' ' 4096 4222) times=40" game head.data 100 50
	rules '[everything]' 'max-increase = 90%'
	gate base.data --vs head.data --format json
	expect_status 0
	expect_lacks "$(json '.warnings[].kind')" unlike-names
}

test_cut_stacks_on_one_side_are_inconclusive() {
	mkdir empty
	rules '[everything]' 'max-increase = 50%'
	gate "$FIXTURES/dwarf.data" --vs "$FIXTURES/dwarf.data" --format json
	expect_status 0
	gate "$FIXTURES/dwarf.data" --vs "$FIXTURES/dwarf.data" --base-symfs empty --format json
	expect_status 3
	expect_contains "$(json '.warnings[].kind')" unlike-stacks
}

test_an_empty_head_or_a_missing_thread_does_not_pass() {
	game base.data 100 50
	mkrec empty.data <<<'comm game'
	rules '[shade]' 'match = shade' 'max-increase = 10%' 'max = 1h'
	gate base.data --vs empty.data
	expect_status 3
	expect_contains "$stdout" 'empty.data has no selected samples'
	game idle.data 100 0
	rules '[main thread]' 'thread = =game' 'max-increase = 10%'
	gate base.data --vs idle.data
	expect_status 3
	expect_contains "$stdout" 'idle.data has no samples of the thread'
}

test_folded_text_has_lost_its_number_of_samples() {
	for run in 1 2 3; do
		echo "game;main;shade $((1000000 + run))" >"base$run.txt"
		echo "game;main;shade $((2000000 + run))" >"head$run.txt"
	done
	rules '[shade]' 'match = shade' 'max-increase = 10%'
	gate base1.txt --vs head1.txt
	expect_status 3
	expect_contains "$stdout" 'the number of samples is unknown'
	gate base?.txt --vs head?.txt
	expect_status 1
	expect_contains "$stderr" 'no number of samples'
}

test_snapshots_and_recordings_mix() {
	games base 100 101 99
	games head 150 149 151
	rules '[shade]' 'match = shade' 'max-increase = 10%'
	gate base?.data --vs head?.data --format json
	json .rules >want
	perfsift pack -q base1.data -o base1.sift
	perfsift pack -q base2.data -o base2.sift --no-time
	gate base1.sift base2.sift -i base3.data --vs head?.data --format json
	expect_status 1
	expect_equal "$(json .rules)" "$(<want)"
}

test_damaged_input_is_refused() {
	head -c 100000 "$FIXTURES/fp.data" >cut.data
	rules '[everything]' 'max-increase = 10%'
	gate "$FIXTURES/fp.data" --vs cut.data
	expect_status 2
	expect_contains "$stderr" 'cut.data: refused as damaged'
	gate cut.data --vs "$FIXTURES/fp.data"
	expect_status 2
}

check_bad_rule() {
	rules '[rule]' "${@:2}"
	gate "$FIXTURES/fp.data"
	expect_status 2
	expect_contains "$stderr" "$1"
}

run_test 'refused: growth with no base' check_bad_rule 'rules.ini:2: max-increase needs a base' 'max-increase = 5%'
run_test 'refused: no limit' check_bad_rule 'rules.ini:1: [rule] sets no limit' 'match = main'
run_test 'refused: a share with no percent sign' check_bad_rule 'takes a percentage' 'max-share = 0.1'
run_test 'refused: a share above all' check_bad_rule 'takes a percentage' 'max-share = 101%'
run_test 'refused: not a number' check_bad_rule 'takes a percentage' 'max-share = nan%'
run_test 'refused: a decimal comma' check_bad_rule "not '0,4ms'" 'max = 0,4ms'
run_test 'refused: a negative cost' check_bad_rule 'max takes a cost' 'max = -1ms'
run_test 'refused: an unknown measure' check_bad_rule 'rules.ini:3: measure is total, self or elapsed' 'max = 1s' 'measure = own'
run_test 'refused: an unknown time' check_bad_rule 'time is running, waiting or both' 'max = 1s' 'time = idle'
run_test 'refused: a floor under no growth' check_bad_rule 'rules.ini:3: min-change needs' 'max = 1s' 'min-change = 1%'
run_test 'refused: the elapsed time of a function' check_bad_rule 'rules.ini:4: match does not go' 'max = 1s' 'measure = elapsed' 'match = a'
run_test 'refused: an unknown key' check_bad_rule 'rules.ini:2' 'max-incraese = 5%'

test_the_sides_must_be_clear() {
	rules '[everything]' 'max = 1h'
	for words in 'a --vs' '--vs b' 'a --vs b --vs c' 'a --vs b --base-per 3' 'a --confidence 0.95'; do
		# shellcheck disable=SC2086 # a list of words
		gate $words
		expect_status 2
		expect_match "$stderr" '^perfsift: --'
	done
}

run_tests
