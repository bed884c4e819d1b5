#!/usr/bin/env bash
# The flame page, in a real browser. node/drive.js has the steps.
source "$(dirname "$0")/common.sh"

drive() {
	need_browser
	run node "$NODE_TOOLS/drive.js" flame.html "$@"
	expect_status 0
}

test_tooltips_zoom_search_threads_and_inversion() {
	make_game
	perfsift flame -o flame.html
	drive <<-EOF
		print header
		point 15 2
		print #tooltip
		click 15 2
		point 30 1
		print #tooltip
		toggle #reset
		point 90 3
		print #status
		search re:update|malloc
		print #matched
		search DRAW
		print #matched
		search re:(
		print #matched
		search malloc
		print #group
		pick 2
		print #matched
		pick 0
		toggle #inverted
		point 70 1
		print #status
		point 70 2
		print #status
		print #pruned
		requests
	EOF
	expect_stdout <<-EOF
		Flame graph of perf.data cpu-clock, whole recording of 99.0 ms · 100% is 100.00 ms in 100 samples
		draw Own code · game Total 30.00 ms 30.00% Self 20.00 ms 20.00% Samples 30
		malloc System library · libc.so.6 Total 10.00 ms 10.00% Self 10.00 ms 10.00% Of the zoom 33.33% Samples 10
		40.00 ms, 40.00%: work
		Matched 65.00% (65.00 ms)
		No match
		Not a regular expression
		All game (60.00%) worker (40.00%)
		Matched 62.50% (25.00 ms)
		40.00 ms, 40.00%: malloc
		30.00 ms, 30.00%: update

		1
	EOF
}

test_colours_in_the_light_and_in_the_dark() {
	local steps=$'hue 15 2\nhue 5 1\nhue 70 1\ndensity'
	make_game
	perfsift flame -o flame.html
	drive <<<"$steps"$'\nsearch draw\nhue 15 2'
	expect_lines "$stdout" 'light orange' 'light blue' 'light purple' 2 'light pink'
	drive dark <<<"$steps"
	expect_lines "$stdout" 'dark orange' 'dark blue' 'dark purple' 2
}

test_the_keyboard_does_it_all() {
	make_game
	perfsift flame --per 10 -o flame.html
	drive <<-EOF
		press ArrowUp ArrowRight
		print #status
		press Enter ArrowUp ArrowUp
		print #tooltip
		press Escape i ArrowDown
		print #status
		press /
		type update
		press Enter n
		print #status
		print #matched
	EOF
	expect_stdout <<-EOF
		4.00 ms, 40.00%: worker
		malloc System library · libc.so.6 Total 2.50 ms 25.00% Self 0.00 ms 0.00% Of the zoom 62.50% Samples 25
		4.00 ms, 40.00%: malloc
		3.00 ms, 30.00%: update
		Matched 30.00% (3.00 ms)
	EOF
}

test_pruning_changes_neither_the_inverted_view_nor_a_search() {
	make_game
	perfsift flame --min-percent 35 -o flame.html
	drive <<-EOF
		print #pruned
		search malloc
		print #matched
		search re:draw|malloc
		print #matched
		press Escape i ArrowDown
		print #tooltip
	EOF
	expect_stdout <<-EOF
		Frames of up to 30.00 ms (30.00%) are left out; the frames that lead to them keep their full width.
		Matched 65.00% (65.00 ms)
		Matched about 85% (surely 65.00% to 85.00%)
		malloc System library · libc.so.6 Total 40.00 ms 40.00% Pruned callers 40.00 ms 40.00% Samples 40
	EOF
}

test_a_comparison_is_red_and_blue() {
	printf 'game;main;a 10\ngame;main;b 60\ngame;main;gone 30\n' >before.folded
	printf 'game;main;a 60\ngame;main;b 40\n' >after.folded
	perfsift diff before.folded after.folded --flame flame.html
	drive <<-EOF
		hue 30 0
		hue 80 0
		hue 50 1
		point 80 0
		print #tooltip table
		toggle #before
		point 80 0
		print #status
	EOF
	expect_match "$stdout" $'^light red\nlight blue\nlight grey\nBefore 60 .* After 40 .* Change −20 [a-z]+ −33.33%.*\n.*30.00%: gone$'
}

test_names_stay_text_and_warnings_are_shown() {
	make_hostile
	mv perf.data '<i>.data'
	head -c -8 '<i>.data' >cut.data
	perfsift flame '<i>.data' cut.data -o flame.html
	drive <<-EOF
		point 50 1
		print #tooltip b
		count img, header i, nav b
		print #warnings
		requests
	EOF
	expect_match "$stdout" $'\n0\n[0-9] warnings? .*cut.data.*\n1$'
	expect_equal "${stdout%%$'\n'*}" "$HOSTILE_NAME"
}

run_tests
