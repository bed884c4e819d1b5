#!/usr/bin/env bash
# The folder that `cache` writes. The other scripts here prove each kind of file portable.
# shellcheck source=tests/support/live.sh
source "$(dirname "$0")/../support/live.sh"

readonly ID=abababababababababababababababababababab

# recording_of PATH FUNCTION [MAP-OPTION...]: perf.data, with its one binary at root/PATH.
recording_of() {
	mkrec named.data symfs=made <<<"binary /file $2 base=0x400000 ${*:3}"
	mkrec perf.data <<-EOF
		mmap "$1" start=0x400000 size=0x1000 pgoff=0x1000 ${*:3}
		sample 0x400110
	EOF
	install -D "$(find made -name file)" "root/${1##*/}"
	rm -r made
}

test_the_layout_is_the_ndks() {
	run perfsift cache "$FIXTURES"/{fp,dwarf}.data -o gathered
	expect_status 0
	expect_equal "$(cd gathered && find . -type f | sort)" \
		"$(cd "$FIXTURES/binary_cache" && find . -type f | sort)"
	expect_equal "$(sort gathered/build_id_list)" "$(sort "$FIXTURES/binary_cache/build_id_list")"
}

fixture_is_portable() {
	cp "$FIXTURES/$1" perf.data
	cp -r --no-preserve=mode "$FIXTURES/binary_cache" .
	expect_portable binary_cache
}
for fixture in fp.data dwarf.data simpleperf.data; do
	run_test "$fixture is portable" fixture_is_portable $fixture
done

test_it_adds_to_a_cache_and_loses_nothing() {
	mkdir gathered
	printf '0x%s=some/other.so' $ID >gathered/build_id_list
	perfsift cache "$FIXTURES/fp.data" -o gathered
	perfsift cache - --symfs "$FIXTURES/binary_cache" -o gathered <"$FIXTURES/dwarf.data"
	expect_equal "$(sort gathered/build_id_list)" \
		"$(echo "0x$ID=some/other.so" | sort - "$FIXTURES/binary_cache/build_id_list")"
	cp -r gathered before
	run perfsift cache "$FIXTURES/fp.data" --symfs gathered -o gathered --format json
	expect_json '[.rows[].added] | unique' '[false]'
	diff -r before gathered
}

test_a_stripped_file_does_not_replace_a_richer_one() {
	need strip
	build work work.c
	record -g -- ./work
	perfsift cache -o gathered
	strip work
	perfsift cache -o gathered
	expect_stack 'main;outer;inner' --symfs gathered
}

test_another_file_at_a_recorded_path_is_kept_and_reported() {
	recording_of /bin/game first
	perfsift cache --symfs root -o gathered
	recording_of /bin/game second
	run perfsift cache --symfs root -o gathered
	expect_status 1
	expect_contains "$stderr" 'gathered/bin/game: the cache holds another file'
	grep -q first gathered/bin/game
}

test_a_jit_map_that_has_grown_is_renewed() {
	mkrec perf.data <<-EOF
		mmap //anon start=0x7000000 size=0x1000
		sample 0x7000010 0x7000110
	EOF
	mkdir -p root/tmp
	for line in '7000000 100 first' '7000100 100 second'; do
		echo "$line" >>root/tmp/perf-100.map
		perfsift cache --symfs root -o gathered
	done
	expect_stack 'first;second' --symfs gathered
}

test_dots_in_a_path_stay_inside() {
	recording_of /../../escaped main
	perfsift cache --symfs root -o deep/down/gathered
	expect_lines "$(find deep -type f | sort)" deep/down/gathered/{build_id_list,escaped}
	expect_stack main --symfs deep/down/gathered
}

test_an_odd_name_adds_no_line_to_the_list() {
	recording_of '/lib/.x\n0x11=y' main build-id=$ID
	perfsift cache --symdir root -o gathered
	expect_equal "$(<gathered/build_id_list)" "0x$ID=$ID/_x_0x11_y"
	expect_stack main --symfs gathered
}

a_link_in_the_cache_is_not_followed() {
	recording_of /bin/game main "${@:4}"
	mkdir -p outside "gathered/$(dirname "$2")"
	echo precious >outside/file
	ln -s "$PWD/$3" "gathered/$2"
	run perfsift cache --symfs root -o gathered
	expect_status "$1"
	expect_equal "$(grep -r '' outside)" outside/file:precious
}
run_test "a link for a folder" a_link_in_the_cache_is_not_followed 1 bin outside
run_test "a link for a file" a_link_in_the_cache_is_not_followed 1 bin/game outside/file
run_test "a dangling link" a_link_in_the_cache_is_not_followed 1 bin/game outside/new
run_test "a link for an id" a_link_in_the_cache_is_not_followed 1 $ID outside build-id=$ID
run_test "a link for the list" a_link_in_the_cache_is_not_followed 0 build_id_list outside/file
run_test "a link for the draft" a_link_in_the_cache_is_not_followed 0 .perfsift-draft outside/file

test_a_file_that_gave_no_names_is_not_copied() {
	recording_of /etc/secret main
	echo password >root/secret
	perfsift cache --symfs root -o gathered
	expect_lines "$(find gathered -type f)" gathered/build_id_list
}

test_a_failed_write_leaves_no_part_of_a_file() {
	# shellcheck disable=SC2016 # for the inner shell
	run bash -c 'ulimit -f 4 && exec "$0" cache "$1" -o gathered' "$PERFSIFT" "$FIXTURES/fp.data"
	expect_status 2
	expect_contains "$stderr" 'File too large'
	expect_equal "$(find gathered -type f)" ''
}

test_mistakes_make_no_folder() {
	run perfsift cache "$FIXTURES/fp.data"
	expect_status 2
	expect_contains "$stderr" '-o DIR'
	run perfsift cache nowhere.data -o gathered
	expect_status 2
	expect_equal "$(ls)" ''
}

run_tests
