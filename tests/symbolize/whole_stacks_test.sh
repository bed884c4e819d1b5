#!/usr/bin/env bash
# Whether each stack is whole or broken, and why, for every way of recording it.
source "$(dirname "$0")/../ingest/common.sh"

process() {
	cat <<-EOF
		binary /bin/app main work down runtime.goexit.abi0 runtime.systemstack make_fcontext start
		binary /lib/libc.so.6 __libc_start_call_main start_thread clone3 qsort execve __libc_init
		binary [kernel.kallsyms] ret_from_fork kthread flush entry_SYSCALL_64 load_elf_binary do_exit
		comm app
		mmap /bin/app
		mmap /lib/libc.so.6
		mmap [kernel.kallsyms]
	EOF
}

# repeat COUNT WORD
repeat() {
	local i
	for ((i = 0; i < $1; i++)); do printf '%s ' "$2"; done
}

# expect_ends [FILE] -- CAUSE...: why each sample is broken, or "-" if it is not.
expect_ends() {
	local file=perf.data
	[[ $1 == -- ]] || { file=$1 && shift; }
	shift
	run perfsift samples --format json "$file"
	expect_equal "$(json '.truncated // "-"' | xargs)" "$*"
}

# expect_counts FILE WHOLE BROKEN
expect_counts() {
	run perfsift info --format json "$1"
	expect_json '.stacks' "{\"whole\":$2,\"broken\":$3}"
}

test_frame_pointers_that_reach_a_start_routine_are_whole() {
	mkrec perf.data <<-EOF
		$(process)
		sample __libc_start_call_main main work
		sample start_thread work
		sample clone3 start_thread work
		sample runtime.goexit.abi0 work
		sample make_fcontext work
		sample 0x2 work __libc_start_call_main main entry_SYSCALL_64 flush
	EOF
	expect_counts perf.data 6 0
}

test_a_stack_without_a_root_is_broken_and_keeps_its_frames() {
	mkrec perf.data <<-EOF
		$(process)
		sample work
		sample qsort work
		sample 0x2 start work
		sample clone3 entry_SYSCALL_64
	EOF
	expect_ends -- no-frame-pointer no-frame-pointer no-frame-pointer no-frame-pointer
	run perfsift fold
	expect_lacks "$stdout" '[truncated]'
}

depth_limit_is_marked() {
	mkrec perf.data <<-EOF
		event cpu-clock max-stack=$1
		$(process)
		sample $(repeat "$2" down)
		sample $(repeat $(($2 - 1)) down) entry_SYSCALL_64
		sample $(repeat $(($2 - 1)) down)
		sample start_thread $(repeat $(($2 - 1)) down)
		sample $(repeat $(($2 - 1)) 0x2) work
	EOF
	expect_ends -- depth-limit depth-limit no-frame-pointer - no-frame-pointer
	run perfsift fold
	expect_equal "$(grep -c '^app;\[truncated\];down' <<<"$stdout")" 2
}
run_test "the kernel's default depth limit is marked" depth_limit_is_marked 0 127
run_test "a depth limit that the event states is marked" depth_limit_is_marked 64 64

test_kernel_threads_are_whole_and_exec_and_exit_are_not() {
	mkrec perf.data <<-EOF
		$(process)
		sample ret_from_fork kthread flush pid=2
		sample flush pid=2
		sample entry_SYSCALL_64 do_exit
		sample execve entry_SYSCALL_64 load_elf_binary
	EOF
	expect_ends -- - kernel-unwinder exec-or-exit exec-or-exit
}

test_a_sample_inside_execve_does_not_ask_for_unwind_tables() {
	mkrec perf.data <<-EOF
		event cpu-clock fields=+regs,+stack regs=0x1c0
		$(process)
		comm other exec
		sample entry_SYSCALL_64 flush regs=0,0x7ff000,execve stack=zero:64
	EOF
	expect_ends -- exec-or-exit
	run perfsift tree
	expect_contains "$stderr" execve
	expect_lacks "$stderr" unwind-tables
}

test_kernel_callchains_have_their_own_cause() {
	mkrec perf.data <<-EOF
		event cpu-clock flags=+exclude_callchain_user
		$(process)
		sample entry_SYSCALL_64 flush
	EOF
	expect_ends -- kernel-only
}

test_generated_code_without_frame_pointers_has_its_own_cause() {
	mkrec perf.data <<-EOF
		$(process)
		mmap //anon start=0x7f0000000000 size=0x1000
		sample 0x7f0000000010
	EOF
	expect_ends -- jit
}

test_a_branch_stack_is_whole_if_it_reaches_a_root() {
	mkrec perf.data <<-EOF
		event cycles fields=+branches branches=user,call_stack
		$(process)
		sample work branches=main,work,__libc_start_call_main,main
		sample down branches=$(repeat 63 down, | tr -d ' ')down
		sample down branches=down,down
	EOF
	expect_ends -- - lbr-overflow lbr-overflow
	run perfsift fold
	expect_equal "$(grep -c truncated <<<"$stdout")" 1
}

test_a_stack_that_simpleperf_lost_on_the_device_is_broken() {
	mkrec perf.data simpleperf <<-EOF
		$(process)
		sample __libc_init main work
		sample down work
	EOF
	expect_ends -- - on-device
}

test_a_nameless_call_from_a_missing_c_library_is_taken_for_a_root() {
	mkrec perf.data <<-EOF
		binary /bin/app work missing
		binary /lib/libc.so.6 begin memcpy missing
		mmap /bin/app
		mmap /lib/libc.so.6
		sample begin work
		sample work memcpy
	EOF
	expect_ends -- - missing-binary
}

test_a_chain_that_skips_the_whole_program_is_broken() {
	need gcc nm
	[[ $(uname -m) == x86_64 ]] || skip "needs an x86-64 assembler"
	mkdir -p binary_cache/lib
	gcc -shared -nostdlib -x assembler -o libc.so.6 - <<-'EOF'
		outer:	.cfi_startproc
			call inner
		in_outer: hlt
			.cfi_endproc
		inner:	.cfi_startproc
			call *%rax
		in_inner: mov $60, %edx
		1:	mov %edx, %eax
			syscall
			jmp 1b
			.cfi_endproc
	EOF
	local in_outer in_inner
	in_outer=$((0x7f0000000000 + 0x$(nm libc.so.6 | awk '/in_outer/ { print $1 }')))
	in_inner=$((0x7f0000000000 + 0x$(nm libc.so.6 | awk '/in_inner/ { print $1 }')))
	strip -o binary_cache/lib/libc.so.6 libc.so.6
	mkrec perf.data <<-EOF
		binary /bin/app work
		mmap /bin/app
		mmap /lib/libc.so.6 start=0x7f0000000000 size=0x10000 pgoff=0
		sample $in_inner work
		sample $in_outer $in_inner work
		sample $in_outer work
	EOF
	expect_ends -- - - no-frame-pointer
}

test_samples_without_call_graphs_are_neither() {
	mkrec perf.data <<-EOF
		event cpu-clock fields=-callchain
		$(process)
		sample ip=work
	EOF
	expect_counts perf.data 0 0
}

test_folded_text_is_broken_only_on_evidence() {
	printf '%s\n' 'a;b;c 5' 'a;[truncated];c 2' 'a;[unknown];c 1' 'main;c 7' >any.txt
	expect_counts any.txt 7 3
	printf '%s\n' 'app;start_thread;work 5' 'app;[libc.so.6];work 1' 'app;work 2' \
		'app;java/lang/Thread.run;work 9' >native.txt
	expect_counts native.txt 6 2
}

test_a_snapshot_has_the_same_verdicts() {
	mkrec perf.data <<-EOF
		$(process)
		sample __libc_start_call_main main work
		sample work
		sample $(repeat 127 down)
	EOF
	run perfsift pack -o snapshot
	expect_status 0
	expect_ends snapshot -- - no-frame-pointer depth-limit
}

test_a_snapshot_of_format_1_is_judged_by_its_names() {
	run perfsift info --format json "$SOURCE_DIR/fixtures/snapshots/v1.sift"
	expect_json '.stacks.whole / .samples > 0.95, .stacks.whole + .stacks.broken == .samples' true true
}

run_tests
