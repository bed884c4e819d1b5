#!/usr/bin/env bash
# Thread names and paths hold any bytes, and every output format has to stay valid.
source "$(dirname "$0")/common.sh"
source "$(dirname "$0")/../support/odd_names.sh"

readonly REPLACED=$'\xef\xbf\xbd'

test_JSON_keeps_what_it_can() {
	odd_recording
	read_samples
	expect_clean_text "$stdout"
	expect_json '.thread | gsub("\ufffd+"; "?") | tojson' '"a;b 12 [0] x"' '"\u001b[2Jred"' \
		'"two\nlines"' '"1234567890123?"' '"=1+1 \"q\" \\"'
	expect_json 'select(.tid == 101).frames[].binary' '/my dir (1)/t'
}

test_folded_stacks_keep_their_separators_to_themselves() {
	odd_recording
	run perfsift fold
	expect_clean_text "$stdout"
	expect_equal "$(awk -F';' '{ print substr($2, 1, 4), NF }' <<<"$stdout" | sort | xargs)" \
		'main 2 main 3 main 3 main 3 main 3'
	expect_contains "$stdout" 'a:b 12 [0] x;main 50'
	expect_contains "$stdout" "two${REPLACED}lines;main;a,\"b\"|c 30"
	expect_lacks "$stdout" 'Worker 2 20' # which would read as a differential line
}

test_no_report_passes_control_bytes_on() {
	local report format words
	odd_recording
	for report in 'split main' 'callers bin:.so' 'owners bin:.so' top 'top --by '{thread,binary}; do
		read -ra words <<<"$report"
		for format in text json csv md; do
			run perfsift "${words[@]}" --format $format
			expect_status 0
			expect_clean_text "$stdout$stderr"
		done
	done
	for report in info samples; do
		run perfsift $report
		expect_status 0
		expect_clean_text "$stdout$stderr"
	done
}

test_tables_keep_a_row_per_thread() {
	odd_recording
	run perfsift top --by thread --format md
	expect_equal "$(grep -c '^|' <<<"$stdout")" 7
	run perfsift top --by thread --format json
	expect_json '[.rows[].self.weight]' '[50,40,30,20,10]'
}

test_CSV_quotes_names_and_defuses_formulas() {
	odd_recording
	run perfsift split main --format csv
	expect_contains "$stdout" '"a,""b""|c"'
	run perfsift top --by thread --format csv
	expect_match "$stdout" '[^",[:cntrl:]]=1\+1 ""q""'
}

test_an_odd_thread_can_be_selected() {
	odd_recording
	run perfsift top --thread $'=two\nlines' --format json
	expect_json .total.weight 30
}

run_tests
