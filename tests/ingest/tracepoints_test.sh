#!/usr/bin/env bash
# The fields of tracepoints, as weights.
source "$(dirname "$0")/common.sh"

writes() {
	cat <<-EOF
		event cpu-clock
		event io:write type=2 config=77 period=1 format=fd:u8,buffer:p64,call_site:u64,bytes:s64
		$(game)
		sample main draw times=5
		sample main draw malloc event=io:write values=3,0x7000,0x8000,4096 times=2
		sample main update malloc event=io:write values=3,0x7000,0x8000,10
		sample main update malloc event=io:write values=3,0x7000,0x8000,-11
	EOF
}

check_weights() {
	local input
	writes | mkrec perf.data "$@"
	perfsift pack -o timed
	perfsift pack --no-time -o timeless
	for input in perf.data timed timeless; do
		run perfsift owners @alloc --weight field:bytes --format json $input
		expect_json '.event, .unit, (.rows[] | [.path[0], .samples, .weight])' \
			io:write bytes '["draw",2,8192]' '["update",2,10]'
		expect_no_warning
	done
}

for_each_setting 'a field weighs, and an error weighs nothing' check_weights '' pipe big-endian simpleperf

test_a_missing_field_is_refused_with_those_that_there_are() {
	writes | mkrec perf.data
	run perfsift top --weight field:call_site
	expect_refusal "no field 'call_site' to weigh by; io:write has fd, bytes$"
	run perfsift top --weight field:bytes --event cpu-clock
	expect_refusal "cpu-clock has no field 'bytes'"
}

test_a_malformed_field_costs_only_itself() {
	local junk
	for junk in 'f[' 'f(' 'f"' "f'" 'f;' 'f*'; do
		writes | mkrec whole
		LC_ALL=C sed "s/number fd;/number $junk;/" whole >perf.data
		run perfsift top --weight field:fd
		expect_refusal 'io:write has bytes$'
	done
}

test_damaged_formats_cost_only_the_fields() {
	{ writes && echo 'feature 1 text:garbage'; } | mkrec perf.data
	run perfsift fold --event io:write
	expect_stdout <<<$'game;main;draw;malloc 2\ngame;main;update;malloc 2'
	expect_warning 'damaged'
}

run_tests
