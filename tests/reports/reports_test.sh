#!/usr/bin/env bash
# What the core reports mean, on a recording small enough to count by hand.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"

game=$SCRATCH/game.data
mkrec "$game" <<-EOF
	binary /bin/game main _Z4drawi _Z4drawd _Z5blendv _Z4loadv _ZN4Pool6freezeEv _Z5visitv _Z3logR8DrawInfo
	binary /lib/libc.so.6 malloc _int_malloc memcpy
	binary [kernel.kallsyms] page_fault
	mmap [kernel.kallsyms]
	comm game
	mmap /bin/game
	mmap /lib/libc.so.6
	comm worker tid=101
	set step=1000000
	sample main _Z4loadv malloc time=1000000000
	sample main _Z4drawi times=2
	sample main _Z4drawi _Z5blendv times=4
	sample main _Z4drawd _Z5blendv memcpy period=3000
	sample main _Z4drawi malloc _int_malloc page_fault
	sample main _Z5visitv _Z5visitv _Z5visitv _ZN4Pool6freezeEv tid=101 cpu=1
	sample main _Z3logR8DrawInfo tid=101 cpu=1
EOF

rows='.rows[] | "\(.path | join(" > ")) \(.samples) \(.weight)"'

ask() {
	run perfsift "$@" "$game" --format json
}

test_split_ranks_callees_by_weight_and_ends_short_paths_in_self() {
	ask split draw --depth 2
	expect_json "$rows" 'blend() > <self> 4 4000' 'blend() > memcpy 1 3000' '<self> 2 2000' 'malloc > _int_malloc 1 1000'
	expect_json '[.total, .matched]' '[{"samples":11,"weight":13000},{"samples":8,"weight":10000}]'
	expect_json '.functions[] | "\(.name) \(.samples)"' 'draw(int) 7' 'draw(double) 1'
}

test_split_counts_recursion_once_from_the_outermost_match() {
	ask split visit
	expect_json "$rows" 'visit() 1 1000'
}

test_callers_start_at_the_innermost_match_and_end_in_root() {
	ask callers visit --depth 9
	expect_json "$rows" 'visit() > visit() > main > <root> 1 1000'
}

test_owners_count_internals_and_page_faults_for_malloc() {
	ask owners @alloc
	expect_json "$rows" 'draw(int) 1 1000' 'load() 1 1000'
	ask owners @alloc --leaf-only --depth 2
	expect_json "$rows" 'load() > main 1 1000'
	ask owners =malloc --no-default-skip --skip load --skip main
	expect_json "$rows" '<none> 1 1000'
}

test_top_counts_a_sample_once_for_each_row() {
	ask top
	expect_json '.rows[] | select(.name == "visit()") | [.binary, .self.samples, .total.samples]' '["/bin/game",0,1]'
	ask top --by binary
	expect_json '.rows[] | "\(.name) \(.self.weight) \(.total.weight)"' 'game 8000 13000' 'libc.so.6 4000 5000' \
		'[kernel.kallsyms] 1000 1000'
	ask top --by thread
	expect_json '.rows[] | "\(.name) \(.self.samples)"' 'game 9' 'worker 2'
	ask top --by process
	expect_json '.rows[] | "\(.name) \(.self.samples)"' 'game 11'
}

test_top_without_children_has_the_same_self_cost_and_no_totals() {
	local options words self='.rows[] | select(.self.samples > 0) | "\(.name) \(.self.weight)"'
	for options in '--by function' '--by binary' '--by thread' '--hide malloc' '--focus draw'; do
		read -ra words <<<"$options"
		ask top "${words[@]}"
		local expected
		expected=$(jq -r "$self" <<<"$stdout")
		ask top --no-children "${words[@]}"
		expect_json "$self" "$expected"
		expect_json '[.rows[] | select(has("total") or .self.samples == 0)]' '[]'
	done
	run perfsift top --no-children "$game"
	expect_match "$stdout" '30.77% [^%]* 4 [^%]*blend'
	expect_lacks "$stdout" Total
	run perfsift top --no-children --sort total "$game"
	expect_status 2
}

test_short_names_merge_overloads_and_renames_apply() {
	ask split =main --names short --rename draw=paint --top 1
	expect_json "$rows" 'paint 8 10000'
	expect_json .rest '{"samples":3,"weight":3000}'
	ask split =main --names raw --top 1
	expect_json "$rows" '_Z4drawi 7 7000'
}

test_a_parameter_is_no_part_of_a_name() {
	ask split DrawInfo
	expect_status 1
	ask split 'log(DrawInfo'
	expect_json .matched.samples 1
}

# selects COUNT OPTION...
selects() {
	ask top "${@:2}"
	expect_json .total.samples "$1"
}

run_test "--tid takes lists and ranges" selects 2 --tid 7,101-105
run_test "--cpu selects" selects 9 --cpu 0
run_test "--process covers its threads" selects 11 --process =game
run_test "a repeated option means or" selects 11 --thread work --thread 're:^g'
run_test "--focus keeps stacks" selects 5 --focus blend
run_test "--ignore drops stacks" selects 8 --ignore bin:libc
run_test "a window is closed at both ends" selects 3 --from 1ms --to 3ms
run_test "--tail counts back from the last sample" selects 3 --tail 2ms
run_test "a window can be in percent" selects 6 --from 50%
run_test "--after-first starts at the anchor" selects 8 --after-first blend
run_test "--until-last leaves teardown out" selects 2 --until-last blend --tail 1ms
run_test "an anchor is sought before selection" selects 1 --until-last freeze --tail 1ms --thread game

test_hidden_frames_give_their_cost_to_the_caller() {
	ask split draw --hide @libc --hide @kernel --hide blend
	expect_json "$rows" '<self> 8 10000'
	run perfsift fold "$game" --hide re:. --thread worker
	expect_stdout <<<'worker;[hidden] 2000'
}

test_weight_and_per_change_the_cost() {
	ask split draw --weight samples --top 1
	expect_json '[.unit, .rows[0].weight]' '["samples",5]'
	ask split draw --per 4 --top 1
	expect_json '.rows[0] | [.weight, .cost]' '[7000,1750]'
}

test_recordings_are_summed_each_in_its_own_window() {
	ask top "$game" --tail 0
	expect_json '[.total.samples, (.windows | length)]' '[2,2]'
}

test_fold_is_sorted_and_can_be_shaped() {
	run perfsift fold "$game" --annotate --root-by none --focus draw
	expect_stdout <<-EOF
		main;draw(double);blend();memcpy 3000
		main;draw(int) 2000
		main;draw(int);blend() 4000
		main;draw(int);malloc;_int_malloc;page_fault_[k] 1000
	EOF
	run perfsift fold "$game" --root visit --fold-recursion --root-by tid
	expect_stdout <<<'worker-100/101;visit();Pool::freeze() 1000'
	run perfsift fold "$game" --min-percent 30 --root-by process
	expect_stdout <<-EOF
		game;main 6000
		game;main;draw(int) 3000
		game;main;draw(int);blend() 4000
	EOF
}

test_text_states_the_event_the_window_and_the_whole() {
	LC_ALL=C run perfsift split drawFrame "$FIXTURES/fp.data" --tail 200ms --until-last present --top 1
	expect_stdout <<-EOF
		Callees of 'drawFrame'
		cpu-clock, from 933.8 ms to 1.134 s of 1.257 s, until the last 'present'
		100% is 157.00 ms in 314 samples
		63.38% matched, 99.50 ms in 199 samples, in Renderer::drawFrame

		Of all  Of match      Time  Samples                    Callee
		30.25%    47.74%  47.50 ms       95  ########          Renderer::drawSprites
		33.12%    52.26%  52.00 ms      104  ########          <3 more>
	EOF
}

test_csv_and_markdown_have_the_same_rows() {
	run perfsift split blend "$game" --format csv
	expect_lines "${stdout//$'\r'/}" percent,percent_of_match,weight,samples,path '30.77,57.14,4000,4,<self>' \
		23.08,42.86,3000,1,memcpy
	run perfsift split blend "$game" --format md
	expect_contains "$stdout" "| 23.08% | 42.86% |"
}

test_a_long_csv_has_one_header() {
	run perfsift samples "$FIXTURES/fp.data" --format csv
	expect_equal "$(grep -c '^time,' "$stdout_file") $(wc -l <"$stdout_file")" "1 2009"
}

test_callee_split_prints_the_scripts_lines() {
	run perfsift callee-split "$game" "$SCRATCH/binary_cache" 'draw(' --depth 2
	expect_stdout <<-EOF
		samples=11 in 'draw('=8 (72.7%)
		 36.36%  blend
		 18.18%  <self>
		  9.09%  blend > memcpy
		  9.09%  malloc > _int_malloc
	EOF
	run perfsift callee-split "$game" "$SCRATCH/binary_cache" mem --leaf --tail-ms 1 --anchor blend
	expect_lines "$stdout" "samples=5 in 'mem'=1 (20.0%)" ' 20.00%  blend'
	expect_contains "$stderr" 'no upper bound, so 3 samples'
}

test_the_fixtures_agree_on_who_allocates() {
	for recording in fp dwarf simpleperf; do
		run perfsift owners @alloc "$FIXTURES/$recording.data" --format json
		expect_json '[.rows[:2][].path[0], .warnings]' '["SpriteBatch::rebuild()","Particles::spawn()",[]]'
		expect_between "$(json '.rows[0].samples / .rows[1].samples')" 2.3 3.9
	done
}

run_tests
