#!/usr/bin/env bash
# shellcheck source=tests/support/live.sh
source "$(dirname "$0")/../support/live.sh"

readonly OLD=1111111111111111111111111111111111111111 NEW=2222222222222222222222222222222222222222

make_recording() {
	mkrec perf.data <<-EOF
		binary /bin/game main draw
		binary /opt/libgl.so.1.2 flush build-id=$OLD
		binary /lib/libgone.so lost missing
		build-id /opt/libgl.so.1.2 $OLD
		build-id /lib/libgone.so $NEW
		comm game
		mmap /bin/game
		mmap /opt/libgl.so.1.2
		mmap /lib/libgone.so
		sample main draw main flush times=6
		sample main draw times=3
		sample main lost tid=101
	EOF
}

test_each_binary_has_its_share_and_its_source() {
	make_recording
	run perfsift binaries --format json
	expect_json '.rows[] | [.path, .self.samples, .total.samples, .unnamed_samples]' \
		'["/opt/libgl.so.1.2",6,6,0]' '["/bin/game",3,10,0]' '["/lib/libgone.so",1,1,1]'
	expect_json '.rows[0].build_id' $OLD
	expect_match "$(json '.rows[0].symbols')" 'binary_cache/.*libgl.so.1.2$'
	expect_json '.rows[2] | [.symbols, .problem, ([.tried[].outcome] | unique)]' \
		'[null,"/lib/libgone.so was not found",["absent"]]'
}

test_text_says_why_each_place_was_refused() {
	make_recording
	install -D "$(find binary_cache -name libgl.so.1.2)" binary_cache/lib/libgone.so
	echo text >binary_cache/libgone.so
	run perfsift binaries
	expect_contains "$stdout" "binary_cache/lib/libgone.so: another build, $OLD"
	expect_contains "$stdout" 'binary_cache/libgone.so: not an ELF file'
	expect_contains "$stdout" ' /lib/libgone.so: no such file'
}

test_csv_and_top() {
	make_recording
	run perfsift binaries --format csv --top 1
	expect_match "$stdout" "^self_percent,[a-z_,]*problem.
60[.0]*,6,60[.0]*,0,/opt/libgl.so.1.2,$OLD,.*,4,,,<2 more>"
}

expectation_gives() {
	make_recording
	run perfsift binaries "${@:3}"
	expect_status "$1"
	expect_contains "$stdout$stderr" "$2"
}
run_test "expect a path" expectation_gives 0 PASS --expect libgl.so=/opt/libgl.so.1.2
run_test "expect an id" expectation_gives 0 PASS --expect libgl.so.1=0x$OLD
run_test "expect a missing file's id" expectation_gives 0 PASS --expect libgone.so=$NEW
run_test "expect another path" expectation_gives 1 /opt/libgl --expect libgl.so=/lib/libgl.so.1.2
run_test "expect another id" expectation_gives 1 "build id $OLD" --expect libgl.so=$NEW
run_test "expect what never ran" expectation_gives 1 'no selected sample' --expect libz.so=$OLD
run_test "expect part of a name" expectation_gives 1 FAIL --expect libg=$OLD
run_test "expect what is not selected" expectation_gives 1 FAIL --expect libgone.so=$NEW --tid 100
run_test "expect two things, one false" expectation_gives 1 PASS --expect game=/x --expect libgl.so=$OLD
run_test "expect without a value" expectation_gives 2 NAME=PATH --expect libgl.so

test_a_file_that_is_only_offered_proves_no_id() {
	build_plugin binary_cache/libplugin.so
	mkrec perf.data "arch=$(uname -m)" <<-EOF
		mmap /lib/libplugin.so start=0x70000000 size=0x10000 pgoff=0
		sample 0x70000010
	EOF
	run perfsift binaries --expect "libplugin.so=$(build_id_of binary_cache/libplugin.so)"
	expect_status 1
	expect_contains "$stdout" 'its build id is unknown'
}

test_a_shadowed_library_is_caught() {
	build work work.c
	build_plugin new/libplugin.so.1.0 -Wl,-soname,libplugin.so.1
	build_plugin old/libplugin.so.1 -Wl,-soname,libplugin.so.1 -O0
	ln -s libplugin.so.1.0 new/libplugin.so.1
	record -g -- env LD_LIBRARY_PATH=old:new ./work plugin libplugin.so.1
	run perfsift binaries --expect libplugin.so.1=new/libplugin.so.1
	expect_status 1
	expect_contains "$stdout" "$PWD/old/libplugin.so.1 ran"
	mv perf.data shadowed.data

	record -g -- env LD_LIBRARY_PATH=new ./work plugin libplugin.so.1
	run perfsift binaries --expect libplugin.so.1=new/libplugin.so.1 --format json
	expect_json '.verdict, any(.rows[]; .duplicate_soname)' pass false

	run perfsift binaries perf.data shadowed.data --format json
	expect_json '.rows[] | select(.duplicate_soname) | .soname' libplugin.so.1 libplugin.so.1
	expect_contains "$stderr" "$(build_id_of old/libplugin.so.1)"
	run perfsift binaries perf.data shadowed.data --expect libplugin.so.1=new/libplugin.so.1
	expect_status 1
}

test_two_builds_of_a_library_are_two_flagged_rows() {
	run perfsift binaries "$FIXTURES"/{fp,dwarf}.data --format json -j 7
	expect_json '[.rows[] | select(.soname == "libtoy.so") | .duplicate_soname]' '[true,true]'
	expect_equal "$(perfsift binaries "$FIXTURES"/{fp,dwarf}.data --format json -j 1)" "$stdout"
	mkrec perf.data <<-EOF
		mmap /lib/libgl.so start=0x1000 size=0x1000 build-id=$OLD
		sample 0x1010
		mmap /lib/libgl.so start=0x1000 size=0x1000 build-id=$NEW
		sample 0x1010
	EOF
	run perfsift binaries --format json
	expect_json '.rows[] | [.build_id, .duplicate_soname]' "[\"$OLD\",true]" "[\"$NEW\",true]"
}

run_tests
