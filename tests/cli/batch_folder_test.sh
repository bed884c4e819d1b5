#!/usr/bin/env bash
# A batch's folder: one part for each recording, the index page, and whose files are whose.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"

GAME=$FIXTURES/fp.data

nightly() {
	echo 'main;draws 111' >a.txt
	echo 'main;idle 222' >b.txt
	printf '%s\n' 'hot: top --format csv' 'draw: split draw' >plan
}

run_batch() {
	run perfsift batch plan --output-dir out "$@"
}

files() {
	find out -mindepth 1 \( -type d -printf '%P/\n' -o -printf '%P\n' \) | sort | paste -sd ' '
}

# The page's text, on one line.
page() {
	sed -e '1,/<\/style>/d' -e 's/<[^>]*>/ /g' "${1:-out/index.html}" | tr -s ' \n' ' '
}

test_each_recording_gets_the_reports_that_it_would_alone() {
	printf '%s\n' 'hot: top --inline --format csv' 'end: split drawFrame --tail 600ms' 'kept: pack' >plan
	perfsift pack "$GAME" "$GAME" -o two.sift
	run_batch --each -q "$GAME" "$FIXTURES/dwarf.data" two.sift
	expect_status 0
	for input in "$GAME" "$FIXTURES/dwarf.data" two.sift; do
		name=$(basename "${input%.*}")
		perfsift top -q --inline --format csv "$input" | cmp - "out/$name/hot.csv"
		perfsift split -q drawFrame --tail 600ms "$input" | cmp - "out/$name/end.txt"
		expect_equal "$(sed -n "s/^$name,//p" out/hot.csv)" "$(tail -n +2 "out/$name/hot.csv")"
	done
	expect_equal "$(head -n 1 out/hot.csv)" "recording,$(head -n 1 out/fp/hot.csv)"
}

test_joined_columns_go_by_name() {
	printf 'hot: top --format csv --top 1\n' >plan
	cp "$GAME" '=a,b.data'
	run_batch --each -q '=a,b.data' "$FIXTURES/simpleperf.data" --symfs "$FIXTURES/binary_cache"
	perfsift top -q "$GAME" --format csv --top 1 | sed -n 2p | cut -d, -f1-3 | read -r start
	expect_contains "$(sed -n 2p out/hot.csv)" "\"'=a,b\",$start"
	expect_equal "$(sed 's/"[^"]*"//g' out/hot.csv | awk -F, '{ print NF }' | sort -u | wc -l)" 1
}

test_folders_are_named_by_the_file_and_never_clash() {
	nightly
	mkdir -p x/run y/run v1.2
	for copy in x/run/perf.data y/run/perf.data v1.2/perf.data hot.csv.txt 'one two.txt' A.folded ..txt; do
		cp a.txt "$copy"
	done
	gzip -k b.txt
	run_batch --each x/run/perf.data y/run/perf.data v1.2/ hot.csv.txt 'one two.txt' a.txt A.folded b.txt.gz ..txt
	expect_lines "$(grep ,hot, out/summary.csv | cut -d, -f1)" x-run-perf y-run-perf v1.2 hot.csv-2 'one two' a A-2 b recording
}

test_an_unreadable_recording_is_shown_and_the_rest_go_on() {
	nightly
	: >empty.data
	run_batch --each a.txt empty.data b.txt
	expect_status 2
	expect_lines "$(cut -d, -f1-4 out/summary.csv)" recording,name,status,total_weight a,hot,ok,111 a,draw,ok,111 \
		empty,hot,error, empty,draw,error, b,hot,ok,222 'b,draw,no match,'
	expect_lacks "$stderr" 'did you mean'
	expect_contains "$(page)" 'empty unreadable empty.data: the file is empty'
	expect_lines "$(cut -d, -f1 out/hot.csv | uniq)" recording a b
}

test_a_recording_that_shrinks_loses_no_other() {
	nightly
	echo 'all: samples' >plan
	mkrec big.data <<<'sample 0x1000 0x2000 0x3000 times=100000'
	mkdir -p out/big
	mkfifo out/big/all.txt
	{ read -r _ && : >big.data && cat >/dev/null; } <out/big/all.txt &
	run_batch --each big.data a.txt
	expect_contains "$stderr" 'big.data: the file shrank'
	expect_lines "$(cut -d, -f1,3 out/summary.csv)" recording,status big,error a,ok
}

test_a_sum_that_lacks_a_recording_is_no_result() {
	nightly
	run_batch a.txt b.txt
	: >b.txt
	run_batch a.txt b.txt a.txt
	expect_status 2
	expect_equal "$(files)" 'index.html manifest.txt summary.csv summary.md'
	expect_lines "$(cut -d, -f1-3 out/summary.csv)" name,status,total_weight hot,error, draw,error,
	expect_match "$(page)" 'b.txt unreadable .* a.txt not read'
}

test_nothing_of_an_earlier_run_stays() {
	nightly
	run_batch --each a.txt b.txt
	echo mine >out/b/notes
	echo 'other: top' >plan
	run_batch --each a.txt
	expect_equal "$(files)" "a/ $(echo a/{index.html,manifest.txt,other.txt,summary.csv,summary.md}) b/ b/notes index.html manifest.txt summary.csv summary.md"
	run_batch a.txt
	expect_equal "$(files)" 'b/ b/notes index.html manifest.txt other.txt summary.csv summary.md'
}

test_a_run_that_is_killed_leaves_nothing_stale_and_blocks_no_later_one() {
	nightly
	run_batch --each a.txt
	mkfifo slow
	"$PERFSIFT" batch plan --output-dir out --each b.txt slow >/dev/null 2>&1 &
	exec 3>slow
	kill -KILL $!
	wait $! || true
	expect_lacks " $(files)" ' a/'
	expect_lacks " $(files)" ' summary.csv'
	run_batch a.txt
	expect_equal "$status $(files)" '0 draw.txt hot.csv index.html manifest.txt summary.csv summary.md'
}

test_no_file_of_anothers_is_replaced() {
	nightly
	mkdir out
	echo mine | tee out/hot.csv >out/index.html
	for _ in 1 2; do
		run_batch a.txt
		expect_status 2
		expect_contains "$stderr" 'plan:1: out/hot.csv was not written by a batch'
		expect_lines "$(cat out/hot.csv out/index.html)" mine mine
		expect_contains "$(<out/draw.txt)" 111
	done
	echo mine >out/manifest.txt
	run_batch a.txt
	expect_equal "$status $(<out/manifest.txt)" '2 mine'
}

test_an_earlier_file_that_is_an_input_stays() {
	nightly
	echo 'kept: pack' >plan
	run_batch a.txt
	echo 'hot: top' >plan
	run_batch out/kept.sift
	expect_equal "$status $(perfsift fold out/kept.sift)" '0 main;draws 111'
}

test_a_link_is_written_through_until_it_is_stale() {
	nightly
	mkdir out
	ln -s ../far out/draw.txt
	for _ in 1 2; do
		run_batch a.txt
		expect_contains "$(readlink out/draw.txt) $(<far)" '../far '
	done
	run_batch b.txt
	expect_lacks "$(files)" draw.txt
}

test_a_folder_of_version_0_1_is_taken_over() {
	nightly
	mkdir out
	printf 'Command: perfsift batch plan\n\nReports:\n  hot: top  # hot.csv\n  old: top  # old.txt\n  up: x  # ../a.txt\n' >out/manifest.txt
	echo old | tee out/{hot.csv,old.txt,summary.csv} >out/summary.md
	cp a.txt c.txt
	run_batch c.txt
	expect_equal "$status $(files) $(<a.txt)" '0 draw.txt hot.csv index.html manifest.txt summary.csv summary.md main;draws 111'
}

test_a_report_may_be_the_index() {
	echo 'index: flame' >plan
	run_batch "$GAME"
	perfsift flame "$GAME" | cmp - out/index.html
	expect_contains "$(<out/index-2.html)" 'href="index.html"'
}

test_an_empty_selection_is_not_ok() {
	nightly
	echo 'hot: top --thread nobody' >plan
	run_batch a.txt
	expect_contains "$(<out/summary.csv)" hot,empty,0
	expect_match "$(page)" '1 empty.*none of the 111 samples'
}

test_the_page_has_the_time_the_trust_and_the_first_rows() {
	printf '%s\n' 'draw: split drawFrame --format json' 'hot: top --format csv' >plan
	head -c 100000 "$GAME" >cut.data
	before=$(date +%F)
	run_batch --each "$GAME" cut.data --symfs "$FIXTURES/binary_cache"
	expect_match "$(page)" "Ran at ($before|$(date +%F)) "
	expect_match "$(page)" 'fp no warnings 2,008 .* cut damaged '
	expect_contains "$(page)" "$(perfsift split drawFrame "$GAME" | sed -n '/^ *[0-9.]*%.*Renderer/{p;q}' | awk '{ print $1, $2, $3 }')"
	expect_contains "$(page out/fp/index.html)" 'Cost by function'
}

test_every_link_leads_to_a_file_and_no_text_is_markup() {
	echo 'main;<img src=x onerror=alert(1)> 3' >'<b>#?.txt'
	printf '%s\n' '"<i>": top --format csv' "odd: top -o 'javascript:x\".txt'" 'bad: split <u>' >plan
	run_batch --each '<b>#?.txt'
	expect_lacks "$(<out/index.html)" '<img'
	expect_lines "$(sed -n '/<[biu]>\|src="\|https\?:/p' out/index.html)"
	grep -o 'href="[^#][^"]*' out/index.html | cut -c7- | sort -u | mapfile -t links
	expect_equal ${#links[@]} 7
	for link in "${links[@]}"; do
		[[ -f out/$(printf %b "${link//%/\\x}") && $link != *:* ]] || fail "a broken link: $link"
	done
}

# The page prints each report once more, as text.
test_every_command_has_first_rows_in_every_format() {
	local command format
	printf '[All]\nmatch = re:.\n' >rules
	for command in info top tree fold samples binaries 'split drawFrame' 'callers drawFrame' 'owners @alloc' \
		'layers --rules rules' 'spans --marker present' 'annotate rasterize'; do
		for format in text csv json md; do
			echo "${command%% *} $format: $command --format $format"
		done
	done >plan
	run_batch -q "$GAME"
	expect_equal "$status $(grep -c '<pre>' out/index.html)" "0 $(wc -l <plan)"
}

run_tests
