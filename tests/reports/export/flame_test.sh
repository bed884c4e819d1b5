#!/usr/bin/env bash
# Flame graphs, as far as no browser is needed.
source "$(dirname "$0")/common.sh"

# The tooltips of an SVG, sorted.
titles() {
	sed -n 's|.*<title>\(.*\)</title>.*|\1|p' "$1" | sort
}

page_data() {
	sed -n 's|^<script id="data" type="application/json">||p' "$1"
}

test_the_picture_has_every_frame() {
	make_game
	perfsift flame --root-by tid -o FLAME.SVG
	run titles FLAME.SVG
	expect_stdout <<-EOF
		all (100.00 ms, 100.00%)
		draw (30.00 ms, 30.00%)
		fault (25.00 ms, 25.00%)
		game-100/100 (60.00 ms, 60.00%)
		main (60.00 ms, 60.00%)
		malloc (10.00 ms, 10.00%)
		malloc (25.00 ms, 25.00%)
		malloc (30.00 ms, 30.00%)
		update (30.00 ms, 30.00%)
		update (30.00 ms, 30.00%)
		work (40.00 ms, 40.00%)
		worker-100/101 (40.00 ms, 40.00%)
	EOF
}

test_shape_options() {
	make_game
	perfsift flame --svg --root main --root-by none --fold-recursion --min-percent 20% >flame.svg
	run titles flame.svg
	expect_stdout <<-EOF
		all (60.00 ms, 100.00%)
		draw (30.00 ms, 50.00%)
		main (60.00 ms, 100.00%)
		malloc (30.00 ms, 50.00%)
		update (30.00 ms, 50.00%)
	EOF
	expect_contains "$(<flame.svg)" 'Frames of up to 10.00 ms are left out'
}

test_flamegraph_pl_draws_the_same_frames_from_fold() {
	local flamegraph
	flamegraph=$(PATH=$PATH:/usr/share/perl5/Devel/NYTProf && command -v flamegraph.pl) ||
		skip "needs flamegraph.pl"
	set -- "$FIXTURES/fp.data" --weight samples --names short --hide @kernel
	perfsift fold "$@" | perl "$flamegraph" >theirs.svg
	perfsift flame "$@" -o ours.svg
	expect_equal "$(titles ours.svg | sed 's/, [0-9.]*%)$//')" \
		"$(titles theirs.svg | sed 's/, [0-9.]*%)$//')"
	expect_contains "$(titles theirs.svg | tr -d ,)" "all ($(total "$@" | cut -d' ' -f1) samples"
}

test_names_stay_text_in_the_picture() {
	need xmllint
	make_hostile
	perfsift flame -o flame.svg
	run xmllint --xpath 'string((//*[local-name()="title"])[3])' flame.svg
	expect_contains "$stdout" "$HOSTILE_NAME ("
	expect_lacks "$(<flame.svg)" $'\e'
}

test_the_page_is_the_same_for_any_number_of_workers() {
	awk 'BEGIN {
		printf "binary /bin/game"
		for (i = 0; i < 300; i++) printf " f%d", i
		print "\ncomm game\nmmap /bin/game"
		for (n = 0; n < 6000; n++) {
			printf "comm t%d tid=%d\nsample tid=%d", n % 250, 200 + n % 250, 200 + n % 250
			for (i = 0; i < 60; i++) printf " f%d", int(rand() * 300)
			print ""
		}
	}' | mkrec perf.data
	perfsift flame -j 1 -o flame.html
	perfsift flame -j 7 | cmp - flame.html
	run page_data flame.html
	expect_json '([.segments[].stackCount] | add), (.origins | length), .prunedBelow' 6000 250 0
}

test_the_page_lacks_the_recorded_arguments_and_what_was_not_selected() {
	local command
	command=$(perfsift info "$FIXTURES/fp.data" | sed -n 's/^Command *//p')
	expect_match "$command" ' '
	perfsift flame "$FIXTURES/fp.data" --thread RenderThread -o flame.html
	expect_lacks "$(<flame.html)" "$command"
	run page_data flame.html
	expect_json '.origins[][0]' RenderThread
}

test_a_page_of_a_batch_knows_the_options_for_symbols() {
	make_game
	mkdir symbols
	echo 'page: flame --thread game' >one.batch
	perfsift batch one.batch perf.data --symfs symbols --output-dir out
	run page_data out/page.html
	expect_json .options '[["thread","game"],["symfs","symbols"]]'
}

test_nothing_selected_is_still_a_graph() {
	make_game
	perfsift flame --tid 5 -o flame.svg
	expect_contains "$(<flame.svg)" '100% is 0.00 ms'
}

test_no_table_options_and_no_terminal() {
	make_game
	run perfsift flame --format json
	expect_status 2
	need script
	local command
	for command in flame 'export --to pprof' 'export --to pprof -o -'; do
		run script -qec "'$PERFSIFT' $command" /dev/null
		expect_status 2
		expect_contains "$stdout" 'does not write to a terminal'
	done
}

test_the_first_word_of_folded_text_is_drawn_once() {
	printf 'main;draw 30\nmain;update 10\n' >stacks.txt
	local root
	for root in thread tid; do
		run perfsift flame stacks.txt --svg --root-by $root
		expect_lines "$(grep -o '<title>[^ ]*' "$stdout_file" | cut -d'>' -f2)" all main draw update
	done
	run perfsift fold stacks.txt --root draw --root-by tid
	expect_stdout <<<'main;draw 30'
}

test_a_share_above_the_whole_is_refused() {
	local command
	for command in flame fold tree; do
		run perfsift $command "$FIXTURES/fp.data" --min-percent 101
		expect_status 2
		expect_contains "$stderr" '--min-percent takes at most 100'
	done
}

run_tests
