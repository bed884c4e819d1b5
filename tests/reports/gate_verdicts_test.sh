#!/usr/bin/env bash
# Ordinary changes that must not fool the gate, and the keys that ease or widen a rule.
source "$(dirname "$0")/runs.sh"

# folded PREFIX 'STACK COUNT'...: five runs that differ a little.
folded() {
	local run line
	for run in 1 2 3 4 5; do
		for line in "${@:2}"; do
			echo "${line% *} $((${line##* } + run))"
		done >"$1$run"
	done
}

# scripted PREFIX LINE...: three runs of a made-up recording.
scripted() {
	local run
	for run in 1 2 3; do
		printf '%s\n' "event ${EVENT:-cpu-clock} period=1000000" ${DECLARE:+"$DECLARE"} \
			'binary /bin/app _start main lookup load' 'comm app' 'mmap /bin/app' "${@:2}" |
			mkrec "$1$run" simpleperf
	done
}

kinds() {
	json '.warnings[].kind'
}

test_a_snapshot_of_several_runs_gives_their_verdict() {
	games base 100 101 99
	games head 150 149 151
	rules '[shade]' 'match = shade' 'max-increase = 10%' '[clock]' 'measure = elapsed' 'max-increase = 900%'
	gate base?.data --vs head?.data --format json
	json .runs,.rules >want
	perfsift pack -q --no-time base?.data -o base.sift
	gate base.sift --vs head?.data --format json
	expect_verdicts 1 fail fail pass
	expect_equal "$(json .runs,.rules)" "$(<want)"
}

test_a_renamed_function_fails_its_rule_until_both_names_match() {
	folded base 'main;other 9000' 'main;auxsort;compare 1000'
	folded head 'main;other 9000' 'main;quick;compare 1500' 'main;unrelated 20'
	rules '[everything]' 'max-increase = 10%' '[sorting]' 'match = auxsort' 'match = other' 'max-increase = 90%'
	gate base? --vs head? --format json
	expect_verdicts 1 fail pass fail
	expect_contains "$(json '.rules[1].checks[0].message')" "may have become 'quick'"
	echo 'match = quick' >>rules.ini
	gate base? --vs head? --format json
	expect_verdicts 0 pass pass pass
	gate head? --vs head? --format json
	expect_verdicts 0 pass pass pass
}

test_a_function_with_a_few_samples_has_not_vanished() {
	scripted base 'sample main load times=2000' 'sample main lookup'
	scripted head 'sample main load times=2000'
	rules '[lookup]' 'match = lookup' 'max-increase = 10%' 'min-change = 1%'
	gate base? --vs head? --format json
	expect_verdicts 0 pass pass
}

test_every_pattern_that_never_matches_is_named() {
	folded run 'main;auxsort 1000' 'main;str_format 1000'
	rules '[a]' 'match = auxsort' 'match = str_fromat' 'max-share = 100%' \
		'[b]' 'match = str_format' 'match = nonesuch' 'max-share = 100%'
	gate run?
	expect_status 0
	expect_match "$stderr" "rules.ini:3: .*'str_fromat'.*did you mean 'str_format'.*line 7.*'nonesuch'"
}

test_a_set_that_matches_nothing_meets_its_budget() {
	games run 100 101 99
	rules '[locks]' 'match = @locks' 'max-share = 0%' 'max-increase = 5%'
	gate run?.data --vs run?.data --format json
	expect_verdicts 0 pass pass
	expect_equal "$(kinds)" ''
}

check_other_kind() {
	DECLARE="feature 8 str:Older" scripted older 'sample main load times=2000'
	DECLARE="feature 8 str:Newer" scripted run 'sample main load times=2000'
	EVENT='cpu-clock:u type=1 config=0' scripted user 'sample main load times=2000'
	perfsift pack -q run? --tail 90% -o tail.sift
	perfsift pack -q run? --focus load -o focus.sift
	rules '[everything]' 'max-increase = 100%'
	gate "$1" --vs run? --format json
	expect_verdicts 3 inconclusive inconclusive
	expect_contains "$(kinds)" "$2"
}
run_test 'another CPU never passes' check_other_kind older1 unlike-cpus
run_test 'nor another modifier' check_other_kind user1 unlike-events
run_test 'nor another window' check_other_kind tail.sift unlike-windows
run_test 'nor another selection' check_other_kind focus.sift unlike-selections

test_another_kernel_is_only_mentioned() {
	DECLARE='feature 4 str:6.1' scripted base 'sample main load times=2000'
	DECLARE='feature 4 str:6.2' scripted head 'sample main load times=2000'
	rules '[everything]' 'max-increase = 100%'
	gate base? --vs head?
	expect_status 0
	expect_contains "$stdout" 'The sides differ in kernel (6.1, then 6.2)'
}

test_a_head_that_sleeps_passes_only_by_a_rule_on_elapsed_time() {
	scripted base 'set step=1000000' 'sample main load times=500'
	scripted head 'set step=3000000' 'sample main load times=500'
	rules '[everything]' 'max-increase = 100%'
	gate base? --vs head? --format json
	expect_verdicts 3 inconclusive inconclusive
	expect_equal "$(kinds)" unexplained-time
	printf '[clock]\nmeasure = elapsed\nmax-increase = 100%%\n' >>rules.ini
	gate base? --vs head? --format json
	expect_verdicts 1 fail pass fail
	expect_equal "$(json '.rules[1].checks[0].value')" 200
	echo 'min-change = 1.5s' >>rules.ini
	gate base? --vs head? --format json
	expect_verdicts 0 pass pass pass
}

test_a_head_that_stops_early_is_pointed_out() {
	folded base 'main;load 1000' 'main;draw 400'
	folded head 'main;load 1000'
	rules '[everything]' 'max-increase = 10%'
	gate base? --vs head? --summary out.md
	expect_status 0
	expect_match "$(<out.md)" 'costs 29% less than the base, and never runs draw'
}

test_kernel_frames_without_names_make_nothing_incomparable() {
	scripted base 'sample main load times=1000'
	scripted head 'sample main load times=1000' \
		'sample chain=kernel,0xffffffff81000010,0xffffffff81000020,0xffffffff81000030,user,load,main times=1000'
	rules '[load]' 'match = load' 'max-increase = 10%'
	gate base? --vs head? --format json
	expect_verdicts 1 fail fail
}

test_chance_does_not_make_short_runs_unlike() {
	scripted base 'sample main load times=30' 'sample 0x10 0x20 times=2'
	scripted head 'sample main load times=22' 'sample 0x10 0x20 times=10'
	rules '[everything]' 'max-increase = 200%'
	gate base? --vs head? --format json
	expect_verdicts 0 pass pass
}

test_new_work_in_code_without_names_fails_the_total() {
	scripted base 'sample main load times=1000'
	scripted head 'sample main load times=1000' 'sample 0x10 0x20 times=1000'
	rules '[everything]' 'max-increase = 10%'
	gate base? --vs head? --format json
	expect_verdicts 1 fail fail
}

test_cost_in_broken_stacks_could_belong_to_a_rule_with_callees() {
	local root='app;_start;__libc_start_main;main'
	folded base "$root;lookup 500" "$root;load 8000" 'app;search 1000'
	folded head "$root;lookup 500" "$root;load 8000" 'app;search 1500'
	rules '[budget]' 'match = lookup' 'max-share = 10%' '[wide]' 'match = lookup' 'max-share = 25%' \
		'[self]' 'match = lookup' 'measure = self' 'max-share = 10%' '[growth]' 'match = lookup' 'max-increase = 20%'
	gate base? --vs head? --format json
	expect_verdicts 3 inconclusive inconclusive pass pass inconclusive
	expect_contains "$(json '.rules[0].checks[0].message')" 'in broken stacks'
	gate head? --vs head? --format json
	expect_verdicts 3 inconclusive inconclusive pass pass pass
}

test_rules_measure_running_time_unless_they_ask_for_waits() {
	DECLARE=$'event sched:sched_switch type=2 config=300\nmeta trace_offcpu true' scripted run \
		'set step=1000000' 'sample main load times=300' 'sample main lookup event=sched:sched_switch' \
		'switch out' 'set step=3000000000' 'switch in' 'set step=1000000' 'sample main load'
	rules '[usual]' 'match = load' 'max-share = 50%'
	gate run? --format json
	expect_verdicts 1 fail fail
	gate run? --format json --trace-offcpu mixed-on-off-cpu
	expect_verdicts 0 pass pass
	rules '[usual]' 'max = 1h' '[waiting]' 'time = waiting' 'max = 1h' '[both]' 'time = both' 'max = 1h'
	gate run? --format json
	expect_lines "$(json '.rules[].head.cost / 1e8 | round')" 3 30 33
	game without.data 100 50
	gate without.data --format json
	expect_verdicts 3 inconclusive pass inconclusive inconclusive
	rules '[one long wait is no sampling noise]' 'time = waiting' 'max-increase = 1%'
	gate run? --vs run? --format json
	expect_verdicts 0 pass pass
}

test_a_floor_allows_small_growth() {
	folded base 'main;large 100000' 'main;small 500'
	folded head 'main;large 100000' 'main;small 1000'
	local floor
	for floor in '1% 0' '0.1% 1' '700 0' '300 1'; do
		rules '[small]' 'match = small' 'max-increase = 10%' 'max-share-increase = 10%' "min-change = ${floor% *}"
		gate base? --vs head? --format json
		expect_status "${floor#* }"
		expect_lines "$(json '.rules[0].checks[].check')" min-change min-change
	done
	expect_equal "$(json '.rules[0].checks[0] | [.limit, .value]')" '[300,500]'
}

test_growth_of_a_share_ignores_a_uniform_slowdown() {
	folded base 'main;a 8000' 'main;b 2000'
	folded slow 'main;a 16000' 'main;b 4000'
	folded head 'main;a 7000' 'main;b 3000'
	rules '[b]' 'match = =b' 'max-share-increase = 10%'
	gate base? --vs slow?
	expect_status 0
	gate base? --vs head? --format json
	expect_status 1
	expect_equal "$(json '.rules[0].checks[0].value | round')" 50
}

test_blame_goes_through_recursion_to_owners_and_leaves_noise_out() {
	folded base 'main;sort;sort;sort;less;key 1000' 'main;sort;sort;swap 1000' 'main;parse;malloc 1000' 'main;emit;malloc 1000'
	folded head 'main;sort;sort;sort;less;key 2000' 'main;sort;sort;swap 1002' 'main;parse;malloc 1002' 'main;emit;malloc;_int_malloc 2000'
	rules '[sort]' 'match = sort' 'max-increase = 10%' '[heap]' 'match = @alloc' 'max-increase = 10%'
	gate base? --vs head? --format json
	expect_lines "$(json '.rules[0].callees, .rules[].blame | map(.path)')" \
		'[["sort","less"]]' '[["key"]]' '[["emit","malloc"]]'
}

run_tests
