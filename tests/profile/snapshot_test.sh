#!/usr/bin/env bash
source "$(dirname "$0")/../support/tap.sh"

# same_answer RECORDING SNAPSHOT COMMAND...
same_answer() {
	expect_equal "$(perfsift "${@:3}" "$2" -q --format json | jq 'del(.format)')" \
		"$(perfsift "${@:3}" "$1" -q --format json | jq 'del(.format)')"
}

reports_are_the_same() {
	local recording=$FIXTURES/$1.data
	perfsift pack "$recording" -o run.sift
	same_answer "$recording" run.sift info
	same_answer "$recording" run.sift top --names raw --cpu 0
	same_answer "$recording" run.sift fold --annotate --root-by tid --from 10% --to 900ms
	same_answer "$recording" run.sift split drawFrame --depth 2 --tail 300ms --until-last present
	same_answer "$recording" run.sift owners @alloc --thread Render --after-first compile
	expect_equal "$(perfsift callee-split run.sift . main --depth 9 --top 500)" \
		"$(perfsift callee-split "$recording" "$FIXTURES/binary_cache" main --depth 9 --top 500)"
}
for name in fp dwarf simpleperf; do
	run_test "reports are the same as from $name.data" reports_are_the_same $name
done

test_waits_events_losses_and_warnings_are_kept() {
	mkrec perf.data simpleperf <<-EOF
		event cpu-clock
		event sched:sched_switch type=2 config=300
		meta trace_offcpu true
		binary /bin/app main work sleep
		binary /lib/gone.so secret missing
		comm app
		mmap /bin/app
		mmap /lib/gone.so
		sample main work secret times=3
		sample main sleep secret event=sched:sched_switch
		switch in
		lost 5
	EOF
	perfsift pack -q -o run.sift
	local mode
	for mode in on-cpu off-cpu on-off-cpu mixed-on-off-cpu; do
		same_answer perf.data run.sift top --trace-offcpu $mode
	done
	same_answer perf.data run.sift info
	run perfsift info run.sift --format json
	expect_json '.lost, [.warnings[].kind]' 5 '["lost-samples","missing-binary"]'
	expect_contains "$(json '.unresolved.binaries[0].cause')" gone.so
}

test_lines_only_when_packed() {
	perfsift pack "$FIXTURES/fp.data" --inline --lines -o full.sift
	same_answer "$FIXTURES/fp.data" full.sift top --by line
	same_answer "$FIXTURES/fp.data" full.sift fold --inline
	same_answer "$FIXTURES/fp.data" full.sift fold
	perfsift pack full.sift -o plain.sift
	run perfsift top plain.sift --by line --format json
	expect_json '.warnings[].kind' no-lines
}

test_no_time_keeps_the_totals() {
	perfsift pack "$FIXTURES/fp.data" --no-time -o totals.sift
	perfsift fold "$FIXTURES/fp.data" --weight samples --root-by tid >want
	perfsift fold totals.sift --weight samples --root-by tid | cmp - want
	run perfsift top totals.sift --tail 1s
	expect_status 2
}

test_packing_keeps_every_input() {
	perfsift pack "$FIXTURES/fp.data" -o a.sift
	perfsift pack "$FIXTURES/simpleperf.data" a.sift a.sift -o all.sift
	expect_equal "$(perfsift fold all.sift)" "$(perfsift fold "$FIXTURES"/{simpleperf,fp,fp}.data)"
	expect_equal "$(perfsift samples all.sift --format json | jq .time)" \
		"$(perfsift samples "$FIXTURES"/{simpleperf,fp,fp}.data --format json | jq .time)"
}

test_recordings_that_version_1_merged_stay_one_run() {
	local merged=$FIXTURES/snapshots/v1-merged.sift
	expect_equal "$(perfsift fold "$merged" --strict)" "$(perfsift fold "$FIXTURES"/{fp,dwarf}.data --tail 50ms)"
	perfsift samples "$merged" --format json | jq .time | sort -c -n
	run perfsift top "$merged" --tail 1s
	expect_contains "$stderr" "2 merged recordings"
}

test_a_window_given_to_pack_is_cut_from_each() {
	perfsift pack "$FIXTURES"/{fp,dwarf}.data --tail 200ms --thread Render -o tails.sift
	expect_equal "$(perfsift fold tails.sift)" "$(perfsift fold "$FIXTURES"/{fp,dwarf}.data --tail 200ms --thread Render)"
}

test_the_bytes_are_always_the_same() {
	perfsift pack "$FIXTURES/dwarf.data" -j 1 -o a.sift
	PERFSIFT_BLOCK_SIZE=4096 perfsift pack "$FIXTURES/dwarf.data" -j 7 | cmp - a.sift
	gzip -c a.sift | perfsift pack - | cmp - a.sift
}

test_a_damaged_chunk_costs_only_its_samples() {
	mkrec perf.data <<-EOF
		binary /bin/app main work
		mmap /bin/app
		sample main work times=40000
	EOF
	perfsift pack -o run.sift
	same_answer perf.data run.sift top --from 30% --to 90% -j 7

	local last_chunk
	last_chunk=$(LC_ALL=C grep -aboP '\x28\xb5\x2f\xfd' run.sift | tail -n 3 | LC_ALL=C sed -n '1s/:.*//p')
	head -c "$last_chunk" run.sift >cut.sift
	printf X | dd of=run.sift bs=1 seek="$last_chunk" conv=notrunc status=none
	for file in cut.sift run.sift; do
		run perfsift top $file --format json
		expect_json '.total.samples, .warnings[].kind' 32768 damaged-snapshot
		run perfsift top $file --strict
		expect_status 2
	done
}

test_a_newer_version_is_refused_by_name() {
	perfsift pack "$FIXTURES/fp.data" -o run.sift
	printf '\7' | dd of=run.sift bs=1 seek=8 conv=notrunc status=none
	run perfsift top run.sift
	expect_status 2
	expect_contains "$stderr" "version 7"
}

test_a_failure_leaves_the_old_file() {
	echo old >run.sift
	run perfsift pack "$FIXTURES/fp.data" absent.data -o run.sift
	expect_status 2
	expect_lines "$(ls -A)" run.sift
	expect_equal "$(<run.sift)" old
}

test_a_terminal_gets_no_binary() {
	need script
	run script -qec "'$PERFSIFT' pack '$FIXTURES/fp.data'" /dev/null
	expect_status 2
	expect_lacks "$stdout" SIFT
}

test_version_1_still_opens() {
	local kept=$FIXTURES/snapshots
	perfsift fold "$kept/v1.sift" --strict --inline --annotate --root-by tid --tail 300ms | cmp - "$kept/v1.folded"
	perfsift top "$kept/v1.sift" --by line --format json |
		jq -c '.window, .total, (.rows[:5][] | [.name, .self.weight])' | cmp - "$kept/v1.lines"
}

run_tests
