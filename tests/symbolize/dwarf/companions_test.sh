#!/usr/bin/env bash
# DWARF that lies in further files: where they are found, and what happens when they are not.
source "$(dirname "$0")/dwarf.sh"

# Only the lines are left, and a reason.
expect_lines_only() {
	marks "$1" cold | run lookup "$1"
	expect_status 0
	expect_match "$stdout" "^\?\?@.*$(at render.cc 'MARK(cold)')$"
	expect_match "$stderr" "^problem: .*$2"
}

# A writer waits on the FIFO for as long as nobody opens it.
watch_fifo() {
	mkfifo "$1"
	(: >"$1" && touch opened) &
	watcher=$!
	trap 'kill "$watcher" 2>/dev/null || true' EXIT
}

expect_fifo_unopened() {
	kill -0 "$watcher"
	[[ ! -e opened ]]
}

check_package() {
	need "$1"
	build program "${@:2}" -gsplit-dwarf
	every_address program | run lookup program
	local from_dwo=$stdout
	"$1" main.dwo render.dwo -o program.dwp
	rm ./*.dwo
	every_address program | run lookup program
	expect_stdout <<<"$from_dwo"
	expect_equal "$stderr" 'companion: program.dwp'
	mv program program.debug
	expect_chains program.debug
}

run_test "a package from dwp" check_package dwp g++ -gdwarf-4
run_test "a package from llvm-dwp, DWARF 4" check_package llvm-dwp clang++ -gdwarf-4
run_test "a package from llvm-dwp, DWARF 5" check_package llvm-dwp clang++ -gdwarf-5

test_dwo_files_are_found_beside_a_moved_binary_and_in_the_symfs() {
	build program g++ -gsplit-dwarf
	mkdir -p moved "symfs/$PWD"
	mv program main.dwo moved
	mv render.dwo "symfs/$PWD"
	expect_chains moved/program symfs
	expect_lines "$stderr" 'companion: moved/main.dwo' "companion: symfs$PWD/render.dwo"
}

test_only_the_dwo_files_that_are_hit_are_read() {
	build program g++ -gsplit-dwarf
	rm main.dwo
	mkdir bin
	mv program bin
	marks bin/program cold | run lookup bin/program
	expect_equal "$stderr" "companion: $PWD/render.dwo"
}

test_a_missing_dwo_file_leaves_the_lines() {
	build program g++ -gsplit-dwarf
	rm ./*.dwo
	expect_lines_only program 'render.dwo is missing'
	marks program | run lookup program
	expect_contains "$stderr" 'main.dwo is missing'
}

test_a_skeleton_with_inlined_calls_does_without_its_dwo_file() {
	build program clang++ -gdwarf-4 -gsplit-dwarf -fsplit-dwarf-inlining
	rm ./*.dwo
	marks program cold | run lookup program
	expect_equal "$(chains)" "give_up@$(at render.cc 'MARK(cold)') < render@$(at render.cc 'calls give_up')"
}

test_files_of_another_build_are_refused() {
	build program g++ -gdwarf-4 -gsplit-dwarf
	build other g++ -gdwarf-4 -gsplit-dwarf -DWITH_UNUSED
	expect_lines_only program 'render.dwo is damaged or of another build'
	need dwp
	dwp main.dwo render.dwo -o program.dwp
	rm ./*.dwo
	expect_lines_only program 'program.dwp is damaged or of another build'
}

test_a_fifo_for_a_dwo_file_is_not_opened() {
	build program g++ -gsplit-dwarf
	rm render.dwo
	watch_fifo render.dwo
	expect_lines_only program 'render.dwo: not a regular file'
	expect_fifo_unopened
}

# share [DWZ-OPTION...]: builds the program, with most of its DWARF in lib/common.
share() {
	need dwz
	build program g++ -Wl,--build-id
	mkdir lib
	cp program twin
	dwz -m lib/common "$@" program twin || skip "dwz cannot do it"
}

check_dwz() {
	share "$@"
	expect_chains program
	expect_match "$stderr" '^companion: .*lib/common$'
}

run_test "a dwz file by its relative path" check_dwz -r
run_test "a dwz file in the form of DWARF 5" check_dwz -r -5

test_a_dwz_file_is_found_by_its_id() {
	share -M /nowhere/common
	local id
	id=$(readelf -n lib/common | awk '/Build ID/ { print $3 }')
	mkdir -p "symfs/.build-id/${id:0:2}"
	mv lib/common "symfs/.build-id/${id:0:2}/${id:2}.debug"
	expect_chains program symfs
}

test_without_its_dwz_file_a_chain_has_lines_and_no_wrong_names() {
	share -r
	rm lib/common
	marks program cold | run lookup program
	expect_match "$stdout" "^\?\?@.*$(at render.cc 'MARK(cold)') < \?\?@.*$(at render.cc 'calls give_up')$"
	expect_contains "$stderr" 'the dwz file lib/common is missing'
	cp twin lib/common
	marks program cold | run lookup program
	expect_contains "$stderr" 'lib/common is the dwz file of another build'
}

test_a_fifo_for_a_dwz_file_is_not_opened() {
	share -M "$PWD/lib/common"
	rm lib/common
	watch_fifo lib/common
	marks program | run lookup program
	expect_contains "$stderr" 'lib/common: not a regular file'
	expect_fifo_unopened
}

run_tests
