#!/usr/bin/env bash
# What must hold in every report and format: odd names, units, inlined calls and cut stacks.
# shellcheck source=tests/support/live.sh
source "$(dirname "$0")/../support/live.sh"
# shellcheck source=tests/support/odd_names.sh
source "$(dirname "$0")/../support/odd_names.sh"

# Of the last run: it succeeded, and wrote clean text with this in it.
expect_clean_output() {
	expect_status 0
	expect_contains "$stdout" "$1"
	expect_clean_text "$stdout$stderr"
}

odd_names_leave_a_table_valid() {
	local format
	odd_recording
	for format in text csv md json; do
		run perfsift "$@" --format $format
		expect_clean_output '.so'
	done
	expect_json .command "$1"
}
run_test "odd names leave tree valid" odd_names_leave_a_table_valid tree
run_test "odd names leave binaries valid" odd_names_leave_a_table_valid binaries

odd_names_leave_an_export_valid() {
	odd_recording
	run perfsift export --to "$1"
	expect_clean_output 'a;b 12 [0] x'
	expect_json 'any(.. | strings; startswith("a,\"b\"|c"))' true
}
run_test "odd names leave speedscope's format valid" odd_names_leave_an_export_valid speedscope
run_test "odd names leave Firefox's format valid" odd_names_leave_an_export_valid firefox

test_odd_names_leave_a_flame_graph_valid() {
	need xmllint
	odd_recording
	run perfsift flame --svg
	expect_clean_output 'a;b 12 [0] x'
	xmllint --noout "$stdout_file"
}

test_odd_names_come_back_from_a_snapshot() {
	odd_recording
	perfsift pack -q -o odd.sift
	run perfsift fold odd.sift
	expect_clean_output 'a:b 12 [0] x;main'
	expect_equal "$stdout" "$(perfsift fold -q)"
}

test_varying_periods_show_both_weight_and_samples_with_the_unit() {
	mkrec perf.data <<-EOF
		event page-faults
		binary /bin/game main draw update
		mmap /bin/game
		sample main draw period=2 times=30
		sample main update period=70 times=2
	EOF
	local report
	for report in top 'split main'; do
		# shellcheck disable=SC2086 # several words
		run perfsift $report
		expect_contains "$stdout" '200 events in 32 samples'
		expect_match "$stdout" $' 140 +2 [^\n]*update.* 60 +30 [^\n]*draw'
	done
}

test_the_help_of_owners_warns_of_frame_pointers() {
	run perfsift owners --help
	expect_match "$stdout" 'Frame pointers skip the caller.*--call-graph dwarf'
}

test_a_missing_binary_is_counted_as_the_cause_of_a_cut() {
	mkdir empty
	run perfsift info "$FIXTURES/unwind/arm64/perf.data" --symfs empty --format json
	expect_json '.truncated | with_entries(select(.value > 0))' '{"missing-binary":1}'
	run perfsift samples "$FIXTURES/unwind/arm64/perf.data" --symfs empty --format json
	expect_json '.truncated, .frames[].binary' missing-binary /path
}

test_missing_cfi_is_counted_as_the_cause_of_a_cut() {
	[[ $(uname -m) == x86_64 ]] || skip "the registers are x86-64's"
	build work work.c -no-pie -fno-asynchronous-unwind-tables -g0
	local pc
	pc=$((0x$(nm work | awk '$3 == "inner" { print $1 }') + 32))
	mkrec perf.data arch=x86_64 <<-EOF
		event cpu-clock fields=+regs,+stack regs=$((1 << 7 | 1 << 8))
		mmap /work start=0x400000 size=0x10000 pgoff=0
		sample $pc regs=0x7000000,$pc
	EOF
	run perfsift info --symfs . --format json
	expect_json '.truncated | with_entries(select(.value > 0))' '{"no-cfi":1}'
	run perfsift samples --symfs . --format json
	expect_json '.truncated, .frames[].function' no-cfi inner
}

test_every_report_can_expand_inlined_calls() {
	build work work.c
	record --call-graph dwarf -- ./work
	printf '[count_down]\nmatch = =count_down\n' >rules
	local report
	# One stray kernel stack can fill the rows that text shows by default.
	for report in 'split =spin' 'callers =count_down' 'top --top 10000' tree fold samples 'flame --svg' \
		'export --to speedscope' 'export --to firefox' 'diff perf.data perf.data --format json'; do
		# shellcheck disable=SC2086 # several words
		run perfsift $report --inline
		expect_status 0
		expect_contains "$stdout" count_down
		expect_contains "$stdout" spin
	done
	run perfsift layers --rules rules --inline --format json
	expect_json '.rows[0].path[0]' count_down

	local call
	call=$(grep -n '^..count_down();' "$PROGRAMS/spin.h" | cut -d: -f1)
	run perfsift owners =count_down --inline --lines
	expect_match "$stdout" "spin.*spin\\.h:$call"
}

run_tests
