#!/usr/bin/env bash
source "$(dirname "$0")/../support/tap.sh"

# reads_as_usual PRINTF-FORMAT [ENCODING]
reads_as_usual() {
	# shellcheck disable=SC2059 # the format is the test's data
	printf "$1" | iconv -f UTF-8 -t "${2:-UTF-8}" >stacks
	run perfsift fold --strict stacks
	expect_lines "$stdout" 'main;draw(int, char) 3' 'main;idle 4'
}
usual='main;draw(int, char) 3\nmain;idle 4\n'
run_test "plain" reads_as_usual "$usual"
run_test "a BOM" reads_as_usual '\xef\xbb\xbf'"$usual"
run_test "UTF-16" reads_as_usual "$usual" UTF-16
run_test "a title and comments" reads_as_usual 'My profile\nstack count\n# run 2\n'"$usual"
run_test "CRLF, blank lines, tabs" reads_as_usual '\r\nmain;draw(int, char)\t3\r\n \r\nmain;idle  4 '
run_test "quoted cells" reads_as_usual '"main;draw(int, char)",3\n"main;idle";"4"\n'
run_test "repeats, zeros, whole decimals" reads_as_usual 'main;idle 1\nx 0\nmain;draw(int, char) 3.0\nmain;idle 3e0\n'

# is_refused PRINTF-FORMAT MESSAGE
is_refused() {
	# shellcheck disable=SC2059 # likewise
	printf "$1" >stacks
	run perfsift top stacks
	expect_status 2
	expect_contains "$stderr" "stacks: $2"
	expect_lacks "$stderr" $'\n'
}
run_test "a differential line" is_refused 'a;b 1\na;c 3 4\n' 'line 2: it ends in two numbers'
run_test "a missing count" is_refused 'a;b 1\na;c\na;d 1\n' 'line 2: it does not end'
run_test "a decimal comma" is_refused 'a;b 1\na;c 1,5\n' 'line 2: it does not end'
run_test "a negative count" is_refused 'a;b -1\n' 'line 1: the count'
run_test "too large a sum" is_refused 'a;b 18446744073709551000\na;c 1000\n' 'line 2: the counts add up'
run_test "prose" is_refused 'Chapter 1\nIt was dark; it rained.\n' 'not a recording'
run_test "prose that ends in a number" is_refused 'Notes\nsee page 4\n' 'not a recording'
run_test "source code" is_refused 'int x;\nint y;\n' 'not a recording'

test_what_fold_writes_folds_to_the_same_bytes() {
	local root
	for root in thread tid none; do
		perfsift fold "$FIXTURES/fp.data" --inline --annotate --root-by $root >first
		perfsift fold --annotate first | cmp - first
	done
	expect_contains "$(<first)" '_[i]'
}

test_the_first_word_is_both_thread_and_frame() {
	perfsift fold "$FIXTURES/fp.data" --thread Render >want
	perfsift fold "$FIXTURES/fp.data" | gzip | perfsift fold - --thread Render | cmp - want
	run perfsift split main - --format json <<<'main;draw 3'
	expect_json '.rows[].path' '["draw"]'
}

test_suffixes_mark_frames_and_hide_none() {
	echo 'main;inner_[i];hot_[j];[libc.so.6];fault_[k] 2' >stacks
	run perfsift fold stacks --focus @kernel --focus bin:libc
	expect_lines "$stdout" 'main;inner;hot;[libc.so.6];fault 2'
	run perfsift fold stacks --hide @kernel --hide bin:libc
	expect_lines "$stdout" 'main;inner;hot 2'
}

test_fractions_keep_their_shares() {
	run perfsift top - --format json <<<$'a;b 0.25\na;c 1'
	expect_json '.unit, .total.weight, .rows[1].self.weight' millionths 1250000 250000
}

test_a_stray_fraction_keeps_the_unit() {
	for text in 'a;b 10.4' $'a;b 999.6\na;c 0.3\na;d 7.5'; do
		run perfsift top - --format json <<<"$text"
		expect_json '.unit, .warnings[].kind' samples fractional-counts
	done
	expect_json .total.weight 1008
}

test_long_files_and_lines_cross_the_buffer() {
	awk 'BEGIN {
		for (i = 0; i < 60000; i++) printf "main;f%d 2\r\n", i % 100
		for (i = 0; i < 60000; i++) printf "recurse%d;", i % 7
		print "leaf 5"
	}' >stacks
	run perfsift top - --format json < <(cat stacks)
	expect_json .total.weight 120005
	echo 'a;b 1 2' >>stacks
	run perfsift top stacks
	expect_contains "$stderr" "line 60002"
}

test_a_cut_line_is_damage() {
	printf 'a;b 1\na;c' >stacks
	run perfsift top stacks --format json
	expect_json '.total.weight, .warnings[].kind' 1 cut-off
	run perfsift top stacks --strict
	expect_status 2
}

test_there_is_no_time() {
	run perfsift top - --tail 1s <<<'a;b 1'
	expect_status 2
	expect_contains "$stderr" "no time stamps"
}

run_tests
