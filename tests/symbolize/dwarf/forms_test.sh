#!/usr/bin/env bash
# One program in every form of DWARF.
REAL_HOME=$HOME # where rustup keeps its compilers
source "$(dirname "$0")/dwarf.sh"

check_form() {
	build program "$@"
	expect_chains program
}

# The other targets link without a C library.
bare='-nostdlib -shared -fPIC -fuse-ld=lld'
while read -r form; do
	# shellcheck disable=SC2086 # a list of words
	run_test "chains: $form" check_form $form
done <<EOF
g++ -gdwarf-2
g++ -gdwarf-4
g++ -gdwarf-5 -no-pie
g++ -gdwarf-5 -gdwarf64
g++ -gdwarf-4 -fdebug-types-section
g++ -gz=zlib
g++ -gz=zlib-gnu
g++ -Wl,--compress-debug-sections=zstd
g++ -flto
g++ -gdwarf-4 -gsplit-dwarf
g++ -gdwarf-5 -gsplit-dwarf
g++ -gdwarf-5 -gsplit-dwarf -fdebug-types-section -gz
clang++ -gdwarf-4
clang++ -gdwarf-5
clang++ -flto -fuse-ld=lld
clang++ -gdwarf-4 -gsplit-dwarf -fsplit-dwarf-inlining
clang++ -gdwarf-5 -gsplit-dwarf=single
clang++ --target=armv7-linux-gnueabihf -mthumb -gz $bare
clang++ --target=aarch64_be-linux-gnu -gz $bare
clang++ --target=i686-linux-gnu -gsplit-dwarf $bare
EOF

# Nothing but the split makes the two builds differ, so every address has the same answer.
check_split_equals_whole() {
	build whole "$@"
	every_address whole | run lookup whole
	local whole=$stdout
	build split "$@" -gsplit-dwarf
	every_address split | run lookup split
	expect_equal "${stdout//$PWD//src}" "$whole"
	expect_lines "$stderr" 'companion: main.dwo' 'companion: render.dwo'
}

for compiler in g++ clang++; do
	for version in 4 5; do
		run_test "split equals whole: $compiler $version" check_split_equals_whole $compiler -gdwarf-$version
	done
done

check_discarded_function() {
	build program "$@" -DWITH_UNUSED -ffunction-sections -Wl,--gc-sections
	expect_lacks "$(nm program)" unused
	expect_chains program
	every_address program | run lookup program
	expect_lacks "$stdout" unused
	expect_lacks "$stdout" "$(at render.cc '.skip')"
	expect_lacks "$stdout" "$(at render.cc 'sink = 1')"
}

for form in 'g++ -gdwarf-4' 'g++ -gdwarf-5' 'clang++ -gdwarf-4 -fuse-ld=gold' 'clang++ -gdwarf-4 -fuse-ld=lld' \
	'clang++ -gdwarf-5 -fuse-ld=lld -Wl,-z,dead-reloc-in-nonalloc=.debug_*=0xffffffffffffffff'; do
	read -ra words <<<"$form"
	run_test "a discarded function is nowhere: $form" check_discarded_function "${words[@]}"
done

check_against_llvm() {
	need llvm-symbolizer
	build program "$@"
	every_address program >addresses
	run lookup program <addresses
	sed 's/^/0x/' addresses | llvm-symbolizer --functions=none --basenames -e program |
		awk -F: 'NF { if ($2) chain = chain $1 ":" $2 " "; next } { print chain; chain = "" }' >theirs
	awk -F' < ' '{ for (i = 1; i <= NF; i++) { sub(".*[@/]", "", $i); if ($i !~ /:0$/) printf "%s ", $i } print "" }' \
		"$stdout_file" >ours
	expect_equal "$(paste addresses ours)" "$(paste addresses theirs)"
}

run_test "every address agrees with llvm-symbolizer: g++" check_against_llvm g++
run_test "every address agrees with llvm-symbolizer: clang++" check_against_llvm clang++

test_local_functions_are_named_as_their_symbols_are() {
	need g++ nm c++filt
	g++ -std=c++17 -g "$PROGRAM/local_names.cc" -o program
	nm program | awk '$2 == "t" && $3 ~ /^_Z/' >symbols
	cut -d' ' -f1 symbols | run lookup program
	expect_equal "$(cut -d@ -f1 "$stdout_file" | c++filt -p | sed 's/<char,.*//')" \
		"$(cut -d' ' -f3 symbols | c++filt -p | sed 's/<char,.*//')"
	expect_contains "$stdout" '{lambda()#3}::operator()() const::{lambda(bool)#1}::operator()@'
}

test_paths_start_from_a_relative_compilation_folder_once() {
	local version
	for version in 4 5; do
		build program g++ -gdwarf-$version
		g++ -O2 -g -gdwarf-$version -fdebug-prefix-map="$PWD=./game/lib" main.cc render.cc -o program
		marks program area | run lookup program
		expect_contains "$stdout" "@game/lib/$(at include/shapes.h 'MARK(area)') "
		expect_contains "$stdout" "@game/lib/$(at render.cc 'calls paint')"
	done
}

test_code_without_a_function_still_has_lines() {
	need gcc nm
	printf '.text\nnop\nmark_assembly_0: nop\n' >code.s
	gcc -g -shared -nostdlib code.s -o program
	marks program | run lookup program
	expect_stdout <<<"??@$PWD/code.s:3"
}

# Its unit has no range, and its line table defines the file in passing.
test_a_file_as_perf_inject_writes_it() {
	need gcc nm
	cat >code.s <<-EOF
		.text; mark_jit: nop
		.section .debug_abbrev; .byte 1, 0x11, 0, 0x10, 6, 0, 0, 0
		.section .debug_info; .long 12; .short 2; .long 0; .byte 8, 1; .long 0
		.section .debug_line; .long 2f - . - 4; .short 2; .long 1f - . - 4
		.byte 1, 1, -5, 14, 10, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0
		1: .byte 0, 17, 3; .asciz "/app/game.js"; .byte 0, 0, 0
		.byte 0, 9, 2; .quad mark_jit
		.byte 3, 6, 1, 2, 1, 0, 1, 1
		2:
	EOF
	gcc -shared -nostdlib code.s -o jitted.so
	marks jitted.so | run lookup jitted.so
	expect_stdout <<<'??@/app/game.js:7'
}

test_addresses_outside_all_units_have_no_frames() {
	build program g++
	printf '%s\n' 0 1 ffffffffffffffff "$(nm program | awk '$3 == "_start" { print $1 }')" | run lookup program
	expect_stdout </dev/null
}

check_rust() {
	need nm c++filt
	HOME=$REAL_HOME rustc --version || skip "needs rustc"
	# Split debug information is unstable before Rust 1.65.
	HOME=$REAL_HOME RUSTC_BOOTSTRAP=1 rustc -O -g -Zunstable-options "$@" "$PROGRAM/shapes.rs" -o program
	marks program | run lookup program
	expect_lacks "$stderr" problem
	expect_match "$(chains)" \
		"^shapes.*::geo::area.*/$(at shapes.rs 'the mark') < shapes.*::render.*/$(at shapes.rs 'calls area')$"
}

run_test "chains: rustc" check_rust
run_test "chains: rustc with a package" check_rust -Csplit-debuginfo=packed

test_chains_from_go() {
	need go nm
	CGO_ENABLED=0 GOCACHE=$PWD/cache GOTOOLCHAIN=local go build -o program "$PROGRAM/shapes.go"
	local start size
	nm -S program | awk '$4 == "main.render"' | read -r start size _
	seq $((16#$start)) $((16#$start + 16#$size - 1)) | xargs printf '%x\n' | run lookup program
	expect_contains "$stdout" \
		"main.(*square).area@$PROGRAM/$(at shapes.go multiplies) < main.render@$PROGRAM/$(at shapes.go 'calls area')"
}

run_tests
