#!/usr/bin/env bash
# The command line itself: help, mistakes, terminals, and where output goes.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"

fp=$FIXTURES/fp.data

commands() {
	perfsift --help | sed -n '/^Patterns:/q; s/^  \([a-z][a-z-]*\)  .*/\1/p'
}

# refused STATUS MESSAGE-PART ARGUMENT...
refused() {
	run perfsift "${@:3}"
	expect_status "$1"
	expect_contains "$stderr" "$2"
	expect_equal "$(wc -l <<<"$stderr") lines; $stdout" "1 lines; "
}

run_test "a mistyped command gets a suggestion" refused 2 "did you mean 'split'" splt main
run_test "a mistyped option gets a suggestion" refused 2 "did you mean '--depth'" split main --dept 2
run_test "a mistyped function gets a suggestion" refused 1 "'Renderer::drawFrame'" split drawFram3 "$fp"
run_test "an anchor that never occurs is an error" refused 1 "'Renderer::present'" top "$fp" --until-last presnt
run_test "a pattern is required" refused 2 "split needs a pattern" split
run_test "a time needs its unit" refused 2 "--tail: '5' is not a time" top "$fp" --tail 5
run_test "a window cannot run backwards" refused 2 "--from is later than --to" top "$fp" --from 2s --to 1s
run_test "an option needs its value" refused 2 "--depth needs a value" split main --depth
run_test "a depth of 0 is refused" refused 2 "from 1 up" split main --depth 0
run_test "a choice lists what it takes" refused 2 "text, json, csv or md" top --format xml
run_test "a bad list of ids is refused" refused 2 "not '1,,2'" top --pid 1,,2
run_test "an unknown event lists the known" refused 2 "only cpu-clock" top "$fp" --event cycles
run_test "a missing symfs is refused" refused 2 "--symfs nowhere: No such file" top "$fp" --symfs nowhere
run_test "off-cpu needs such a recording" refused 2 "no off-CPU time" top "$fp" --trace-offcpu off-cpu
run_test "the default recording is perf.data" refused 2 "perf.data: cannot open" top

test_every_command_has_help_with_examples() {
	expect_between "$(commands | wc -l)" 8 99
	for command in $(commands); do
		run perfsift "$command" --help
		expect_status 0
		expect_match "$stdout" "Examples:.*perfsift $command"
	done
}

test_options_may_stand_anywhere() {
	perfsift split main "$fp" --depth 2 --format json >wanted
	perfsift -j3 --format=json --depth 2 split -i "$fp" -- main >got
	cmp wanted got
}

test_a_selection_that_takes_nothing_is_said() {
	run perfsift top "$fp" --thread RenderThraed
	expect_status 0
	expect_contains "$stderr" "did you mean 'RenderThread'"
	run perfsift top "$fp" --thread RenderThraed -q
	expect_equal "$stderr" ""
}

on_terminal() {
	TERM=xterm script -qec "stty cols $1; $2" /dev/null | tr -d '\r'
}

test_a_terminal_gets_colour_and_fitted_rows() {
	need script
	local ask="'$PERFSIFT' split main '$fp' --depth 4"
	expect_contains "$(on_terminal 80 "$ask")" $'\e['
	on_terminal 80 "NO_COLOR=1 $ask" >plain
	expect_lacks "$(<plain)" $'\e'
	expect_between "$(sed '1,/^$/d' plain | wc -L)" 60 80
	expect_lacks "$(perfsift split main "$fp")" $'\e'
}

test_a_slow_run_draws_progress_on_a_terminal() {
	need script
	mkrec slow.data pipe <<<'sample 0x1000 times=10'
	expect_contains "$(on_terminal 80 "(cat slow.data; sleep 2) | '$PERFSIFT' top - >/dev/null")" " read"
}

test_a_closed_pipe_ends_quietly() {
	perfsift samples "$fp" --format json 2>errors | head -n 1 >first
	expect_equal "$(jq .pid first | wc -l) $(<errors)" "1 "
}

test_a_full_disk_is_an_error() {
	for command in top fold samples; do
		run perfsift $command "$fp" -o /dev/full
		expect_status 2
		expect_contains "$stderr" "No space left"
	done
}

test_a_failed_run_leaves_the_old_output() {
	echo good >report
	run perfsift split nothing "$fp" -o report
	expect_status 1
	run bash -c 'ulimit -f 4; "$@"' - "$PERFSIFT" samples "$fp" -o report
	expect_status 2
	expect_equal "$(ls -A) $(<report)" "report good"
}

test_running_out_of_memory_ends_in_a_message() {
	(ulimit -v 100000 && "$PERFSIFT" --version) >/dev/null 2>&1 || skip "sanitizers need more address space"
	mkrec maps.data <<<'mmap /lib/a.so start=0x1000 size=0x1000 times=1500000'
	run bash -c 'ulimit -v 100000; "$@"' - "$PERFSIFT" top maps.data -j 1 -o report
	expect_status 2
	expect_contains "$stderr" "out of memory"
	expect_equal "$(compgen -G '.perfsift-*' || compgen -G report || true)" ""
}

run_tests
