#!/usr/bin/env bash
# Code that a runtime names in a perf map or a jitdump: in containers, on other clocks, precompiled.
source "$(dirname "$0")/../ingest/common.sh"

CODE=$((0x7f0000000000))
SECOND=1000000000

# little BYTES NUMBER...: each number in that many bytes.
little() {
	local size=$1 number i
	shift
	for number; do
		for ((i = 0; i < size; i++)); do printf '%b' "\\x$(printf %02x $((number >> 8 * i & 255)))"; done
	done
}

# dump_header TIME
dump_header() {
	little 4 0x4A695444 1 40 62 0 1
	little 8 "$1" 0
}

# dump_load TIME ADDRESS NAME: 16 bytes of code.
dump_load() {
	little 4 0 $((57 + ${#3}))
	little 8 "$1" 0 "$2" "$2" 16 "$1"
	printf '%s\0' "$3"
}

# perf_map PID ADDRESS NAME
perf_map() {
	mkdir -p binary_cache/tmp
	printf '%x 10 %s\n' "$2" "$3" >>"binary_cache/tmp/perf-$1.map"
}

runtime() {
	cat <<-EOF
		binary /bin/vm main
		comm vm
		mmap /bin/vm
		mmap //anon start=$CODE size=0x1000
	EOF
}

test_a_containers_map_is_found_by_the_memory_that_it_describes() {
	mkrec perf.data <<-EOF
		$(runtime)
		sample main $CODE
		sample main $((CODE + 0x800))
	EOF
	perf_map 1 $CODE inner
	perf_map 7 $((CODE + 0x100000)) elsewhere
	read_samples
	expect_samples stack 'main;inner' 'main;?'
	expect_lacks "$stderr" perf-100.map
}

test_a_map_is_not_guessed_when_two_fit_or_it_has_an_owner() {
	mkrec perf.data <<-EOF
		$(runtime)
		comm owner pid=300
		mmap //anon start=$CODE size=0x1000 pid=300
		sample $CODE
		sample $((CODE + 0x100))
	EOF
	perf_map 300 $CODE of_another_process
	perf_map 1 $((CODE + 0x100)) one
	perf_map 2 $((CODE + 0x100)) other
	read_samples
	expect_samples stack '?' '?'
}

test_precompiled_code_is_named_for_its_own_process_only() {
	mkrec perf.data <<-EOF
		binary /bin/vm main base=0x400000
		mmap /bin/vm
		mmap /app.dll start=$CODE size=0x1000
		mmap /app.dll start=$CODE size=0x1000 pid=200
		sample $CODE pid=200
		sample main $CODE
		sample $CODE pid=200
		sample main 0x5000
	EOF
	perf_map 100 $CODE Program::Main
	perf_map 100 0x5000 unmapped
	perf_map 100 0x400110 not_main
	read_samples
	expect_samples stack '?' 'main;Program::Main' '?' 'main;unmapped'
}

# reused_address ATTR-OPTIONS MAPPED-AT: a dump opened at 5 s has "first", and from 6 s "second".
reused_address() {
	mkrec perf.data <<-EOF
		event cpu-clock $1
		mmap /jit-1.dump start=0x1000 size=0x1000 time=$2
		mmap //anon start=$CODE size=0x1000
		sample $CODE time=$((900 * SECOND + SECOND / 2))
		sample $CODE time=$((901 * SECOND + 1000))
		sample $CODE time=$((902 * SECOND))
	EOF
	mkdir -p binary_cache
	{
		dump_header $((5 * SECOND))
		dump_load $((5 * SECOND + 1)) $CODE first
		dump_load $((6 * SECOND)) $CODE second
	} >binary_cache/jit-1.dump
	read_samples
}

test_another_clock_is_linked_by_when_the_dump_was_mapped() {
	reused_address 'flags=+use_clockid clockid=0' $((900 * SECOND))
	expect_samples stack first '?' second
	reused_address '' $((900 * SECOND))
	expect_samples stack first '?' second
}

test_without_a_link_a_reused_address_has_no_name() {
	reused_address 'flags=+use_clockid clockid=0' 0
	expect_samples stack '?' '?' '?'
	expect_contains "$stderr" 'another clock'
}

test_the_monotonic_clock_is_the_dumps_own() {
	reused_address 'flags=+use_clockid clockid=1' $((900 * SECOND))
	expect_samples stack second second second
}

test_unwind_data_in_a_jitdump_crosses_frames_without_a_frame_pointer() {
	mkrec perf.data <<-EOF
		event cpu-clock fields=+regs,+stack regs=0x1c0
		mmap /jit-1.dump start=0x1000 size=0x1000
		mmap //anon start=$CODE size=0x1000
		sample regs=0,0x7ff000,$((CODE + 4)) ip=$((CODE + 4)) stack=u64:7,u64:$((CODE + 0x108)),u64:7,u64:0
	EOF
	# A CIE with the return address under the CFA, and an FDE with a frame of 16 bytes.
	unwind_data() {
		little 4 4 84
		little 8 1 44 0 44
		little 4 20 0
		printf '\1zR\0\1\x78\x10\1\x1b\x0c\7\x08\x90\1\0\0'
		little 4 16 28 -48 16
		printf '\0\x0e\x10\0'
	}
	mkdir -p binary_cache
	{
		dump_header 1
		unwind_data && dump_load 1 $CODE callee
		unwind_data && dump_load 2 $((CODE + 0x100)) caller
	} >binary_cache/jit-1.dump
	read_samples
	expect_samples 'stack, .truncated' 'caller;callee null'
}

run_tests
