#!/usr/bin/env bash
# The text of `perf script`.
# shellcheck source=tests/support/live.sh
source "$(dirname "$0")/../support/live.sh"

CALLS=$'\t            1010 draw(int)+0x4 (/bin/game)\n\t            2000 main+0x9 (/bin/game)\n'

# header_gives LINE JSON: the thread, pid, tid, CPU, time, event and weight.
header_gives() {
	printf '%s\n%s\n' "$1" "$CALLS" "$1" "$CALLS" >text
	run perfsift samples text --strict --format json --top 1
	expect_json '[.thread, .pid, .tid, .cpu, .time, .event, .weight], [.frames[].function]' "$2" '["draw(int)","main"]'
}
run_test "the default fields" header_gives 'game  7  1.500000:     250 cpu-clock: ' '["game",-1,7,null,1500000000,"cpu-clock",250]'
run_test "all fields" header_gives 'a 2 b 7/8 [003] U 1.000000005: 9 cycles:P: ' '["a 2 b",7,8,3,1000000005,"cycles:P",9]'
run_test "a tracepoint" header_gives 'game 7 [000] 1.5: irq:exit: NR 3 = 12' '["game",-1,7,0,1500000000,"irq:exit",1]'
run_test "a data address" header_gives 'game 7 1.5: 1 faults:     5634758be200 x+0x0 (/bin/game)' '["game",-1,7,null,1500000000,"faults",1]'
run_test "only comm and tid" header_gives 'game  7 ' '["game",-1,7,null,0,"samples",1]'
run_test "a period and no tid" header_gives 'game        250 cpu-clock: ' '["game",-1,-1,null,0,"cpu-clock",250]'
run_test "no header" header_gives '' '["[unknown]",-1,-1,null,0,"samples",1]'

# frame_gives TEXT FUNCTION BINARY
frame_gives() {
	run perfsift samples - --format json <<<"game 7 1.5: 1 cpu-clock:      561f1be2e5eb $1"
	expect_json '.frames[] | .function, .binary' "${@:2}"
}
run_test "an unknown symbol" frame_gives '[unknown] (/usr/bin/seq)' null /usr/bin/seq
run_test "a signature without a binary" frame_gives 'f(void (*)(int))' 'f(void (*)(int))' null
run_test "a path with parentheses" frame_gives 'A::operator+ (int)+0x1 (/a (1)/b (deleted))' 'A::operator+ (int)' '/a (1)/b (deleted)'
run_test "a version and an offset in the binary" frame_gives 'fopen@@GLIBC_2.2.5+0x1 (/libc.so.6+0x76170)' fopen /libc.so.6

test_a_tracepoint_is_never_a_folded_stack() {
	for line in '  cat 3 [000] 1.5: raw_syscalls:sys_exit: NR 0 = 832' '  cat raw_syscalls:sys_exit: NR 0 = 832' \
		'  cat 3 [000] 1.5: sched:exec: sh -c a;b 832'; do
		run perfsift top - --format json <<<"$line"$'\n'"$line"
		expect_json '.total.weight' 2
	done
	run perfsift top - <<<'NR 0 = 832'
	expect_status 2
}

test_folded_stacks_are_never_script_text() {
	for line in 'kworker/0:1;a::b: c 7' 'deadbeef 7' 'main;at 1.5: x 7' $'\tadd;face 7'; do
		run perfsift top - --format json <<<"Profile of run 2:"$'\n'"$line"$'\na;b 1'
		expect_json '.total.weight' 8
	done
}

test_inlined_calls_lines_losses_and_facts_are_read() {
	local text=$SOURCE_DIR/tests/fuzz/inputs/script/callers
	expect_lines "$(perfsift fold -q "$text" --annotate)" 'game;main;draw(int);do_fault_[k] 250000'
	expect_lines "$(perfsift fold -q "$text" --annotate --inline)" 'game;main;draw(int);inner_[i];do_fault_[k] 250000'
	run perfsift samples "$text" --lines --format json
	expect_json '.thread, (.frames[].line | values)' 'a b' game 12
	run perfsift info "$text" --format json
	expect_json '.recording.command_line, .warnings[0].kind' '/usr/bin/perf record -g -- game' lost-samples
}

test_saved_and_pasted_text_reads_the_same() {
	perfsift samples -q "$FIXTURES/fp.data" --to 100ms >text
	perfsift fold -q text >want
	expect_contains "$(<want)" 'drawFrame'
	sed 's/$/\r/' text | iconv -t UTF-16 | perfsift fold -q --strict - | cmp - want
	expand text | perfsift fold -q --strict - | cmp - want
	grep . text | head -c -1 | perfsift fold -q --strict - | cmp - want
	(echo 'From the nightly run' && cat text) | gzip | perfsift fold -q --strict - | cmp - want
}

test_the_text_of_samples_gives_the_answers_of_its_recording() {
	perfsift samples -q "$FIXTURES/fp.data" >text
	for question in 'split drawFrame --tail 300ms' 'top --by binary' 'top --by process' 'owners @alloc'; do
		# shellcheck disable=SC2086 # several words
		expect_equal "$(perfsift $question -q text --format csv)" "$(perfsift $question -q "$FIXTURES/fp.data" --format csv)"
	done
}

test_stray_and_cut_lines_are_damage() {
	local sample=$'game 7 1.5: 1 cpu-clock:\n'$CALLS$'\n'
	run perfsift top - --format json < <(printf %s "$sample" $'Warning:\n'"$CALLS" "$sample")
	expect_json '.total.samples, .warnings[].kind' 2 malformed-records
	run perfsift top - --format json < <(printf %s "$sample" "${sample:0:50}")
	expect_json '.total.samples, .warnings[].kind' 1 cut-off
}

test_perf_prints_what_the_recording_holds() {
	build work work.c
	record -g -- ./work
	perfsift top -q --by thread --weight samples --format csv >want
	for fields in +pid +ip comm,tid,ip,sym comm,pid,tid,time,event,ip,sym,dso comm,period,event,ip,sym; do
		perf script -F $fields >text 2>/dev/null
		perfsift top -q --strict --by thread --weight samples --format csv text | cmp - want
		expect_contains "$(perfsift fold -q text)" 'main;'
	done
}

test_the_default_event_is_no_tracepoint_that_fired_first() {
	printf '%s\n%s\n' 'game 7 [000] 1.4: irq:exit: NR 3' "$CALLS" 'game 7 [000] 1.5: 250 cpu-clock: ' "$CALLS" >text
	perfsift pack -q text -o text.sift
	for file in text text.sift; do
		run perfsift top $file --format json
		expect_json .total.weight 250
	done
}

run_tests
