#!/usr/bin/env bash
# Live recordings of situations in which profilers have lost or bent stacks.
# shellcheck source=tests/support/live.sh
source "$(dirname "$0")/../support/live.sh"

test_a_process_older_than_a_system_wide_recording_has_names() {
	need_perf
	need_recording --no-bpf-event -a
	build work work.c
	start_server ./work serve
	record -a -g -- sleep 0.3
	expect_stack 'main;serve;outer;inner' --pid "$server"
}

workers_resolve_against_their_own_maps() {
	build work work.c
	build other work.c -Dinner=other_inner
	build_plugin one.so -Dplugin_work=first_work
	build_plugin two.so -Dplugin_work=second_work
	record --call-graph "$1" -- ./work workers ./one.so ./two.so ./other
	expect_stack 'main;start_workers;forked_worker'
	expect_contains "$stdout" 'start_workers;run_plugin;plugin_run;first_work'
	expect_contains "$stdout" 'start_workers;run_plugin;plugin_run;second_work'
	expect_contains "$stdout" 'main;outer;other_inner'
	run perfsift samples --format json
	expect_equal "$(json --slurp '[.[] | {pid, name: .frames[0].function} |
		select(.name // "" | test("^(forked_worker|first_work|second_work|other_inner)$"))] | unique | group_by(.pid) | map(length)')" \
		'[1,1,1,1]'
}
run_test "forked workers have their own maps, by frame pointers" \
	workers_resolve_against_their_own_maps fp
run_test "forked workers have their own maps, by DWARF" \
	workers_resolve_against_their_own_maps dwarf

test_lld_layout_and_short_build_id_give_whole_stacks() {
	need ld.lld
	build work work.c -fuse-ld=lld -Wl,--build-id=fast -fomit-frame-pointer
	expect_match "$(build_id_of work)" '^[0-9a-f]{16}$'
	record --call-graph dwarf -- ./work
	expect_stack 'main;outer;inner' --focus =inner
	expect_equal "$(grep -vc '_start;.*main;outer;inner' <<<"$stdout" || true)" 0
	expect_portable work
}

compressed_debug_frame_unwinds() {
	need objcopy
	build work work.c -fomit-frame-pointer -fno-asynchronous-unwind-tables
	objcopy --compress-debug-sections="$1" work || skip "this objcopy lacks $1"
	record --call-graph dwarf -- ./work
	expect_stack 'main;outer;inner' --focus =inner
}
for compression in zlib zlib-gnu zstd; do
	run_test ".debug_frame unwinds from $compression" compressed_debug_frame_unwinds $compression
done

test_a_small_stack_copy_is_marked_counted_and_explained() {
	build work work.c
	record --call-graph dwarf,4096 -- ./work deep
	expect_stack '[truncated];descend;descend'
	expect_contains "$stderr" '--call-graph dwarf,'
	expect_between "$(share_of '[truncated]')" 60 95
	run perfsift samples --format json
	expect_lacks "$stdout" '[truncated]'
	local cut
	cut=$(json --slurp 'map(select(.truncated == "copy-too-small")) | length')
	expect_between "$cut" 1 1000000
	run perfsift info --format json
	expect_json '.truncated["copy-too-small"]' "$cut"
}

test_stitching_completes_cut_stacks_at_their_true_depth() {
	build work work.c
	record --call-graph dwarf,4096 -- ./work deep
	expect_between "$(share_of main --focus descend)" 5 40
	expect_between "$(share_of main --focus descend --stitch)" 90 100
	run perfsift samples --format json --stitch --focus =main
	expect_equal "$(json --slurp 'map([.frames[] | select(.function == "descend")] | length) |
		map(select(. > 0)) | [. == sort, max]')" '[true,41]'
}

test_dwarf_finds_the_caller_that_frame_pointers_skip() {
	build work work.c -momit-leaf-frame-pointer
	record --call-graph dwarf -- ./work leaf
	expect_stack 'main;calls_leaf;frameless_leaf'
	record -g -- ./work leaf
	expect_stack ';frameless_leaf'
	# On arm64 perf records the link register, from which the caller is restored.
	[[ $(uname -m) == aarch64 ]] || expect_contains "$stdout" 'main;frameless_leaf'
}

test_the_link_register_restores_a_frameless_leafs_caller_on_arm64() {
	need aarch64-linux-gnu-gcc aarch64-linux-gnu-objdump
	aarch64-linux-gnu-gcc -E - <<<'#include <dlfcn.h>' >/dev/null || skip "needs arm64's libc"
	mkdir binary_cache
	aarch64-linux-gnu-gcc -O1 -fno-inline-functions-called-once -no-pie -o binary_cache/work \
		"$PROGRAMS/work.c"
	aarch64-linux-gnu-objdump -d binary_cache/work >listing
	local leaf in_caller in_main
	leaf=0x$(awk '/<frameless_leaf>:/ { print $1 }' listing)
	in_caller=0x$(awk -F '[ :]+' '/bl.*<frameless_leaf>/ { print $2 }' listing)
	in_main=0x$(awk -F '[ :]+' '/bl.*<calls_leaf>/ { print $2 }' listing)
	mkrec perf.data arch=aarch64 <<-EOF
		event cpu-clock fields=+regs regs=$((1 << 30))
		comm work
		mmap /work start=0x400000 size=0x10000 pgoff=0
		sample $((in_main + 4)) $((leaf + 4)) regs=$((in_caller + 4))
	EOF
	expect_stack 'main;calls_leaf;frameless_leaf'
}

owners_are_three_to_one() {
	build work work.c -fomit-frame-pointer
	record --call-graph dwarf,2048 -m 256 -- ./work use "$1"
	run perfsift owners "$2" --skip use_ --format json
	expect_json '.rows[:2][].path[0]' major_user minor_user
	expect_between "$(json '.rows[0].weight / .rows[1].weight')" 2.2 4
	expect_between "$(json '.matched.weight / .total.weight')" 0.4 1
}
run_test "owners of memmove are 3 to 1" owners_are_three_to_one memmove @libc
run_test "owners of malloc are 3 to 1" owners_are_three_to_one malloc @alloc
run_test "owners of the vDSO are 3 to 1" owners_are_three_to_one vdso bin:vdso

test_inline_frames_files_and_lines() {
	build work work.c
	record --call-graph dwarf -- ./work
	expect_stack 'main;outer;inner;spin;count_down' --inline
	run perfsift top --by file --format json
	expect_match "$(json '.rows[0].name')" '/spin\.h$'

	local loop call
	loop=$(grep -n 'volatile int left' "$PROGRAMS/spin.h" | cut -d: -f1)
	call=$(grep -n '^.inner();' "$PROGRAMS/work.c" | cut -d: -f1)
	run perfsift top --by line --inline --format json
	expect_match "$(json '.rows[0].name')" "/spin\\.h:($loop|$((loop + 1)))\$"
	run perfsift callers =inner --lines
	expect_match "$stdout" "outer.*work\\.c:$call"
}

# In a namespace of its own, so that the machine's mounts stay as they are.
with_tracefs() {
	unshare --mount sh -c 'mount -t tracefs none /sys/kernel/tracing 2>/dev/null; exec "$@"' sh "$@"
}

test_a_long_sleep_weighs_its_duration() {
	need_kernel_samples
	need_namespaces
	with_tracefs test -d /sys/kernel/tracing/events/sched/sched_switch || skip "needs tracefs"
	build work work.c
	with_tracefs "${PERF_RECORD[@]}" --call-graph dwarf -e sched:sched_switch \
		--switch-events -o perf.data -- ./work sleep
	run perfsift split =long_sleep --trace-offcpu off-cpu --format json
	expect_between "$(json '.matched.weight / 1e6')" 299 3000
	expect_between "$(share_of long_sleep --trace-offcpu on-cpu)" 0 10
	expect_between "$(share_of long_sleep --trace-offcpu mixed-on-off-cpu)" 30 99
}

test_a_killed_or_cut_recording_keeps_user_and_kernel_names() {
	need_kernel_samples
	build work work.c
	start_server ./work serve
	"${PERF_RECORD[@]}" -g -m 4 -o perf.data -p "$server" &
	local recorder=$!
	wait_until has_bytes perf.data 40000
	kill -KILL "$recorder"
	wait "$recorder" || true
	expect_stack 'main;serve;outer;inner'

	record -g -- sh -c './work; ./work use vdso; dd if=/dev/zero of=/dev/null bs=1M count=2000 2>/dev/null'
	local data_end
	data_end=$(od -An -tu8 -j40 -N16 perf.data | awk '{ print $1 + $2 }')
	head -c $((data_end - 100)) perf.data >cut.data
	cp perf.data killed.data
	truncate -s "$data_end" killed.data
	dd if=/dev/zero of=killed.data bs=1 seek=48 count=8 conv=notrunc status=none
	for recording in cut.data killed.data; do
		expect_stack 'main;outer;inner' "$recording"
		expect_contains "$stdout" vfs_read
		expect_lacks "$stderr" '[vdso] was not used'
		expect_contains "$stderr" 'names come from the running one'
	done
}

test_simpleperf_stacks_that_were_not_unwound() {
	[[ -x ${SIMPLEPERF:-} ]] || skip "needs \$SIMPLEPERF"
	need_perf
	build work work.c -fomit-frame-pointer
	"$SIMPLEPERF" record -e cpu-clock -f 1000 --call-graph dwarf,8192 --no-unwind -o perf.data ./work
	expect_stack 'main;outer;inner' --focus =inner
	expect_lacks "$stdout" '[truncated]'
}

run_tests
