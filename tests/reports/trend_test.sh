#!/usr/bin/env bash
source "$(dirname "$0")/runs.sh"

# history SHADE...: c1.sift and so on, labelled v1 and so on. $RUNS makes each of several runs.
history() {
	local point=0 shade run
	for shade; do
		point=$((point + 1))
		for ((run = 0; run < ${RUNS:-1}; run++)); do
			game "run$run.data" $((shade + run)) 50 "${MALLOC:-0}"
		done
		perfsift pack -q run?.data --label "v$point" -o "c$point.sift"
	done
}

trend() {
	run perfsift trend --rules rules.ini "$@"
}

test_a_step_is_named_by_the_first_point_after_it() {
	history 100 101 99 100 130 131 129 130
	rules '[drawing]' 'match = draw' 'max-increase = 50%' '[physics]' 'match = physics'
	trend c?.sift --format json
	expect_json '[.points[].label] | join(" ")' 'v1 v2 v3 v4 v5 v6 v7 v8'
	expect_json '.rules[0].values[:2] | map(. / 1e6)' '[3000,3020]'
	expect_json '.rules[] | [.name, (.steps[] | .label, .before / 1e6, .after / 1e6, .function)]' \
		'["drawing","v5",3000,3600,"shade"]' '["physics"]'
	LC_ALL=C.UTF-8 trend c?.sift
	expect_match "$stdout" '▁▁▁▁████ +3,000.00 ms +3,600.00 ms +\+20.00% .* drawing'
	expect_contains "$stdout" 'step at v5: 3,000.00 ms to 3,600.00 ms (+20.0%), mostly in shade'
	LC_ALL=C trend c?.sift
	expect_contains "$stdout" '____####'
	trend c?.sift --format csv --per 1000 --top 4
	expect_contains "$stdout" $'label,runs,drawing,physics,steps\r\nv5,1,3600000,1000000,drawing up'
}

test_a_snapshot_is_one_point_unless_its_runs_have_other_labels() {
	RUNS=3 history 100 140
	rules '[shade]' 'match = shade'
	perfsift pack -q run?.data -o plain.sift
	trend c1.sift c2.sift plain.sift run0.data --format json
	expect_json '.points[] | [.label, .runs]' '["v1",3]' '["v2",3]' '["plain.sift",3]' '["run0.data",1]'
	expect_json '.rules[0].steps[].label' v2
	perfsift pack -q c1.sift c2.sift -o both.sift
	trend both.sift --format json
	expect_json '.points[].label, .rules[0].steps[].label' v1 v2 v2
}

test_every_kind_of_rule() {
	EVENT=$'cpu-clock period=1000000\nset step=1000000' RUNS=3 MALLOC=10 history 100 140
	rules '[self]' 'match = draw' 'measure = self' '[set]' 'match = @alloc' 'max = 1s' \
		'[thread]' 'thread = render' 'max-share-increase = 1%' 'min-change = 90%' \
		'[clock]' 'measure = elapsed' '[share]' 'match = physics' 'max-share = 50%' \
		'[waits]' 'time = waiting' '[typo]' 'match = shaed' '[locks]' 'match = @locks'
	trend c?.sift --format json
	expect_status 0
	expect_json '.rules[] | select(.steps != []) | .name' thread clock
	expect_json '.rules[] | select(.name != "clock") | .values[0] | if . then . / 1e6 else . end' \
		0 200 3220 1000 null 0 0
	expect_json '.rules[4].shares | map(round)' '[24,20]'
	expect_json '.rules[] | select(.fault) | .name' self waits typo
	trend c?.sift
	expect_contains "$stdout" "did you mean 'shade'"
	expect_contains "$stdout" 'has no waits'
}

test_a_step_between_unlike_recordings_says_so() {
	RUNS=2 history 100
	game run0.data 150 50
	game run1.data 151 50
	perfsift pack -q run?.data --tail 3s -o cut.sift
	rules '[all]'
	trend c1.sift cut.sift --format json
	expect_contains "$(json '.rules[0].steps[0].doubt')" window
}

test_the_page_holds_a_chart_for_each_rule_and_no_markup_of_the_user() {
	history 100 100 100 150 150 150
	perfsift pack -q c6.sift --label '<script>&' -o c7.sift
	rules '[<b>shade]' 'match = shade' 'max = 3.2s' '[physics]' 'match = physics'
	trend c?.sift -o trend.html
	expect_status 0
	expect_equal "$(grep -c '<svg' trend.html) $(grep -c '<circle' trend.html)" '2 14'
	expect_contains "$(<trend.html)" '<td>step at v4</td>'
	expect_lacks "$(<trend.html)" '<script'
	expect_lacks "$(<trend.html)" '<b>'
}

test_what_cannot_be_a_trend_is_refused() {
	history 100
	rules '[typo]' 'match = shaed'
	trend c1.sift
	expect_status 1
	trend
	expect_status 2
	rules '[all]'
	EVENT='cycles period=1000' game cycles.data 100 50
	trend c1.sift cycles.data
	expect_status 2
	expect_contains "$stderr" 'cycles.data counts cycles'
	head -c -20 c1.sift >cut.sift
	trend c1.sift cut.sift
	expect_status 2
}

test_points_too_few_for_noise_still_show_their_change() {
	history 100 200
	rules '[shade]' 'match = shade'
	trend c?.sift
	expect_match "$stdout" '2,000.00 ms +4,000.00 ms'
}

run_tests
