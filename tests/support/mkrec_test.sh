#!/usr/bin/env bash
# The recording builder against the recorders' own readers, so that tests built on it can be trusted.
source "$(dirname "$0")/tap.sh"

need_perf() {
	perf --version >/dev/null 2>&1 || skip "needs perf"
}

# perf_script FIELDS [OPTION...]: a line per sample, frames included, with single spaces.
perf_script() {
	run perf script --symfs binary_cache --kallsyms binary_cache/kallsyms --ns -F "$@"
	expect_status 0
	awk '/^\t/ { line = line " " $2; next } NF { if (line) print line; $1 = $1; line = $0 }
		END { print line }' "$stdout_file"
}

program() {
	cat <<-EOF
		binary /bin/game main draw build-id=0123456789abcdef0123456789abcdef01234567
		binary /lib/libheap.so malloc
		binary [kernel.kallsyms] page_fault clear_page
		mmap [kernel.kallsyms] v1
		comm game exec
		mmap /bin/game
		mmap /lib/libheap.so v1
	EOF
}

check_perf_reads() {
	need_perf
	[[ $* != *compress* ]] || perf version --build-options | grep -E 'zstd: +\[ on' || skip "needs perf with zstd"
	mkrec perf.data "$@" <<-EOF
		event cpu-clock
		event page-faults fields=-period,+addr period=7
		$(program)
		fork tid=101
		comm worker tid=101
		round
		sample main draw malloc page_fault clear_page tid=101 cpu=3 period=5 time=20000
		sample main event=page-faults cpu=1
		round
	EOF
	expect_lines "$(perf_script comm,pid,tid,cpu,time,period,event,ip,sym)" \
		'worker 100/101 [003] 0.000020000: 5 cpu-clock: clear_page page_fault malloc draw main' \
		'game 100/100 [001] 0.000021000: 7 page-faults: main'
}

for settings in '' pipe big-endian 'big-endian word=32' attr-size=80 'pipe names=update' \
	'compress=81' 'compress=81 block=50'; do
	# shellcheck disable=SC2086 # a list of words
	run_test "perf reads: ${settings:-a plain file}" check_perf_reads $settings
done

test_perf_reads_a_threads_directory() {
	need_perf
	mkrec perf.data threads <<-EOF
		$(program)
		stream 0
		sample main draw time=9000
		stream 1
		sample main time=8000
	EOF
	expect_lines "$(perf_script time,ip,sym)" '0.000008000: main' '0.000009000: draw main'
}

test_perf_finds_every_field_in_its_place() {
	need_perf
	local fields=+addr,+id,+stream_id,+read,+raw,+branches,+regs,+stack,+weight,+data_src
	fields+=,+transaction,+intr_regs,+phys_addr,+cgroup,+data_page_size,+code_page_size,+aux
	mkrec perf.data <<-EOF
		event cpu-clock fields=$fields read=id,enabled,running branches=any,hw_index regs=0x180 intr-regs=3
		$(program)
		sample main read=77 raw=text:abc branches=0x111,0x222 regs=0x333,0x444 stack=zero:32 valid=24 aux=u64:1
	EOF
	run perf script -D
	expect_status 0
	expect_match "$stdout" 'id 0+a, value 0+4d'
	expect_match "$stdout" '0+111 -> 0+222'
	expect_match "$stdout" 'SP +0x0+333.*IP +0x0+444'
	expect_contains "$stdout" 'ustack: size 24'
	expect_contains "$stdout" 'phys_addr: 0x7a7a7a7a7a7a7a7a'
}

test_perf_reads_groups_as_deltas() {
	need_perf
	mkrec perf.data <<-EOF
		event cpu-clock fields=+read read=group,id,enabled
		event page-faults fields=+read read=group,id,enabled
		$(program)
		sample main read=10,3
		sample draw read=25,3
	EOF
	expect_lines "$(perf_script period,event,ip,sym)" \
		'10 cpu-clock: main' '3 page-faults: main' '15 cpu-clock: draw'
}

test_perf_reads_the_other_records() {
	need_perf
	mkrec perf.data <<-EOF
		event cpu-clock flags=+context_switch
		$(program)
		mmap /bin/other start=0x5000 size=0x1000 pgoff=0x2000 build-id=0102030405060708
		build-id /bin/game 0123456789abcdef0123456789abcdef01234567
		fork pid=200
		switch out preempt
		switch in wide
		lost 12
		lost-samples 3
		ksymbol bpf_prog start=0xffffffffa0000000 size=64
		exit pid=200
	EOF
	run perf script -D
	expect_status 0
	expect_contains "$stdout" '[0x5000(0x1000) @ 0x2000 <0102030405060708>]: r-xp /bin/other'
	expect_contains "$stdout" 'PERF_RECORD_FORK(200:200):(100:100)'
	expect_contains "$stdout" 'PERF_RECORD_SWITCH OUT preempt'
	expect_contains "$stdout" 'PERF_RECORD_SWITCH_CPU_WIDE IN'
	expect_contains "$stdout" 'id:10: lost:12'
	expect_contains "$stdout" 'lost samples :3'
	expect_contains "$stdout" 'addr ffffffffa0000000 len 64 type 1 flags 0x0 name bpf_prog'
	expect_contains "$stdout" 'PERF_RECORD_EXIT(200:200)'
	run perf buildid-list
	expect_stdout <<<'0123456789abcdef0123456789abcdef01234567 /bin/game'
}

check_simpleperf_reads() {
	[[ -x ${SIMPLEPERF:-} ]] || skip "needs SIMPLEPERF"
	mkrec perf.data simpleperf "$@" <<-EOF
		event cpu-clock fields=-identifier,+id
		event page-faults fields=-identifier,+id ids=
		binary /bin/game main
		binary /data/base.vdex App.run kind=dex
		binary /data/perf.data_jit_app_cache:0-100 App.hot kind=jit
		binary /lib/modules/gpu.ko gpu_submit kind=module
		binary [kernel.kallsyms] ioctl missing
		kallsyms pad=3000
		event-id page-faults 55
		mmap [kernel.kallsyms]
		mmap /lib/modules/gpu.ko
		comm game split=16
		mmap /bin/game
		mmap /data/base.vdex
		mmap /data/perf.data_jit_app_cache:0-100
		sample main App.run App.hot ioctl gpu_submit event=page-faults id=55 period=9
	EOF
	run "$SIMPLEPERF" report-sample --show-callchain --remove-gaps 0
	expect_status 0
	expect_equal "$(awk '/(thread_name|event_count|symbol):/ || /event_type:/ && seen { print $2 }
		/^sample:/ { seen = 1 }' "$stdout_file" | xargs)" \
		'page-faults 9 game gpu_submit ioctl App.hot App.run main'
}

for settings in file=2 file=1 'compress=81 block=1000 slice=70'; do
	# shellcheck disable=SC2086 # a list of words
	run_test "simpleperf reads: $settings" check_simpleperf_reads $settings
done

test_a_mistake_in_a_script_is_refused() {
	run mkrec perf.data <<<$'comm a\nsample 0x10 perod=3'
	expect_status 2
	expect_equal "$stderr" "mkrec: line 2: unexpected 'perod'"
}

run_tests
