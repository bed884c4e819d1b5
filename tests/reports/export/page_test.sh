#!/usr/bin/env bash
# The flame page, in a real browser. node/drive.js has the steps. Its `agree` runs the command that
# the page suggests, holds every figure against that JSON, and prints how many rows there were.
source "$(dirname "$0")/common.sh"

drive() {
	need_browser
	run node "$NODE_TOOLS/drive.js" flame.html "$@"
	expect_status 0
}

# agree_on PATTERN...: the steps that compare all three questions about each.
agree_on() {
	local pattern question
	for pattern; do
		echo "search $pattern"
		for question in callees callers owners; do
			printf 'toggle #questions [value=%s]\nagree\n' $question
		done
	done
}

expect_agreements() {
	expect_equal "$(grep -cE '^[a-z]+: [1-9]' "$stdout_file")" "$1"
}

test_searches_give_the_answers_of_the_commands() {
	perfsift flame "$FIXTURES/dwarf.data" --inline -o flame.html
	drive <<-EOF
		agree
		$(agree_on @alloc =malloc 're:(?i)^[[:alpha:]_]*FREE\z' bin:toy)
		toggle #questions [value=callees]
		search draw
		agree
		search (
		agree
		drag 20 70
		agree
		pick 1
		search
		agree
	EOF
	expect_agreements 17
}

test_inlined_owners_count_as_owners_alone() {
	need g++ readelf
	cat >a.cc <<-'EOF'
		namespace std {
		template <class F> __attribute__((noinline)) void each(F f) { asm("in_each: nop; nop"); f(); }
		}
		extern "C" void mallocx() { asm("nop"); }
		struct Visit { __attribute__((always_inline)) void operator()() { asm("in_visit: nop; nop"); } };
		int main() { asm("in_main: nop; nop"); std::each(Visit()); }
	EOF
	g++ -O1 -g a.cc -o app
	make_up perf.data app <<<$'4 in_main in_each mallocx\n2 in_main in_visit mallocx\n1 in_main in_visit'
	perfsift flame -o flame.html
	drive <<<"agree"$'\n'"$(agree_on @alloc)"$'\nnames #paths'
	expect_lines "$stdout" 'top: 3' 'split: 1' 'callers: 1' 'owners: 2' 'main Visit::operator()()'
}

test_a_search_knows_the_other_names_of_a_function() {
	printf '%s\n' 'main;<app::Stack<u32>>::push;__memmove_avx_unaligned_erms 3' \
		'main;<app::Point as core::fmt::Debug>::fmt;runtime.mallocgc;runtime.nextFree 2' >stacks.txt
	perfsift flame stacks.txt -o flame.html
	drive <<-EOF
		search Stack<T>::push
		agree
		search re:Debug::fmt$
		agree
		$(agree_on @alloc)
	EOF
	expect_agreements 5
}

test_renamed_functions_and_the_options_of_the_page_reach_the_command() {
	make_game
	mv perf.data "it's.data"
	perfsift flame -o flame.html "it's.data" --rename update=tick --root-by tid --tail 85ms \
		--thread game --thread worker --hide fault --per 10
	drive <<-EOF
		agree
		search tick
		agree
		search update
		pick 1
		window 30ms 40ms
		agree
		print #command
		print #whole
	EOF
	expect_stdout <<-'EOF'
		top: 5
		split: 1
		split: 1
		perfsift split update 'it'\''s.data' --rename update=tick --hide fault --per 10 --thread '=game' --pid 100 --tid 100 --from 30ms --to 40ms
		100% is 1.10 ms per unit in 11 samples thread game-100/100 from 30ms to 40ms
	EOF
}

test_a_bad_pattern_is_named_and_a_runaway_one_stopped() {
	echo "main;$(printf 'a%.0s' {1..60})b 1" >stacks.txt
	perfsift flame stacks.txt -o flame.html
	drive <<-'EOF'
		search re:(
		print #matched
		search @allocs
		print #matched
		search MAIN
		print #matched
		search re:^(a+)+$
		print #matched
		search re:^\Qmain\E$
		print #matched
		count #timeline[hidden]
	EOF
	expect_match "$stdout" $'^Not a regex.*\nThe sets are @alloc.*\nNo match\nThe regex takes too long.*\nMatched 100.00%.*\n1$'
}

test_reload_and_back_keep_the_view() {
	local look=$'print #whole\nprint #status\nprint #matched\nvalue #group'
	make_game
	perfsift flame -o flame.html
	drive <<-EOF
		pick 1
		drag 10.1 50.5
		click 5 3
		press /
		type mall
		$look
		reload
		$look
		agree
		back
		print #matched
		print #subject-name
		back
		back
		$look
		back
		$look
		forward
		agree
		requests
	EOF
	expect_stdout <<-EOF
		100% is 41.00 ms in 41 samples thread game from 10ms to 50ms
		11.00 ms, 26.83%: draw
		Matched 75.61%, 31.00 ms in 31 samples
		game
		100% is 41.00 ms in 41 samples thread game from 10ms to 50ms
		11.00 ms, 26.83%: draw
		Matched 75.61%, 31.00 ms in 31 samples
		game
		split: 1

		draw
		100% is 60.00 ms in 60 samples thread game
		60.00 ms, 100.00%: all

		game
		100% is 100.00 ms in 100 samples
		100.00 ms, 100.00%: all


		top: 4
		2
	EOF
}

test_tooltips_the_table_and_a_zoom_that_outlives_inverted() {
	make_game
	perfsift flame -o flame.html
	drive <<-EOF
		point 15 3
		print #tooltip
		click 15 3
		point 30 4
		print #tooltip
		names #paths
		toggle #inverted
		point 50 0
		print #status
		point 90 1
		print #status
		toggle #inverted
		print #status
		names #functions
		toggle th [name=total]
		names #functions
		toggle th [name=total]
		names #functions
		toggle #functions [value=work]
		print #subject-cost
		size 640 900
		overflow
	EOF
	expect_stdout <<-EOF
		draw Own code · game Total 30.00 ms 30.00% Self 20.00 ms 20.00% Samples 30
		malloc System library · libc.so.6 Total 10.00 ms 10.00% Self 10.00 ms 10.00% Of the zoom 33.33% Samples 10
		<self> malloc
		30.00 ms, 30.00%: all under draw
		10.00 ms, 10.00%: malloc
		30.00 ms, 30.00%: draw
		malloc fault draw work main update
		malloc main work draw update fault
		fault update draw work main malloc
		40.00%, 40.00 ms in 40 samples
		0
	EOF
}

test_a_zoom_into_a_deep_stack_keeps_the_callees_in_sight() {
	echo "$(printf 'f%d;' {1..200})leaf 1" >stacks.txt
	perfsift flame stacks.txt -o flame.html
	drive <<-EOF
		click 50 25
		point 50 3
		print #status
		point 50 25
		print #status
	EOF
	expect_lines "$stdout" '1 samples, 100.00%: f25' '1 samples, 100.00%: f47'
}

test_colours_in_the_light_and_in_the_dark() {
	local steps=$'hue 15 3\nhue 5 4\nhue 70 4\ndensity'
	make_game
	perfsift flame -o flame.html
	drive <<<"$steps"$'\nsearch draw\nhue 15 3'
	expect_lines "$stdout" 'light orange' 'light blue' 'light purple' 2 'light pink'
	drive dark <<<"$steps"
	expect_lines "$stdout" 'dark orange' 'dark blue' 'dark purple' 2
}

test_keys_do_it_all_and_work_after_a_click() {
	make_game
	perfsift flame --per 10 -o flame.html
	drive <<-EOF
		press ArrowUp ArrowRight
		print #status
		press Enter ArrowUp ArrowUp
		print #tooltip
		press Escape
		toggle #inverted
		press ArrowDown Enter
		print #status
		press Escape i /
		type update
		press Enter n
		print #status
	EOF
	expect_stdout <<-EOF
		4.00 ms, 40.00%: worker
		malloc System library · libc.so.6 Total 2.50 ms 25.00% Self 0.00 ms 0.00% Of the zoom 62.50% Samples 25
		4.00 ms, 40.00%: malloc
		3.00 ms, 30.00%: update
	EOF
}

test_waiting_is_told_from_running_and_clipped_by_a_window() {
	make_waits 9000000
	perfsift flame -o flame.html
	drive <<-EOF
		print #legend
		hue 70 3
		point 50 2
		print #tooltip table
		agree
		window 2ms 7ms
		agree
		print #whole
		search main
		toggle #only [value=waiting]
		agree
		toggle #only [value=running]
		agree
		print #whole
	EOF
	expect_stdout <<-EOF
		Own code Waiting
		light teal
		Total 8.90 ms 100.00% Running 2.00 ms 22.47% Waiting 6.90 ms 77.53% Self 0.00 ms 0.00% Samples 4
		top: 4
		top: 4
		100% is 5.40 ms in 3 samples, 4.40 ms of it waiting from 2ms to 7ms
		split: 2
		split: 1
		100% is 1.00 ms in 1 sample, 0.00 ms of it waiting from 2ms to 7ms only running
	EOF
}

# make_run FILE GROWN STEADY GONE: that many samples of each, spread evenly over the run.
make_run() {
	{
		printf '%s\n' 'event cpu-clock period=1000000' 'binary /bin/game main grown steady gone' \
			'binary [kernel.kallsyms] fault' 'set step=1000000' 'comm game' 'mmap /bin/game'
		for _ in {1..50}; do
			echo "sample main grown fault times=$(($2 / 50))"
			echo "sample main steady times=$(($3 / 50)) period=$((900000 + $2 * 100))"
			(($4 == 0)) || echo "sample main gone times=$(($4 / 50))"
		done
	} | mkrec "$1"
}

test_a_comparison_marks_noise_as_the_text_does() {
	make_run a.data 300 1000 400
	make_run b.data 1000 950 0
	perfsift diff a.data b.data --flame flame.html
	drive <<-EOF
		hue 20 2
		hue 80 2
		point 20 3
		print #tooltip p
		agree
		toggle #compare [value=total]
		agree
		search main
		agree
		search gone
		print #subject-cost
		point 10 2
		print #status
		hue 10 2
	EOF
	expect_stdout <<-EOF
		light red
		light grey
		Kernel · [kernel.kallsyms]
		diff: 5
		diff: 5
		diff: 3
		400.00 ms before, 0.00 ms after: −100.00% (−100.0% to −99.2%), vanished
		400.00 ms, 24.54% before: gone
		light blue
	EOF
}

test_a_comparison_of_several_runs_and_of_snapshots() {
	make_run a1.data 300 1000 400
	make_run a2.data 350 900 450
	make_run a3.data 250 1100 400
	make_run b.data 1000 950 0
	perfsift pack --no-time a?.data -o a.sift
	perfsift diff a.sift --vs b.data --base-per 2 --per 3 --confidence 90 --flame flame.html
	drive <<<$'agree\nsearch main\nagree'
	expect_lines "$stdout" 'diff: 5' 'diff: 3'
}

test_names_stay_text_and_warnings_are_shown() {
	make_hostile
	mv perf.data '<i>.data'
	head -c -8 '<i>.data' >cut.data
	perfsift flame '<i>.data' cut.data -o flame.html
	drive <<-EOF
		click 50 2
		point 50 2
		print #tooltip b
		count img, header i, nav b
		print #warnings
		agree
		requests
	EOF
	expect_match "$stdout" $'\n0\n[0-9] warnings? .*cut.data.*\nsplit: 1\n1$'
	expect_equal "${stdout%%$'\n'*}" "$HOSTILE_NAME"
}

test_nothing_selected_is_still_a_page() {
	make_game
	perfsift flame --tid 5 -o flame.html
	drive <<<$'print #omissions\nsearch main\nprint #matched\npress Escape i ArrowDown n\nprint #status'
	expect_lines "$stdout" 'No samples are selected.' 'No match' '0.00 ms, 0.00%: all'
}

test_it_works_in_firefox() {
	need_browser
	need firefox-esr
	make_game
	perfsift flame -o flame.html
	FIREFOX=$(command -v firefox-esr) run node "$NODE_TOOLS/firefox.js" flame.html 're:dra|mal'
	expect_stdout <<-EOF
		100% is 100.00 ms in 100 samples
		Matched 85.00%, 85.00 ms in 85 samples
		58.82% 50.00 ms <self> 29.41% 25.00 ms fault 11.76% 10.00 ms malloc
		140
	EOF
}

run_tests
