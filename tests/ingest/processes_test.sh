#!/usr/bin/env bash
# The process model: a sample meets the maps and names of its own moment.
source "$(dirname "$0")/common.sh"

# Two libraries that take turns at one address, so that `old` and `new` are the same number.
rivals() {
	cat <<-EOF
		binary /lib/libold.so old old2 old3 base=0x50000000
		binary /lib/libnew.so new base=0x50000000
	EOF
}

test_threads_share_maps_and_inherit_names() {
	mkrec perf.data <<-EOF
		$(game)
		$(rivals)
		fork tid=101
		sample draw tid=101
		comm worker tid=101
		mmap /lib/libold.so tid=101
		fork tid=102 ptid=101
		sample old tid=102
		sample old
	EOF
	read_samples
	expect_samples '.tid, .thread, stack' '101 game draw' '102 worker old' '100 game old'
}

test_a_fork_copies_the_maps_of_its_moment() {
	mkrec perf.data <<-EOF
		$(game)
		$(rivals)
		fork pid=200
		mmap /lib/libold.so
		fork pid=300
		fork pid=400 ppid=300
		mmap /lib/libnew.so pid=300
		sample main old
		sample main old pid=200
		sample main old pid=300
		sample main old pid=400
	EOF
	read_samples
	expect_samples '.pid, .thread, stack' \
		'100 game main;old' '200 game main;?' '300 game main;new' '400 game main;old'
}

test_a_process_that_has_ended_keeps_its_maps_until_thousands_more_have() {
	mkrec perf.data <<-EOF
		$(game)
		fork pid=200
		exit pid=200
		fork pid=300
		fork pid=300 ppid=300 tid=301
		exit pid=300
		$(seq 1001 5095 | sed 's/.*/fork pid=&\nexit pid=&/')
		sample main draw pid=200
		fork pid=400
		exit pid=400
		sample main draw pid=200
		$(seq 6001 6010 | sed 's/.*/fork pid=&\nexit pid=&/')
		sample main draw pid=300 tid=301
	EOF
	read_samples
	expect_samples '.pid, .thread, stack' '200 game main;draw' '200 game ?;?' '300 game main;draw'
}

test_a_synthesized_fork_copies_no_maps() {
	mkrec perf.data <<-EOF
		$(game)
		fork pid=200 misc=0x2000
		sample main pid=200
	EOF
	read_samples
	expect_samples '.frames[].binary' null
}

test_exec_renames_and_remaps_from_then_on() {
	mkrec perf.data <<-EOF
		$(rivals)
		comm shell
		mmap /lib/libold.so
		fork pid=200
		sample old pid=200
		comm tool exec pid=200
		mmap /lib/libnew.so pid=200
		sample old pid=200
		sample old
	EOF
	read_samples
	expect_samples '.pid, .thread, stack' '200 shell old' '200 tool new' '100 shell old'
}

test_a_sample_inside_exec_still_has_the_old_program_under_it() {
	mkrec perf.data <<-EOF
		$(game)
		comm tool exec
		sample main syscall
	EOF
	read_samples
	expect_samples '.thread, stack' 'tool main;syscall'
}

test_samples_after_exit_still_resolve() {
	mkrec perf.data <<-EOF
		$(game)
		fork tid=101
		exit
		sample main schedule
		sample draw tid=101
	EOF
	read_samples
	expect_samples '.thread, stack' 'game main;schedule' 'game draw'
}

check_pid_reuse() {
	mkrec perf.data <<-EOF
		$(game)
		$(rivals)
		fork pid=200
		comm first pid=200
		mmap /lib/libold.so pid=200
		sample main old pid=200
		$1
		fork pid=200
		sample main old pid=200
	EOF
	read_samples
	expect_samples '.thread, stack' 'first main;old' 'game main;?'
}

run_test 'a reused pid starts afresh' check_pid_reuse 'exit pid=200'
run_test 'a reused pid starts afresh when the exit was lost' check_pid_reuse ''

test_a_tid_reused_by_another_process() {
	mkrec perf.data <<-EOF
		$(game)
		$(rivals)
		comm other pid=200
		mmap /lib/libold.so pid=200
		fork tid=555
		sample main old tid=555
		exit tid=555
		fork pid=200 tid=555
		sample main old pid=200 tid=555
	EOF
	read_samples
	expect_samples '.pid, .thread, stack' '100 game main;?' '200 other ?;old'
}

test_threads_that_were_never_announced() {
	mkrec perf.data <<-EOF
		$(game)
		sample draw tid=105
		sample draw schedule pid=300
		sample schedule pid=0
	EOF
	read_samples
	expect_samples '.tid, stack' '105 draw' '300 ?;schedule' '0 schedule'
	expect_json 'select(.tid == 0).thread' swapper
}

test_a_map_inside_another_leaves_both_remnants() {
	mkrec perf.data <<-EOF
		$(rivals)
		mmap /lib/libold.so
		sample old old2 old3
		mmap /lib/libnew.so start=0x50000200 size=0x100 pgoff=0x1100
		sample old old2 old3
		sample 0x500001ff
		sample 0x50000200
		sample 0x500002ff
		sample 0x50000300
	EOF
	read_samples
	expect_samples stack 'old;old2;old3' 'old;new;old3' old new new old3
}

test_one_map_replaces_several() {
	mkrec perf.data <<-EOF
		$(rivals)
		mmap /a start=0x4ffff000 size=0x1080
		mmap /b start=0x50000100 size=0x100
		mmap /c start=0x50000f00 size=0x1000
		mmap /lib/libold.so
		sample 0x50001010 0x50000f10 old 0x50000010 0x4ffff010
	EOF
	read_samples
	expect_samples '.frames[].binary' '/a /lib/libold.so /lib/libold.so /lib/libold.so /c'
}

test_one_library_at_different_addresses() {
	mkrec perf.data <<-EOF
		$(game)
		comm game pid=200
		mmap /bin/game pid=200 start=0x7f0000000000
		sample main draw
		sample 0x7f0000000110 0x7f0000000310 pid=200
	EOF
	run perfsift fold
	expect_stdout <<<'game;main;draw 2000'
}

check_two_round_rule() {
	mkrec perf.data "$@" <<-EOF
		$(rivals)
		comm early time=10
		mmap /lib/libold.so time=20
		round
		sample old time=1000
		sample old time=3000
		round
		comm late time=2500   # a marker is no barrier: these precede the last sample
		mmap /lib/libnew.so time=2000
		sample old time=1500
		round
		sample old time=4000
		round
	EOF
	PERFSIFT_BLOCK_SIZE=1 read_samples
	expect_samples '.time, .thread, stack' \
		'1000 early old' '1500 early old' '3000 late new' '4000 late new'
	expect_no_warning
}

for_each_setting 'side-band from the next round' check_two_round_rule '' pipe 'compress=81 block=50'

check_no_rounds() {
	mkrec perf.data "$@" <<-EOF
		$(rivals)
		sample old time=1000
		sample old times=3999
		comm game time=10
		mmap /lib/libold.so time=20
		mmap /lib/libnew.so time=1000500
	EOF
	PERFSIFT_BLOCK_SIZE=4096 run perfsift fold --weight samples
	expect_stdout <<<$'game;new 3000\ngame;old 1000'
	dd if=perf.data status=none | PERFSIFT_BLOCK_SIZE=4096 run perfsift fold - --symfs binary_cache
	expect_stdout <<<$'game;new 3000000\ngame;old 1000000'
}

for_each_setting 'without rounds, side-band may come last' check_no_rounds '' pipe compress=83

test_a_sample_that_breaks_the_round_rule_is_still_counted() {
	mkrec perf.data <<-EOF
		$(game)
		sample draw time=5000
		round
		round
		round
		sample update time=1000
	EOF
	run perfsift fold
	expect_stdout <<<$'game;draw 1000\ngame;update 1000'
}

test_late_side_band_gives_the_same_result_for_any_workers() {
	mkrec perf.data <<-EOF
		$(rivals)
		mmap /lib/libold.so time=10
		sample old times=2000
		round
		round
		round
		mmap /lib/libnew.so time=500
		sample old time=9000000
	EOF
	run perfsift fold -j 1
	expect_warning 'later than'
	expect_contains "$stdout" ';new '
	PERFSIFT_BLOCK_SIZE=200 perfsift fold -j 7 | cmp - "$stdout_file"
}

test_synthesized_records_apply_in_file_order() {
	mkrec perf.data <<-EOF
		$(rivals)
		set step=0
		comm first time=0
		comm second
		mmap /lib/libnew.so
		mmap /lib/libold.so
		sample old time=1
	EOF
	read_samples
	expect_samples '.thread, stack' 'second old'
}

check_file_order() {
	mkrec perf.data <<-EOF
		event cpu-clock $1
		$(rivals)
		mmap /lib/libold.so
		sample old
		mmap /lib/libnew.so
		sample old
	EOF
	read_samples
	expect_samples stack old new
}

run_test 'without times the file is the order' check_file_order fields=-time
run_test 'the same when only samples have times' check_file_order flags=-sample_id_all

test_simpleperf_goes_by_position_and_not_by_time() {
	mkrec perf.data simpleperf <<-EOF
		$(rivals)
		mmap /lib/libold.so time=9000
		sample old time=1000
		mmap /lib/libnew.so time=5
		sample old time=2000
	EOF
	read_samples
	expect_samples stack old new
}

# check_kernel_map 'OPTIONS OF THE KERNEL' 'MAP RECORD' [SETTING...]
check_kernel_map() {
	mkrec perf.data "${@:3}" <<-EOF
		binary [kernel.kallsyms] syscall schedule $1
		$2
		sample syscall schedule
	EOF
	read_samples
	expect_samples '.frames[0].binary, stack' '[kernel.kallsyms] syscall;schedule'
}

kernel='mmap [kernel.kallsyms] v1'
run_test 'kernel samples without a kernel map' check_kernel_map '' ''
run_test 'a kernel map of all addresses' check_kernel_map '' "$kernel start=0 size=-1"
run_test 'the same from simpleperf' check_kernel_map '' "$kernel start=0 size=-1" simpleperf
run_test 'a 32-bit kernel whose map runs to 64 bits' check_kernel_map base=0xc0008000 \
	"$kernel size=0xffffffff3fff7fff" arch=armv7l

test_modules_and_bpf_programs_are_shared_by_all_processes() {
	mkrec perf.data <<-EOF
		$(game)
		binary /lib/modules/gpu.ko gpu_submit kind=module
		mmap /lib/modules/gpu.ko v1
		ksymbol bpf_prog_first start=0xffffffffa0000000
		sample syscall gpu_submit 0xffffffffa0000010 pid=300
		ksymbol bpf_prog_first start=0xffffffffa0000000 remove
		ksymbol bpf_prog_second start=0xffffffffa0000000
		sample syscall 0xffffffffa0000010
	EOF
	read_samples
	expect_samples stack 'syscall;gpu_submit;bpf_prog_first' 'syscall;bpf_prog_second'
}

test_anonymous_code_is_named_by_its_own_process_map_file() {
	mkrec perf.data <<-EOF
		binary /tmp/perf-100.map "JS:*tick app.js:1" kind=map base=0x60000000
		binary /tmp/perf-200.map other kind=map base=0x60000000
		mmap /tmp/perf-100.map
		mmap /tmp/perf-200.map pid=200
		sample other
		sample other pid=200
	EOF
	read_samples
	expect_samples stack 'JS:*tick app.js:1' other
}

# check_build_id 'SCRIPT' [SETTING...]: ID stands for the id that the recording gives.
check_build_id() {
	local on_disk=0102030405060708 other=1112131415161718
	local binary="binary /bin/game main build-id=$on_disk"
	mkrec same.data "${@:2}" <<<"$binary"$'\n'"${1//ID/$on_disk}"$'\nsample main'
	read_samples same.data
	expect_samples stack main
	mkrec other.data "${@:2}" <<<"$binary"$'\n'"${1//ID/$other}"$'\nsample main'
	read_samples other.data
	expect_samples stack '?'
	expect_contains "$stderr" $on_disk
	expect_contains "$stderr" $other
}

listed=$'mmap /bin/game\nbuild-id /bin/game ID'
run_test 'a build id in the map record' check_build_id 'mmap /bin/game build-id=ID'
run_test 'a build id in the feature' check_build_id "$listed"
run_test 'a build id in the feature, big-endian' check_build_id "$listed" big-endian
run_test 'a build id padded to 20 bytes' check_build_id "$listed padded"
run_test 'a build id in a pipe' check_build_id "$listed" pipe

run_tests
