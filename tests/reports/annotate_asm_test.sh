#!/usr/bin/env bash
# annotate --asm, and the functions of stripped binaries.
source "$(dirname "$0")/../support/made_up.sh"

# assemble TARGET [LINKER-FLAG...] <<-EOF: into app. Labels are kept only in app.symbols.
assemble() {
	need clang ld.lld llvm-strip readelf
	clang --target="$1" -fuse-ld=lld -nostdlib -Wl,--build-id,-e,main "${@:2}" -x assembler - -o app.symbols
	cp app.symbols app
}

# function_of NAME INSTRUCTION...
function_of() {
	printf '%s\n' ".globl $1" ".type $1, %function" "$1:" .cfi_startproc "${@:2}" .cfi_endproc ".size $1, . - $1"
}

x86_program() {
	{
		function_of main nop 'outer: nop' 'inner: call step' 'back: dec %ecx' 'jnz inner' 'js rare' \
			'dec %edx' 'jnz outer' 'done: ret' 'rare: nop' 'jmp done'
		function_of step 'in_step: nop' ret
	} | assemble "$1" -static
}

WARNINGS='.warnings[].kind | select(. != "unverified-binary" and . != "broken-stacks")'
ROWS='.functions[0].instructions[] | "\(.text | sub(" 0x[0-9a-f]+"; "") | sub(" #0x[0-9a-f]+"; "")) \(.loop_depth // 0) \(.self.samples) \(.total.samples)"'

check_x86() {
	x86_program "$1"
	make_up perf.data app "arch=$2" <<-EOF
		7 back
		3 inner in_step
	EOF
	run perfsift annotate =main --asm --format json
	expect_json "$ROWS" 'nop 0 0 0' 'nop 1 0 0' "call$3 <step> 2 0 3" 'decl %ecx 2 7 7' 'jne 2 0 0' 'js 1 0 0' \
		'decl %edx 1 0 0' 'jne 1 0 0' "ret$3 0 0 0" 'nop 0 0 0' 'jmp 0 0 0'
	expect_json '.functions[0].instructions[3].address' $(($(address_of app back)))
	expect_json "$WARNINGS"
}

run_test "x86-64 has call targets and loops" check_x86 x86_64-linux-gnu x86_64 q
run_test "i386 has call targets and loops" check_x86 i386-linux-gnu i686 l

test_text_draws_loops_and_says_that_a_timer_is_not_precise() {
	x86_program x86_64-linux-gnu
	make_up perf.data app <<<"7 back"
	run perfsift annotate =main
	expect_contains "$stdout" "not precise"
	expect_contains "$stdout" "│┌ callq"
	expect_contains "$stdout" "└  jne"
	expect_contains "$stderr" "has no DWARF"
}

test_arm64() {
	{
		function_of main 'again: bl step' 'back: subs x0, x0, #1' 'b.ne again' ret
		function_of step ret
	} | assemble aarch64-linux-gnu -static
	make_up perf.data app arch=aarch64 <<<"5 back"
	run perfsift annotate =main --asm --format json
	expect_json "$ROWS" 'bl <step> 1 0 0' 'subs x0, x0, #1 1 5 5' 'b.ne 1 0 0' 'ret 0 0 0'
}

# check_arm MODE STRIPPING: ARM and Thumb are told apart, and constants from code, also without symbols.
check_arm() {
	{
		printf '%s\n' .syntax\ unified "$1" .p2align\ 2
		function_of main 'again: ldr r1, constant' 'back: subs r0, r0, #1' 'bne again' 'bx lr' \
			'constant: .word 0x12345678'
	} | assemble armv7-linux-gnueabihf -shared
	llvm-strip "$2" app
	make_up perf.data app arch=armv7l <<<"5 back"
	run perfsift annotate =main --asm --format json
	expect_json '.functions[0].instructions[] | "\(.text | sub(" .*"; "")) \(.loop_depth // 0) \(.self.samples)"' \
		'ldr 1 0' 'subs 1 5' 'bne 1 0' 'bx 0 0' '(data) 0 0'
}

for mode in arm thumb; do
	run_test "$mode with mapping symbols" check_arm ".$mode" --strip-debug
	run_test "$mode without them" check_arm ".$mode" --strip-all
done

test_calls_through_the_plt_and_the_got_have_names() {
	function_of main 'call malloc@PLT' 'call *free@GOTPCREL(%rip)' 'back: ret' | assemble x86_64-linux-gnu -shared
	make_up perf.data app <<<"1 back"
	run perfsift annotate =main --asm --format json
	expect_json '.functions[0].instructions[].target_name' malloc@plt free null
}

test_bytes_that_do_not_decode_cost_only_themselves() {
	function_of main '.byte 0x06, 0xb8' 'hot: incl %eax' nop nop ret | assemble x86_64-linux-gnu -static
	make_up perf.data app <<<"4 hot"
	run perfsift annotate =main --asm --format json
	expect_json "$ROWS" '(unknown) 06 0 0 0' '(unknown) b8 0 0 0' 'incl %eax 0 4 4' 'nop 0 0 0' 'nop 0 0 0' 'retq 0 0 0'
	expect_json "$WARNINGS" undecoded
}

test_an_address_that_simpleperf_has_stepped_back_splits_no_instruction() {
	run perfsift annotate rasterize "$FIXTURES/simpleperf.data" --asm --format json
	expect_json '.functions[0].instructions[] | select(.loop_depth) | "\(.text[:4]) \(.total.samples)"' \
		'imul 2' 'addq 341' 'jne  0'
}

# record_in PATH [MMAP-OPTION...] <<-EOF: samples of app, as if it had run from PATH.
record_in() {
	local offset start size
	read -r offset start size < <(readelf -Wl app | awk '$1 == "LOAD" && $8 == "E" { print $2, $3, $6 }')
	printf '%s\n' "comm app" "mmap $1 start=$start size=$size pgoff=$offset ${*:2}"
	cat
}

test_only_a_precise_event_goes_without_the_note() {
	x86_program x86_64-linux-gnu
	local flags skid
	for flags in +sample_id_all:true +precise:false; do
		{
			echo "event cycles type=0 config=0 flags=${flags%:*}"
			echo "binary $PWD/app missing"
			record_in "$PWD/app" <<<"sample $(address_of app back)"
		} | mkrec perf.data
		skid=$(perfsift annotate =main --format json | jq .skid)
		expect_equal "$skid" "${flags#*:}"
	done
}

test_a_library_inside_an_apk() {
	need zip
	x86_program x86_64-linux-gnu
	mkdir -p root/data lib
	cp app lib/libgame.so
	zip -q0 root/data/base.apk lib/libgame.so
	{
		echo 'binary /data/base.apk!/lib/libgame.so missing'
		record_in '/data/base.apk!/lib/libgame.so' <<<"sample $(address_of app back)"
	} | mkrec perf.data
	run perfsift annotate =main --asm --symfs root --format json
	expect_json '.functions[0].instructions[] | select(.self.samples > 0).text' 'decl %ecx'
}

test_a_binary_of_another_build_is_not_disassembled() {
	x86_program x86_64-linux-gnu
	{
		echo "binary $PWD/app missing"
		record_in "$PWD/app" build-id=0123456789abcdef <<<"sample $(address_of app back)"
	} | mkrec perf.data
	run perfsift annotate bin:app --asm --format json
	expect_json '.functions[0].instructions[] | "\(.text) \(.self.samples)"' 'null 1'
	expect_json "$WARNINGS" build-id-mismatch
}

# little BYTES NUMBER...
little() {
	local number i
	for number in "${@:2}"; do
		for ((i = 0; i < $1; i++)); do printf '%b' "\\x$(printf %02x $((number >> 8 * i & 255)))"; done
	done
}

test_code_and_lines_of_a_jitdump() {
	local code=$((0x7f0000000000))
	printf '%s\n' one two >script.js
	mkdir -p binary_cache/tmp
	{
		little 4 0x4A695444 1 40 62 0 100 && little 8 1 0
		little 4 0 62 && little 8 1 0 $((code + 16)) $((code + 16)) 1 1 && printf 'stub\0\xc3'
		little 4 2 84 && little 8 2 "$code" 2
		little 8 "$code" && little 4 1 0 && printf 'script.js\0'
		little 8 $((code + 5)) && little 4 2 0 && printf 'script.js\0'
		little 4 0 68 && little 8 2 0 "$code" "$code" 7 2 && printf 'spin\0\xe8\x0b\0\0\0\xeb\xf9'
	} >binary_cache/tmp/jit-100.dump
	mkrec perf.data <<-EOF
		event cpu-clock type=1 config=0 flags=+use_clockid clockid=1
		comm vm
		mmap /tmp/jit-100.dump start=0x1000 size=0x1000
		mmap //anon start=$code size=0x1000
		sample $((code + 5)) times=3
		sample $((code + 5)) $((code + 16))
	EOF
	run perfsift annotate spin --asm --format json
	expect_json "$ROWS" 'callq <stub> 1 0 1' 'jmp 1 3 3'
	expect_json '.functions[0].lines[] | "\(.text) \(.total.samples)"' 'one 1' 'two 3'
}

stripped_program() {
	x86_program x86_64-linux-gnu
	llvm-strip app
	make_up perf.data app <<-EOF
		7 back
		2 done
		3 inner in_step
	EOF
	main=$(printf '[app+0x%x]' "$(address_of app.symbols main)")
	step=$(printf '[app+0x%x]' "$(address_of app.symbols step)")
}

SELF='.rows[] | select(.self.samples > 0) | "\(.name) \(.self.samples)"'

test_unwind_tables_tell_nameless_functions_apart() {
	stripped_program
	run perfsift top --format json
	expect_json "$SELF" '[app] 12'
	expect_contains "$(json '.warnings[] | select(.kind == "nameless-code").message')" \
		"[app] has 100% of the cost, and is many functions without names; --unresolved function"
	run perfsift top --unresolved function --format json
	expect_json "$SELF" "$main 9" "$step 3"
	expect_lacks "$stdout" nameless-code
	run perfsift top --unresolved address --format json
	expect_json "[$SELF][0]" "$(printf '[app+0x%x] 7' "$(address_of app.symbols back)")"
	expect_contains "$(perfsift fold --unresolved function)" "$main;$step "
	expect_contains "$(perfsift samples --unresolved function)" "$step"
	expect_contains "$(perfsift diff perf.data perf.data --unresolved function --format csv)" "$step"
}

test_a_nameless_function_works_as_a_pattern() {
	stripped_program
	expect_matched 3 callers "$step"
	expect_json '.rows[0].path[0]' "$main"
	expect_matched 3 callers "${step:1:-1}" --unresolved address
	expect_matched 12 split '=[app]' --unresolved function
	expect_no_match callers "${step:1:-2}"
	expect_no_match callers app --unresolved function
	run perfsift annotate "$main" --format json
	expect_json '.functions[0].instructions[2].target_name' "$step"
}

test_snapshots_and_batches_keep_nameless_functions_apart_on_request() {
	stripped_program
	perfsift pack --unresolved function -o run.sift
	run perfsift top run.sift --unresolved function --format json
	expect_json "$SELF" "$main 9" "$step 3"
	run perfsift top run.sift --format json
	expect_json "$SELF" '[app] 12'
	printf '%s\n' 'a: top' 'b: top --unresolved function' 'c: top --unresolved address' >reports.batch
	perfsift batch reports.batch --output-dir out --format json
	expect_lines "$(jq -r "$SELF" out/a.json out/b.json)" '[app] 12' "$main 9" "$step 3"
}

test_a_snapshot_keeps_nameless_functions_apart() {
	stripped_program
	perfsift pack -q perf.data -o app.sift
	run perfsift top app.sift --format json
	expect_json "$SELF" '[app] 12'
	expect_contains "$stdout" nameless-code
	run perfsift top app.sift --unresolved function --format json
	expect_json "$SELF" "$main 9" "$step 3"
	expect_lacks "$stdout" no-detail
	run perfsift top app.sift --unresolved address --format json
	expect_contains "$stdout" no-detail
}

run_tests
