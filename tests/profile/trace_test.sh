#!/usr/bin/env bash
# simpleperf's protobuf trace. Messages are built in hex.
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=tests/profile/protobuf.sh
source "$(dirname "$0")/protobuf.sh"

text() {
	message "$1" "$(printf %s "$2" | od -An -v -tx1 | tr -d ' \n')"
}

# record FIELD HEX...: as bytes, of which there are fewer than 256.
record() {
	local body
	body=$(message "$@")
	printf %b "$(printf '%02x000000%s' $((${#body} / 2)) "$body" | sed 's/../\\x&/g')"
}

# sample TIME EVENT COUNT FILE:SYMBOL...: of thread 11, leaf first.
sample() {
	local frame frames=()
	for frame in "${@:4}"; do
		frames+=("$(message 3 "$(number 2 "${frame%:*}")" "$(number 3 "${frame#*:}")")")
	done
	record 1 "$(number 1 "$1")" "$(number 2 11)" "${frames[@]}" "$(number 4 "$3")" "$(number 5 "$2")"
}

# Samples are out of order, as simpleperf leaves them, and the last wait never ends.
{
	printf 'SIMPLEPERF\1\0'
	record 5 "$(text 1 cpu-clock)" "$(text 1 sched:sched_switch)" "$(text 2 com.example)" "$(number 6 1)"
	record 6 "$(number 1 1)" "$(number 2 2700)" "$(number 3 11)"
	sample 3000 0 100 0:-1 1:0
	sample 1000 0 100 0:0 1:0
	sample 2000 1 1 0:1 1:0
	sample 4000 1 1 0:1 1:0
	record 2 "$(number 1 4)" "$(number 2 6)"
	record 3 "$(number 1 0)" "$(text 2 /lib/libgame.so)" "$(text 3 'draw()')" "$(text 3 sleep)" \
		"$(text 4 _Z4drawv)" "$(text 4 sleep)"
	record 3 "$(number 1 1)" "$(text 2 /app/base.apk)" "$(text 3 a.b.c)"
	record 4 "$(number 1 11)" "$(number 2 10)" "$(text 3 Render)"
	printf '\0\0\0\0'
} >"$SCRATCH/trace"

test_names_threads_and_losses_are_read() {
	run perfsift fold "$SCRATCH/trace" --strict --pid 10
	expect_lines "$stdout" 'Render;a.b.c;[libgame.so] 100' 'Render;a.b.c;draw() 100' 'Render;a.b.c;sleep 700'
	run perfsift fold "$SCRATCH/trace" --names raw --to 0
	expect_lines "$stdout" 'Render;a.b.c;_Z4drawv 100'
	run perfsift info - --format json <"$SCRATCH/trace"
	expect_json '.samples, .lost, .recording.app' 4 6 com.example
}

test_stacks_that_reach_no_thread_start_are_broken() {
	run perfsift info "$SCRATCH/trace" --format json
	expect_json '.stacks.whole, .stacks.broken, .truncated["on-device"]' 0 4 4
}

test_every_off_cpu_mode() {
	local expected
	for expected in on-cpu:200 off-cpu:700 on-off-cpu:200 mixed-on-off-cpu:900; do
		run perfsift top "$SCRATCH/trace" --trace-offcpu "${expected%:*}" --format json
		expect_json .total.weight "${expected#*:}"
	done
}

test_samples_come_in_time_order() {
	run perfsift samples "$SCRATCH/trace" --format json
	expect_json .time 1000 2000 3000 4000
}

test_a_proguard_map_applies() {
	printf 'com.example.Game -> a.b:\n    void run() -> c\n' >map.txt
	run perfsift fold "$SCRATCH/trace" --proguard-mapping map.txt --focus sleep
	expect_lines "$stdout" 'Render;com.example.Game.run;sleep 700'
}

test_a_cut_trace_gives_what_is_whole() {
	head -c -10 "$SCRATCH/trace" >short
	run perfsift top short --format json
	expect_json '.total.weight, .rows[0].name, .warnings[0].kind' 900 sleep cut-off

	local size
	for ((size = 1; size < $(wc -c <"$SCRATCH/trace"); size += 7)); do
		head -c $size "$SCRATCH/trace" >short
		run perfsift top short --strict
		expect_status 2
	done
}

test_a_sample_at_the_end_of_time_is_malformed() {
	{
		printf 'SIMPLEPERF\1\0'
		sample 0 0 1 0:0 && sample -1 0 1 0:0
		printf '\0\0\0\0'
	} >trace
	run perfsift info trace --format json
	expect_json '.samples, .warnings[].kind' 1 malformed-records
}

test_another_version_is_refused() {
	printf 'SIMPLEPERF\2\0\0\0\0\0' >trace
	run perfsift top trace
	expect_status 2
	expect_contains "$stderr" "version 2"
}

run_tests
