#!/usr/bin/env bash
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"

ROWS='.rows[] | "\(.depth) \(.name) \(.total.samples) \(.self.samples)"'

record_game() {
	mkrec perf.data <<-EOF
		binary /bin/game main draw think copy visit rare
		mmap /bin/game
		sample main draw copy times=100
		sample main draw times=20
		sample main think copy times=40
		sample main think visit visit visit times=39
		sample main rare
	EOF
}

# The last column of the last run's table.
drawing() {
	sed -n '/Function/,$p' <<<"$stdout" | cut -c "$(awk '/Function/ { print index($0, "Function") }' <<<"$stdout")-"
}

test_top_down_has_every_call_heaviest_first() {
	record_game
	run perfsift tree --format json
	expect_json "$ROWS" '0 main 200 0' '1 draw 120 20' '2 copy 100 100' '1 think 79 0' '2 copy 40 40' \
		'2 visit 39 0' '3 visit 39 0' '4 visit 39 39' '1 rare 1 1'
	expect_json '[.rows[].parent]' '[null,0,1,0,3,3,5,6,0]'
}

test_bottom_up_starts_from_the_leaves() {
	record_game
	run perfsift tree --bottom-up --depth 2 --format json
	expect_json "$ROWS" '0 copy 140 140' '1 draw 100 0' '1 think 40 0' '0 visit 39 39' '1 visit 39 0' \
		'0 draw 20 20' '1 main 20 0' '0 rare 1 1' '1 main 1 0'
}

test_what_lies_past_the_depth_is_not_self_cost() {
	record_game
	run perfsift tree --depth 2 --format json
	expect_json '.rows[1] | [.name, .self.samples, .rest.samples]' '["draw",20,100]'
}

test_a_call_at_exactly_the_least_share_is_kept() {
	record_game
	run perfsift tree --min-percent 20% --format json
	expect_json '.rows[] | "\(.name) \(.rest.samples)"' 'main 1' 'draw null' 'copy null' 'think 39' 'copy null'
}

test_root_and_folded_recursion_shape_the_tree() {
	record_game
	run perfsift tree --root think --fold-recursion --format json
	expect_json "$ROWS" '0 think 79 0' '1 copy 40 40' '1 visit 39 39'
}

test_text_draws_branches_and_leaves_out_light_calls() {
	record_game
	LC_ALL=C run perfsift tree --fold-recursion
	expect_contains "$stdout" 'Calls below 1%'
	# shellcheck disable=SC2016 # the backquotes are branches
	expect_lines "$(drawing)" Function main '|-draw' '| `-copy' '`-think' '  |-copy' '  `-visit'
}

test_top_keeps_the_heaviest_calls_and_sums_the_others() {
	record_game
	LC_ALL=C run perfsift tree --bottom-up --top 2
	expect_lines "$(drawing)" 'Function and callers' copy '`-draw' '  `-<1 more>' '<3 more>'
	expect_match "$stdout" '30.00% .* 60 .*<3 more>'
}

test_functions_of_one_name_share_a_row() {
	mkrec perf.data <<-EOF
		binary /bin/game main _Z4drawi _Z4drawf
		mmap /bin/game
		sample main _Z4drawi
		sample main _Z4drawf
	EOF
	run perfsift tree --names short --format json
	expect_json "$ROWS" '0 main 2 0' '1 draw 2 2'
}

test_an_empty_selection_has_no_rows() {
	record_game
	run perfsift tree --tid 1 --format json
	expect_json '.rows' '[]'
	run perfsift tree --tid 1
	expect_status 0
}

test_a_very_deep_stack_takes_little_C_stack_and_linear_output() {
	echo "main$(printf ';visit%.0s' {1..9999}) 1" >perf.data
	ulimit -s 256
	run perfsift tree --format json
	expect_json '.rows[-1] | [.depth, .self.samples]' '[9999,1]'
	for format in text json csv md; do
		expect_between "$(perfsift tree --format $format | wc -c)" 10000 3000000
	done
}

test_every_row_adds_up_whatever_the_threads() {
	perfsift tree "$FIXTURES/fp.data" --min-percent 2 --format json -j 1 >one.json
	PERFSIFT_BLOCK_SIZE=4096 run perfsift tree "$FIXTURES/fp.data" --min-percent 2 --format json -j 7
	expect_stdout <one.json
	# shellcheck disable=SC2016 # jq's variables
	expect_json '.rows as $rows | [$rows | to_entries[] | .key as $index | .value | .total.weight - .self.weight
		- (.rest.weight // 0) - ([$rows[] | select(.parent == $index).total.weight] | add // 0)] | unique' '[0]'
}

run_tests
