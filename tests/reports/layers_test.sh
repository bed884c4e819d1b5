#!/usr/bin/env bash
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"

ROWS='.rows[] | "\(.path[0]) \(.samples)"'

record_game() {
	mkrec perf.data <<-EOF
		binary /bin/game main draw think "a;b" "run::{lambda()#1}"
		binary /lib/libmali.so submit base=0x700000
		binary /lib/libc.so.6 memcpy base=0x800000
		mmap /bin/game
		mmap /lib/libmali.so
		mmap /lib/libc.so.6
		sample main draw submit memcpy times=5
		sample main draw times=4
		sample main think memcpy times=3
		sample main "a;b" times=2
		sample main "run::{lambda()#1}"
	EOF
	printf '%s\n' '[Drawing]' 'match = draw' '[Driver]' 'match = bin:adreno' 'match = bin:mali' >rules.ini
}

expect_usual_rows() {
	run perfsift layers --rules rules.ini --format json
	expect_json "$ROWS" '<other> 6' 'Driver 5' 'Drawing 4'
}

# expect_refusal MESSAGE LINE...
expect_refusal() {
	printf '%s\n' "${@:2}" >bad.ini
	run perfsift layers --rules bad.ini "$FIXTURES/fp.data"
	expect_status 2
	expect_contains "$stderr" "$1"
	expect_equal "$stdout" ''
}

test_a_sample_goes_to_its_first_matching_frame_from_the_leaf() {
	record_game
	expect_usual_rows
	expect_json '.total.weight, ([.rows[].weight] | add), .matched.weight' 15000 15000 9000
}

test_with_any_frame_it_goes_to_the_first_rule_and_the_loser_is_named() {
	record_game
	run perfsift layers --rules rules.ini --any-frame --format json
	expect_json "$ROWS" 'Drawing 9' '<other> 6'
	expect_json '.unmatched_rules' '["Driver"]'
	expect_contains "$stderr" 'no sample went to [Driver]'
}

test_the_earlier_of_two_rules_takes_a_frame_that_both_match() {
	record_game
	printf '%s\n' '[Z]' 'match = bin:libc' '[A]' 'match = memcpy' 'match = main' >rules.ini
	run perfsift layers --rules rules.ini --format json
	expect_json "$ROWS" 'Z 8' 'A 7'
}

test_other_lists_its_heaviest_functions() {
	record_game
	run perfsift layers --rules rules.ini --format json
	expect_json '.other_functions[] | "\(.name) \(.binary) \(.samples)"' \
		'memcpy /lib/libc.so.6 3' 'a;b /bin/game 2' 'run::{lambda()#1} /bin/game 1'
	run perfsift layers --rules rules.ini
	expect_match "$stdout" 'heaviest functions in <other>.*20.00% .* memcpy +libc.so.6'
}

test_rows_past_the_top_are_summed_and_per_divides() {
	record_game
	run perfsift layers --rules rules.ini --top 1 --per 10 --format csv
	expect_lines "${stdout//$'\r'/}" 'percent,weight,samples,path' '40.00,600,6,<other>' '60.00,900,9,<2 more>'
}

test_time_on_and_off_the_CPU_stand_side_by_side() {
	mkrec perf.data <<-EOF
		event cpu-clock
		event sched:sched_switch type=2 period=1 flags=+context_switch
		binary /bin/game main draw
		mmap /bin/game
		sample main draw times=2 event=cpu-clock
		sample main draw event=sched:sched_switch time=100000
		switch out time=100000
		switch in time=150000
		sample main event=cpu-clock
	EOF
	printf '[Drawing]\nmatch = draw\n' >rules.ini
	for mode in mixed-on-off-cpu on-off-cpu; do
		run perfsift layers --rules rules.ini --format json --trace-offcpu $mode
		expect_json '.rows[] | [.path[0], .weight, .on_cpu.weight, .off_cpu.weight]' \
			'["Drawing",52000,2000,50000]' '["<other>",1000,1000,0]'
	done
	run perfsift layers --rules rules.ini
	expect_match "$stdout" 'On CPU +Off CPU'
}

test_rules_are_read_as_people_save_them() {
	record_game
	cat >typed.ini <<-'EOF'
		Layers of the game: first draft

		# comment
		  [ Drawing ]  ; comment
		    MATCH = nothing # comment
		    Match: "draw"  ; comment

		[Driver]
		match='bin:mali'
	EOF
	cp typed.ini rules.ini
	expect_usual_rows
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' typed.ini; } >rules.ini
	expect_usual_rows
	{ printf '\xff\xfe' && iconv -t UTF-16LE typed.ini; } >rules.ini
	expect_usual_rows
}

test_comment_characters_inside_a_pattern_are_kept() {
	record_game
	printf '%s\n' '[x[]y]' 'match = =a;b' '[L]' 'match = re:\)#1}$' >rules.ini
	run perfsift layers --rules rules.ini --format json
	expect_json "$ROWS" '<other> 12' 'x[]y 2' 'L 1'
}

test_long_names_and_values_are_not_cut() {
	record_game
	long=$(printf 'x%.0s' {1..5000})
	printf '%s\n' "; $long" "[${long}1]" "match = re:$long|draw" "[${long}2]" 'match = think' >rules.ini
	run perfsift layers --rules rules.ini --format json
	expect_json "$ROWS" "${long}1 9" '<other> 3' "${long}2 3"
}

test_a_fault_is_refused_with_its_line_and_cause() {
	expect_refusal "bad.ini:3: unknown key 'mach'; did you mean 'match'?" '[A]' '' 'mach = x'
	expect_refusal 'bad.ini:3: [a] is already on line 1' '[A]' 'match = x' '[a]' 'match = y'
	expect_refusal "bad.ini:1: [A] needs a 'match = PATTERN'" '[A]' '[B]' 'match = x'
	expect_refusal "bad.ini:1: 'match' stands above" 'match = x' '[A]' 'match = y'
	expect_refusal "bad.ini:3: expected 'match = VALUE'" '[A]' 'match = x' '  more'
	expect_refusal "bad.ini:2: 'match' has no value" '[A]' 'match = ; none'
	expect_refusal 'bad.ini:2: a quoted value must end' '[A]' 'match = "x'
	expect_refusal "bad.ini:1: a rule's [name] must be closed" '[A' 'match = x'
	expect_refusal 'bad.ini:1: the rule has no name' '[ ]' 'match = x'
	expect_refusal 'bad.ini:1: <other> is the name' '[<other>]' 'match = x'
	expect_refusal 'bad.ini:3: ' '[A]' 'match = x' 'match = re:('
	expect_refusal 'bad.ini: no rules' '; nothing'
}

test_the_example_rules_tell_a_driver_and_a_system_call_from_their_callers() {
	mkrec perf.data <<-EOF
		binary /data/app/x/lib/arm64/libgame.so draw
		binary /vendor/lib64/egl/libGLESv2_adreno.so submit base=0x700000
		binary [kernel.kallsyms] do_syscall_64 tcp_sendmsg copy_user
		mmap /data/app/x/lib/arm64/libgame.so
		mmap /vendor/lib64/egl/libGLESv2_adreno.so
		mmap [kernel.kallsyms]
		sample draw submit do_syscall_64 times=2
		sample draw do_syscall_64 tcp_sendmsg copy_user
	EOF
	run perfsift layers --rules "$SOURCE_DIR/examples/android-graphics.ini" --format json
	expect_json "$ROWS" 'GPU driver 2' 'App 1'
	run perfsift layers --rules "$SOURCE_DIR/examples/linux-server.ini" --format json
	expect_json "$ROWS" 'Other system calls 2' 'Network 1'
}

test_the_report_replaces_no_input() {
	mkdir -p run/perf.data
	cp "$FIXTURES/fp.data" run/perf.data/data
	cp "$FIXTURES/binary_cache/kallsyms" .
	printf '[All]\nmatch = re:.\n' | tee rules.ini >run/older.txt
	local file
	for file in ./rules.ini kallsyms run/perf.data/data; do
		cp "$file" kept
		run perfsift layers run --rules rules.ini --kallsyms kallsyms -o "$file"
		expect_status 2
		expect_contains "$stderr" "$file: the output would replace an input"
		cmp "$file" kept
	done
	run perfsift layers - --rules rules.ini -o piped.txt <run/perf.data/data
	expect_status 0
	run perfsift layers - --rules rules.ini -o run/perf.data/data <./run/perf.data/data
	expect_status 2
	perfsift layers run --rules rules.ini -q -o run/older.txt
	expect_contains "$(<run/older.txt)" 'Cost by layer'
}

run_tests
