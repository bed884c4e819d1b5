#!/usr/bin/env bash
# The same samples, in every form of file that a recorder writes or a user passes on.
source "$(dirname "$0")/common.sh"

two_events() {
	cat <<-EOF
		event cpu-clock ids=11,12
		event page-faults ids=21,22 fields=-period,-cpu,+addr period=7
		$(game)
		fork tid=101
		comm worker tid=101
		round
		sample main draw malloc page_fault tid=101 cpu=3 id=12 period=5 time=5000
		round
		sample main update event=page-faults id=22 time=6000
		sample main free cpu=1 period=9 time=7000
		round
	EOF
}

expect_two_events() {
	expect_samples '.time, .pid, .tid, .thread, .event, .weight, stack' \
		'5000 100 101 worker cpu-clock 5 main;draw;malloc;page_fault' \
		'6000 100 100 game page-faults 7 main;update' \
		'7000 100 100 game cpu-clock 9 main;free'
	expect_no_warning
}

check_file() {
	two_events | mkrec perf.data "$@"
	read_samples
	expect_two_events
	read_info
	expect_json '.samples, (.events[] | [.name, .samples, .weight])' \
		3 '["cpu-clock",2,14]' '["page-faults",1,7]'
}

for_each_setting 'by name' check_file '' pipe \
	attr-size={64,72,80,96,112,120,136,144,400} 'pipe attr-size='{64,136,400} \
	'attr-size=64 stated-size=0' 'attr-size=128 stated-size=112' \
	big-endian 'big-endian word=32' 'big-endian pipe' 'big-endian compress=83 block=33' \
	'names=none' 'pipe names='{update,type,none} \
	compress={81,83} 'pipe compress='{81,83} \
	'compress='{81,83}' '{block=1,block=13,slice=1,'block=100 slice=7'}

check_standard_input() {
	two_events | mkrec perf.data "$@"
	read_samples - --symfs binary_cache <perf.data
	expect_two_events
	dd if=perf.data bs=37 status=none | read_samples -i - --symfs binary_cache
	expect_two_events
}

for_each_setting 'on standard input' check_standard_input '' pipe 'pipe compress=83 slice=20' \
	compress=81

check_wrapped() {
	local wrapper
	need zstd
	mkdir binary_cache
	two_events | mkrec plain "$@"
	for wrapper in gzip xz zstd; do
		$wrapper <plain >perf.data
		read_samples
		expect_two_events
		$wrapper <plain | read_samples - --symfs binary_cache
		expect_two_events
		{ head -c 301 plain | $wrapper && tail -c +302 plain | $wrapper; } >perf.data
		read_samples
		expect_two_events
	done
}

for_each_setting 'wrapped in gzip, xz and zstd' check_wrapped '' pipe compress=81 simpleperf

test_a_named_pipe() {
	two_events | mkrec saved pipe
	read_samples <(cat saved) --symfs binary_cache
	expect_two_events
}

test_a_folder_that_holds_a_recording() {
	mkdir run
	two_events | mkrec run/perf.data
	read_samples run
	expect_two_events
}

check_threads_directory() {
	mkrec run threads "$@" <<-EOF
		binary /lib/libplugin.so plugin
		$(game)
		stream 0
		sample main draw time=1000
		sample main plugin time=4000
		sample main update time=7000
		stream 1
		stream 2
		sample main plugin time=2000
		mmap /lib/libplugin.so time=3000
		sample main free time=5000
		stream 3
		comm renamed time=6000
	EOF
	read_samples run --symfs binary_cache
	expect_samples '.time, .thread, stack' '1000 game main;draw' '2000 game main;?' \
		'4000 game main;plugin' '5000 game main;free' '7000 renamed main;update'
}

for_each_setting 'a --threads directory' check_threads_directory '' big-endian \
	'compress=81 block=30' compress=83

test_several_recordings_are_summed() {
	two_events | mkrec a.data
	two_events | mkrec b.data pipe big-endian
	run perfsift fold a.data b.data
	expect_stdout <<-EOF
		game;main;free 18
		worker;main;draw;malloc;page_fault 10
	EOF
}

check_payloads_outside_their_records() {
	mkrec perf.data "$@" <<-EOF
		$(game)
		record 66 u32:11
		bytes u32:9 u16:2 u16:8 zero:3     # tracing data, which looks like a sample
		sample main draw
		record 71 u64:13 zero:32
		bytes u32:9 u16:2 u16:8 zero:5     # as does this hardware trace
		sample main update
		record 66 u32:9 text:old-style     # old simpleperf keeps the data inside
		sample main free
	EOF
	read_samples --strict
	expect_samples stack 'main;draw' 'main;update' 'main;free'
	expect_warning 'trace .* not decoded'
}

for_each_setting 'payloads outside their records' check_payloads_outside_their_records '' pipe \
	big-endian

test_a_file_above_4_GiB_in_little_memory() {
	local hole=$((1 << 32))
	truncate -s 16M probe
	(($(stat -c %b probe) == 0)) || skip "needs a file system with sparse files"
	mkrec perf.data <<-EOF
		event cycles:u type=0 config=0
		$(game)
		sample main draw
		record 71 u64:$hole zero:32
		hole $hole
		sample main update
	EOF
	# A sanitizer's shadow memory fits under no such limit.
	if (ulimit -v 2000000 && perfsift --version) 2>/dev/null; then
		ulimit -v 2000000
	fi
	read_samples --strict
	expect_samples '.event, stack' 'cycles:u main;draw' 'cycles:u main;update'
}

check_a_newer_recorder() {
	mkrec perf.data attr-size=200 "$@" <<-EOF
		$(game)
		feature 1 text:x
		feature 60 text:future
		feature 200 u64:-1
		sample main draw
		record 50 u64:1 u64:2
		record 120 text:odd
		record 40000 u64:3
		sample main update
	EOF
	read_samples --strict
	expect_samples '.event, stack' 'cpu-clock main;draw' 'cpu-clock main;update'
	expect_warning '\<3 records'
}

check_perf_7() {
	mkrec perf.data attr-size=144 "$@" <<-EOF
		$(game)
		feature 32 u32:17 u32:0
		feature 33 u32:62 u32:0
		feature 34 u32:64
		feature 60 text:future
		record 84 u64:0 u64:0
		record 85 u64:1
		record 86 u64:1
		sample main draw
	EOF
	read_samples --strict
	expect_samples stack 'main;draw'
	expect_no_warning
}

for_each_setting 'what perf 7 adds needs no warning' check_perf_7 '' pipe
for_each_setting 'unknown records, features and attr fields' check_a_newer_recorder '' pipe

run_tests
