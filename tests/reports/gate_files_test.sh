#!/usr/bin/env bash
# What the gate writes for other programs.
source "$(dirname "$0")/runs.sh"

readonly ODD_NAME='=<b>a|b & "c"</b>'

three_verdicts() {
	game base.data 100 50 5
	game head.data 200 55
	rules "[$ODD_NAME]" 'match = draw' 'max-increase = 10%' 'max-share = 99%' \
		'[close]' 'match = physics' 'max-increase = 10%' \
		'[gone]' 'match = @alloc' 'max-increase = 10%'
}

test_one_run_writes_every_file() {
	three_verdicts
	echo 'from an earlier command' >summary.md
	gate base.data --vs head.data --json a.json --junit a.xml --summary summary.md --benchmark b.json
	expect_status 1
	expect_contains "$stdout" 'Gate: fail (1 failed, 1 inconclusive, 1 passed)'
	expect_lines "$(jq -r '.rules[] | .name, .verdict' a.json)" "$ODD_NAME" fail close inconclusive gone pass
	expect_lines "$(jq -c '.[] | [.name[-7:], .unit, (.value | round)]' b.json)" \
		'["\"c\"</b>","ms",5000]' '["(share)","%",82]' '["close","ms",1100]'
	expect_equal "$(head -1 summary.md)" 'from an earlier command'
	expect_contains "$(<summary.md)" '### Gate: fail'
	# shellcheck disable=SC2016 # a code span
	expect_contains "$(<summary.md)" '`=<b>a\|b & "c"</b>`'
	expect_lacks "$(grep '^###' summary.md)" '=<b>'
}

test_junit_has_a_case_for_each_rule() {
	need xmllint
	three_verdicts
	gate base.data --vs head.data --junit - --rename $'shade=]]></failure>\x01\xff'
	expect_status 1
	xpath() {
		xmllint --xpath "$1" "$stdout_file"
	}
	expect_equal "$(xpath 'concat(count(//testcase), //@tests, //@failures, //@skipped)')" 3311
	expect_equal "$(xpath 'string(//testcase[failure]/@name)')" "$ODD_NAME"
	expect_equal "$(xpath 'string(//testcase[skipped]/@name)')" close
	expect_contains "$(xpath 'string(//failure)')" 'draw > ]]></failure>'
}

test_csv_is_one_table_in_which_names_stay_text() {
	three_verdicts
	gate base.data --vs head.data --format csv
	expect_equal "$(head -1 "$stdout_file")" $'verdict,base,head,check,limit,value,low,high,name\r'
	expect_equal "$(wc -l <"$stdout_file")" 5
	expect_contains "$stdout" "\"'=<b>"
}

test_the_summary_keeps_to_its_limit() {
	three_verdicts
	for room in 300 10; do
		head -c $((1048576 - room)) /dev/zero >summary.md
		gate base.data --vs head.data --summary summary.md
		expect_status 1
		expect_contains "$stderr" 'has only what fits'
		expect_between "$(wc -c <summary.md)" $((1048576 - room)) 1048576
		tr -d '\0' <summary.md >"added-$room"
	done
	expect_contains "$(<added-300)" 'Gate: fail'
	expect_contains "$(<added-300)" 'does not fit'
}

test_no_file_replaces_an_input_or_another() {
	three_verdicts
	for options in '--junit base.data' '--summary head.data' '--json rules.ini' '--json x --junit x' \
		'--json - --junit -' '--junit nowhere/x' '--json x --junit ./x' '-o x --summary x' \
		'--summary -'; do
		# shellcheck disable=SC2086 # a list of words
		gate base.data --vs head.data $options
		expect_status 2
	done
	expect_lines "$(ls -A)" base.data head.data rules.ini
}

test_a_closed_pipe_keeps_the_verdict_and_the_files() {
	three_verdicts
	mkfifo pipe
	# shellcheck disable=SC2094 # a pipe whose only reader goes away
	exec 3<>pipe 4>pipe 3<&-
	status=0
	perfsift gate -q --rules rules.ini base.data --vs head.data --junit a.xml >&4 || status=$?
	expect_status 1
	[[ -s a.xml ]]
}

run_tests
