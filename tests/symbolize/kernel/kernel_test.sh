#!/usr/bin/env bash
# Kernel names from this boot, from another, and from files.
# shellcheck source=tests/support/live.sh
source "$(dirname "$0")/../../support/live.sh"

record_reads() {
	need_kernel_samples
	record -g -- dd if=/dev/zero of=/dev/null bs=1M count=2000 status=none
	expect_stack vfs_read
}

# shifted_kallsyms AMOUNT: the running kernel's own, as after another boot.
shifted_kallsyms() {
	awk -v amount=$(($1)) 'NF == 3 && $1 ~ /^ffff/ {
		for (low = 0; ++place[NR] <= 7;)
			low = low * 16 + index("0123456789abcdef", substr($1, 8 + place[NR], 1)) - 1
		printf "%s%07x%s %s %s\n", substr($1, 1, 8), low + amount / 16, substr($1, 16), $2, $3
	}' /proc/kallsyms
}

test_kallsyms_of_another_boot_is_relocated() {
	record_reads
	shifted_kallsyms 0x200000 >kallsyms
	expect_equal "$(elsewhere "$PERFSIFT" fold --kallsyms kallsyms --focus vfs_read | grep -o 'vfs_read.*')" \
		"$(perfsift fold --focus vfs_read | grep -o 'vfs_read.*')"
}

test_kallsyms_that_is_foreign_zeroed_or_absent_gives_no_names() {
	need_namespaces
	record_reads
	shifted_kallsyms 0x200010 >foreign
	sed 's/^[0-9a-f]*/0000000000000000/' /proc/kallsyms >zeroed
	for option in --kallsyms=foreign --kallsyms=zeroed --jobs=1; do
		run elsewhere "$PERFSIFT" top --format json "$option"
		expect_json '[.rows[] | select(.binary == "[kernel.kallsyms]") | .name]' \
			'["[kernel.kallsyms]"]'
		expect_contains "$(json '.warnings[].kind')" kernel-symbols
	done
}

test_the_running_kernel_is_not_taken_for_one_of_another_size() {
	need_kernel_samples
	local start
	start=0x$(awk '$3 == "_text" || $3 == "_stext" { print $1; exit }' /proc/kallsyms)
	mkrec perf.data killed <<-EOF
		mmap [kernel.kallsyms]_text pid=-1 misc=1 v1 start=$start size=0x123450 pgoff=$start
		sample $start misc=1 chain=kernel,$(printf %#x $((start + 0x100000)))
	EOF
	expect_warning kernel-symbols
}

test_later_files_of_a_rotation_end_the_kernels_map_after_its_last_symbol() {
	cat >kallsyms <<-EOF
		ffffffff81000000 T _text
		ffffffff81000100 T vfs_read
		ffffffff81000b20 T _etext
		ffffffff81100940 D jiffies
		ffffffff81300000 R constants
	EOF
	local size name
	for size in 0xb20:vfs_read 0x102000:vfs_read '0x200000:[kernel.kallsyms]'; do
		IFS=: read -r size name <<<"$size"
		mkrec perf.data <<-EOF
			mmap [kernel.kallsyms]_text pid=-1 misc=1 v1 start=0xffffffff81000000 size=$size pgoff=0xffffffff81000000
			sample 0xffffffff81000110 misc=1 chain=kernel,0xffffffff81000110
		EOF
		expect_stack "$name" --kallsyms kallsyms
	done
}

test_the_cache_carries_the_kernels_names() {
	need_namespaces
	record_reads
	touch nothing
	expect_portable nothing
	expect_equal "$(stat -c %a gathered/kallsyms)" 600
}

test_a_vmlinux_is_relocated_and_cached() {
	need gcc
	mkdir boot
	gcc -O1 -g -nostdlib -static -no-pie -Wl,--build-id,-e,plugin_run,--defsym=clock_gettime=0 \
		-fno-stack-protector -fno-inline-functions-called-once -Wl,--defsym=_text=plugin_work \
		-Dstatic= -o boot/vmlinux "$PROGRAMS/plugin.c"
	mkrec perf.data "arch=$(uname -m)" <<-EOF
		build-id [kernel.kallsyms] $(build_id_of boot/vmlinux)
		mmap [kernel.kallsyms]_text pid=-1 misc=1 v1 start=0xffffffff9a000000 size=0x100000 pgoff=0xffffffff9a000000
		comm app
		sample 0xffffffff9a000020 misc=1 chain=kernel,0xffffffff9a000020
	EOF
	expect_stack 'plugin_work;spin' --vmlinux boot/vmlinux --inline
	expect_portable boot -- --vmlinux boot/vmlinux
}

test_modules_and_bpf_programs_have_names() {
	mkrec perf.data symfs=root <<-EOF
		binary [kernel.kallsyms] syscall netif_receive
		binary /lib/modules/6.1/nf_nat.ko nat_translate kind=module
		mmap [kernel.kallsyms]
		mmap /lib/modules/6.1/nf_nat.ko
		ksymbol bpf_prog_6deef7357e7b4530_filter start=0xffffffffc0900000 size=0x100
		comm app
		sample syscall netif_receive nat_translate 0xffffffffc0900010
	EOF
	expect_stack 'syscall;netif_receive;nat_translate;bpf_prog_6deef7357e7b4530_filter' --symfs root
	expect_portable root -- --symfs root
}

test_one_cache_holds_the_kallsyms_of_two_kernels() {
	local name base=0xffffffff81000000
	for name in one two; do
		mkrec $name.data symfs=$name <<-EOF
			binary [kernel.kallsyms] in_$name base=$base
			mmap [kernel.kallsyms]
			sample in_$name
		EOF
		perfsift cache $name.data --symfs $name -o gathered
		base=0xffffffff9b000000
	done
	expect_stack in_one one.data --symfs gathered
	expect_stack in_two two.data --symfs gathered
}

run_tests
