#!/usr/bin/env bash
# What only simpleperf writes, and how its readers edit Android stacks.
source "$(dirname "$0")/common.sh"

check_embedded_symbols() {
	mkrec perf.data simpleperf "$@" <<-EOF
		binary /system/bin/app_process64 main offset=0x5000 vaddr=0x9000
		binary /data/base.apk!/lib/arm64-v8a/libgame.so _ZN4Game4drawEi offset=0 vaddr=0
		binary /data/base.vdex com.example.Game.run kind=dex offset=0x7000
		binary /data/perf.data_jit_app_cache:0-900 com.example.Game.hot kind=jit
		binary /vendor/gpu.ko gpu_submit kind=module
		binary [kernel.kallsyms] ioctl
		mmap [kernel.kallsyms]
		mmap /vendor/gpu.ko
		comm com.example.a.very.long.name
		mmap /system/bin/app_process64
		mmap /data/base.apk!/lib/arm64-v8a/libgame.so
		mmap /data/base.vdex
		mmap /data/perf.data_jit_app_cache:0-900
		sample main com.example.Game.run com.example.Game.hot _ZN4Game4drawEi ioctl gpu_submit
	EOF
	local want='com.example.a.very.long.name;main;com.example.Game.run;com.example.Game.hot'
	want+=';Game::draw(int);ioctl;gpu_submit 1000'
	run perfsift fold
	expect_stdout <<<"$want"
	expect_no_warning
	dd if=perf.data status=none | run perfsift fold -
	expect_stdout <<<"$want"
}

for_each_setting 'embedded symbols' check_embedded_symbols file=2 file=1 compress=81 \
	'compress=81 block=21 slice=5'

test_an_old_file_entry_without_an_offset_ignores_pgoff() {
	local entry='text:/lib/a.so u8:0 u32:2 u64:0x4000 u32:1 u64:0x4100 u32:0x20 text:draw u8:0'
	mkrec perf.data simpleperf <<-EOF
		feature 128 u32:43 $entry
		mmap /lib/a.so start=0x10000 pgoff=0x8000
		sample 0x1011f
		sample 0x10120
	EOF
	read_samples
	expect_samples stack draw '?'
}

# check_kallsyms 'OPTIONS OF THE RECORD' [SETTING...]
check_kallsyms() {
	mkrec perf.data simpleperf "${@:2}" <<-EOF
		binary [kernel.kallsyms] syscall schedule missing
		kallsyms $1
		mmap [kernel.kallsyms]
		sample syscall schedule
	EOF
	read_samples
	expect_samples stack 'syscall;schedule'
	expect_no_warning
}

run_test 'embedded kallsyms' check_kallsyms ''
run_test 'embedded kallsyms in several SPLIT records' check_kallsyms pad=8000
run_test 'embedded kallsyms in tiny SPLIT records' check_kallsyms split=3
run_test 'embedded kallsyms in compressed SPLIT records' check_kallsyms pad=8000 compress=81

test_any_record_may_be_split() {
	mkrec perf.data simpleperf <<-EOF
		$(game)
		comm renamed split=5
		sample main draw split=20
		sample main update
	EOF
	read_samples
	expect_samples '.thread, stack' 'renamed main;draw' 'renamed main;update'
}

test_a_split_record_that_does_not_add_up_costs_only_itself() {
	mkrec perf.data simpleperf <<-EOF
		$(game)
		sample main draw
		record 32772 u32:32769 u16:0x7fff u16:0xffff u32:0x7fffff00
		record 32773
		sample main update
	EOF
	read_samples
	expect_samples stack 'main;draw' 'main;update'
	expect_warning 'skipped 1 record'
}

test_event_ids_may_arrive_mid_stream() {
	mkrec perf.data simpleperf <<-EOF
		event cpu-clock fields=-identifier,+id
		event page-faults fields=-identifier,+id
		$(game)
		sample draw
		event-id page-faults 77
		sample update id=77
	EOF
	read_samples
	expect_samples '.event, stack' 'cpu-clock draw' 'page-faults update'
}

test_private_records_without_a_use_pass_quietly() {
	mkrec perf.data simpleperf <<-EOF
		$(game)
		record 32769 u32:0
		record 32770 zero:24
		record 32771 zero:32
		record 32775 zero:40
		record 32776 zero:64
		record 32777 u32:3 text:odd
		record 32778 zero:16
		sample main draw
	EOF
	read_samples
	expect_samples stack 'main;draw'
	expect_no_warning
}

test_events_are_named_by_meta_info_which_may_hold_empty_values() {
	mkrec perf.data simpleperf <<-EOF
		event raw-l1d-miss type=4 config=3 flags=+exclude_kernel
		event sched:sched_wakeup type=2 config=301 flags=+exclude_user
		meta android_version ""
		meta record_stat sample_record_count=2,kernelspace_lost_records=3,userspace_lost_samples=4
		$(game)
		sample draw
		sample schedule event=sched:sched_wakeup
		lost 3
	EOF
	read_info
	expect_json '.events[].name, .lost' raw-l1d-miss:u sched:sched_wakeup:k 7
}

test_added_counters_weigh_their_deltas_and_the_sampled_event_its_period() {
	mkrec perf.data simpleperf <<-EOF
		event cpu-clock fields=+read read=group,id
		event instructions fields=+read read=group,id
		$(game)
		sample draw read=100,7000 period=40
		sample draw read=300,9000 period=50
	EOF
	read_samples
	expect_samples '.event, .weight' 'cpu-clock 40' 'instructions 7000' 'cpu-clock 50' 'instructions 2000'
}

test_a_symbol_map_needs_no_map_record() {
	mkrec perf.data simpleperf <<-EOF
		binary perf-100.map generated kind=map
		comm game
		sample generated
		sample generated pid=200
	EOF
	read_samples
	expect_samples '.pid, stack' '100 generated' '200 ?'
}

android_app() {
	local path paths=(/apex/lib64/libart.so /lib/libapp.so /data/base.vdex /data/base.odex
		/data/perf.data_jit_app_cache:0-900 /tmp/TemporaryFile-abc123)
	cat <<-EOF
		binary ${paths[0]} Invoke Interpret Collect art_jni_trampoline JniEntry
		binary ${paths[1]} start native
		binary ${paths[2]} A.run A.hot A.old kind=dex
		binary ${paths[3]} A.compiled
		binary ${paths[4]} A.hot A.only_jit kind=jit
		binary ${paths[5]} "void A.old(int)" kind=jit
		comm app
	EOF
	for path in "${paths[@]}"; do
		echo "mmap $path"
	done
}

# check_edit 'RECORDED STACK' 'SHOWN STACK' [OPTION...]
check_edit() {
	mkrec perf.data simpleperf <<-EOF
		$(android_app)
		sample $1
	EOF
	read_samples "${@:3}"
	expect_samples stack "$2"
}

jit=@perf.data_jit_app_cache:0-900
run_test 'ART frames around Java frames are removed' check_edit \
	'start Invoke Interpret A.run Interpret Invoke A.only_jit native' 'start;A.run;A.only_jit;native'
run_test 'an ART leaf gives its time to Java' check_edit 'A.run Interpret Collect' A.run
run_test 'ART frames that touch no Java frame stay' check_edit \
	'A.run native Invoke Collect' 'A.run;native;Invoke;Collect'
run_test 'compiled Java code does not count as Java' check_edit \
	'start Invoke A.compiled Collect' 'start;Invoke;A.compiled;Collect'
run_test 'the callee of a JNI trampoline stays' check_edit \
	'A.run art_jni_trampoline JniEntry Collect' 'A.run;JniEntry'
run_test '--show-art-frames keeps them all' check_edit \
	'Invoke A.run Interpret' 'Invoke;A.run;Interpret' --show-art-frames
run_test 'a JIT frame merges into the same interpreted caller' check_edit \
	"A.run A.hot Interpret A.hot$jit native" 'A.run;A.hot;native'
run_test 'recursion in JIT code stays' check_edit "A.run A.hot$jit A.hot$jit" 'A.run;A.hot;A.hot'
run_test 'an old JIT name loses its signature to merge' check_edit \
	'A.run "void A.old(int)"' 'A.run;A.old'

test_a_merged_JIT_frame_is_the_same_function_as_the_interpreted_one() {
	mkrec perf.data simpleperf <<-EOF
		$(android_app)
		sample A.hot
		sample A.hot$jit
	EOF
	run perfsift top --format json
	expect_json '.rows[] | [.name, .binary, .self.samples]' '["A.hot","/data/base.vdex",2]'
}

run_tests
