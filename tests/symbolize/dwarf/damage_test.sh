#!/usr/bin/env bash
# Damaged and hostile DWARF costs its own answers, gives a reason, and never takes long.
source "$(dirname "$0")/dwarf.sh"

# overwrite FILE SECTION OFFSET BYTES: the bytes are a format for printf.
overwrite() {
	local start
	readelf -SW "$1" 2>/dev/null | sed -n "s/.* $2 *PROGBITS *//p" | read -r _ start _
	# shellcheck disable=SC2059
	printf "$4" | dd of="$1" bs=1 seek=$((16#$start + $3)) conv=notrunc status=none
}

test_a_damaged_line_table_leaves_the_names_and_the_other_units() {
	build program g++
	overwrite program .debug_line 4 '\x63'
	marks program | run lookup program
	expect_match "$stderr" '^problem: DWARF unit at 0xc: line table: its header is damaged$'
	expect_contains "$(chains)" 'main@??:0'
	expect_contains "$(chains)" "give_up@$(at render.cc 'MARK(cold)')"
}

test_a_damaged_unit_leaves_its_lines_and_the_other_units() {
	build program g++
	local offset
	offset=$(readelf -wi program | sed -n 's/^ <1><\([0-9a-f]*\)>.*/\1/p' | sed -n 2p)
	overwrite program .debug_info $((16#$offset)) '\x7f'
	marks program | run lookup program
	expect_contains "$stderr" 'problem: DWARF unit at 0xc: '
	expect_contains "$(chains)" "??@$(at main.cc 'MARK(main)')"
	expect_contains "$(chains)" "give_up@$(at render.cc 'MARK(cold)')"
}

test_damaged_address_ranges_are_done_without() {
	build program g++
	overwrite program .debug_aranges 4 '\x63'
	expect_chains program
}

test_a_compressed_section_is_not_believed() {
	build program g++ -gz=zlib
	cp program huge
	overwrite huge .debug_info 8 '\0\0\0\0\1'
	run lookup huge
	expect_status 2
	expect_contains "$stderr" '.debug_info: it claims over 64 times the size of its file'
	overwrite program .debug_info 40 'garbage'
	run lookup program
	expect_status 2
	expect_contains "$stderr" '.debug_info: the compressed data is damaged'
}

test_an_object_file_is_refused_rather_than_misread() {
	build program g++
	run lookup main.o
	expect_status 2
	expect_contains "$stderr" 'kernel modules'
}

# assemble <<-EOF: a program with one instruction and one C++ unit, whose children are given.
assemble() {
	need gcc nm
	cat >made.s <<-EOF
		.text
		mark_start: nop
		end:
		.section .debug_abbrev
		.byte 1, 0x11, 1, 0x11, 1, 0x12, 1, 0x13, 0xb, 0, 0
		.byte 2, 0x2e, 1, 0x11, 1, 0x12, 1, 0x03, 8, 0, 0
		.byte 3, 0x1d, 1, 0x11, 1, 0x12, 1, 0x31, 0x13, 0, 0
		.byte 4, 0x39, 1, 0x03, 8, 0, 0
		.byte 5, 0x1d, 0, 0x55, 0x17, 0, 0
		.byte 6, 0x13, 1, 0x47, 0x13, 0, 0
		.byte 7, 0x39, 1, 0x03, 0xe, 0, 0
		.byte 0
		.macro die code; .byte \\code; .dc.a mark_start, end; .endm
		.macro subprogram name; die 2; .asciz "\\name"; .endm
		.macro inlined origin; die 3; .long \\origin - unit; .endm
		.macro namespace name; .byte 4; .asciz "\\name"; .endm
		.macro namespace_with_lost_name; .byte 7; .long 0; .endm
		.macro inlined_by_list; .byte 5; .long 0; .endm
		.macro class_defining declaration; .byte 6; .long \\declaration - unit; .endm
		.section .debug_ranges
		.rept 20000; .dc.a 0, 1; .endr; .dc.a 0, 0
		.section .debug_info
		unit: .long unit_end - unit - 4; .short 4; .long 0; .byte $(($(getconf LONG_BIT) / 8))
		die 1; .byte 4
		$(cat)
		unit_end:
	EOF
	gcc -shared -nostdlib made.s -o made
	marks made | run lookup made
	expect_status 0
}

test_inlining_may_be_deep_up_to_a_limit() {
	assemble <<<'f: subprogram f; .rept 1024; inlined f; .endr'
	expect_equal "$(grep -o 'f@' "$stdout_file" | wc -l)" 1025
	assemble <<<'f: subprogram f; .rept 100000; inlined f; .endr'
	expect_stdout </dev/null
	expect_contains "$stderr" 'deeper than the limit of 1024'
}

test_references_may_go_round() {
	assemble <<<'subprogram f; self: inlined self'
	expect_stdout <<<'??@??:0 < f@??:0'
	assemble <<<'class_defining inner; inner: namespace n; subprogram f'
	expect_stdout <<<'f@??:0'
}

test_endless_nesting_leaves_a_name_unqualified() {
	assemble <<<'namespace a; namespace b; subprogram f'
	expect_stdout <<<'a::b::f@??:0'
	assemble <<<'.rept 100000; namespace n; .endr; subprogram f'
	expect_stdout <<<'f@??:0'
}

test_a_namespace_whose_name_is_lost_is_not_called_anonymous() {
	assemble <<<'namespace_with_lost_name; subprogram f'
	expect_stdout <<<'f@??:0'
}

test_scopes_that_share_one_long_list_are_refused() {
	assemble <<<'subprogram f; .rept 20000; inlined_by_list; .endr'
	expect_contains "$stderr" 'more ranges than its size can hold'
}

run_tests
