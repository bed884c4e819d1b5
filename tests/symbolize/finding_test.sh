#!/usr/bin/env bash
# Symbols wherever users keep them, never from the wrong file, and again from a cache of them.
# shellcheck source=tests/support/live.sh
source "$(dirname "$0")/../support/live.sh"

# record_stripped [FLAG...]: leaves a stripped `work`, its `work.debug` and a recording.
record_stripped() {
	need objcopy
	build work work.c "$@"
	objcopy --only-keep-debug work work.debug
	strip work
	record -g -- ./work
	expect_warning stripped-binary
}

a_rebuilt_binary_gives_no_names() {
	build work work.c
	local old
	old=$(build_id_of work)
	need_perf
	need_recording --no-bpf-event "$@"
	record "$@" -- ./work
	build work work.c -Dinner=impostor -O0
	expect_warning build-id-mismatch
	expect_contains "$message" "$old"
	expect_contains "$message" "$(build_id_of work)"
	expect_json '[.rows[] | select(.binary // "" | endswith("/work")) | .name]' '["[work]"]'
}
run_test "a rebuilt binary gives no names" a_rebuilt_binary_gives_no_names -g
run_test "nor with ids in the maps" a_rebuilt_binary_gives_no_names -g --buildid-mmap

test_a_debug_link_of_the_binarys_own_name_leads_to_the_symbols() {
	record_stripped
	mkdir .debug
	mv work.debug .debug/work
	objcopy --add-gnu-debuglink=.debug/work work
	expect_stack 'main;outer;inner'
	expect_portable work .debug
}

test_a_debug_link_works_without_build_ids() {
	need objcopy
	build work work.c -Wl,--build-id=none
	objcopy --only-keep-debug work work.debug
	objcopy --strip-all --add-gnu-debuglink=work.debug work
	record --call-graph dwarf -- ./work
	expect_stack 'main;outer;inner;spin' --inline
	expect_portable work work.debug
}

test_a_build_id_tree() {
	record_stripped
	local id
	id=$(build_id_of work)
	install -D work.debug "root/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
	rm work.debug
	expect_stack 'main;outer;inner' --symfs root
	expect_portable work root -- --symfs root
}

test_a_debug_file_alone() {
	record_stripped
	install -D work.debug symbols/deep/any-name
	rm work work.debug
	expect_stack 'main;outer;inner;spin' --symdir symbols --inline
	expect_portable symbols -- --symdir symbols
}

test_mini_debug_info() {
	need xz
	record_stripped
	objcopy --strip-debug work.debug mini
	xz mini
	objcopy --add-section .gnu_debugdata=mini.xz work
	expect_stack 'main;outer;inner'
	expect_portable work
}

test_a_recording_without_ids_is_cached_by_path() {
	need objcopy
	need_perf
	build work work.c
	objcopy --only-keep-debug work work.debug
	objcopy --strip-all --add-gnu-debuglink=work.debug work
	local id
	id=$(build_id_of work)
	record -B --call-graph dwarf -- ./work use vdso
	run perfsift binaries --format json
	[[ $(json '[.rows[].build_id | values] | length') == 0 ]] || skip "this perf always records ids"
	expect_stack 'main;use_three_to_one;major_user;use_vdso'
	expect_portable work work.debug
	[[ -f gathered/$PWD/work && -f gathered/$id/work.debug && -f 'gathered/[vdso]' ]]
}

test_split_dwarf_units_of_one_name_are_cached() {
	need gcc
	mkdir a b
	gcc -O1 -g -gsplit-dwarf -c "$PROGRAMS/work.c" -o a/unit.o
	gcc -O1 -g -gsplit-dwarf -c "$PROGRAMS/plugin.c" -o b/unit.o
	gcc -rdynamic -Wl,--build-id -o work a/unit.o b/unit.o -ldl
	record --call-graph dwarf -- sh -c './work; ./work plugin ""'
	expect_stack 'inner;spin;count_down' --inline
	expect_contains "$stdout" 'plugin_work;spin;count_down'
	expect_portable work a b
}

test_a_dwarf_package_is_cached() {
	need dwp
	build work work.c -gdwarf-4 -gsplit-dwarf
	dwp -o work.dwp ./*.dwo
	rm ./*.dwo
	record --call-graph dwarf -- ./work
	expect_stack 'inner;spin;count_down' --inline
	expect_portable work work.dwp
}

test_a_recording_does_not_gain_or_lose_by_the_cache_of_another() {
	build work work.c -gsplit-dwarf
	record --call-graph dwarf -- ./work
	mkdir whole partial
	perfsift cache -o whole/binary_cache
	rm ./*.dwo
	perfsift cache -o partial/binary_cache
	cp perf.data whole
	cp perf.data partial
	local whole order
	whole=$(perfsift fold -q --inline --focus count_down whole/perf.data)
	for order in whole,partial partial,whole; do
		expect_stack count_down --inline --focus count_down "${order%,*}/perf.data" "${order#*,}/perf.data"
		expect_equal "$stdout" "$whole"
		expect_match "$stderr" 'partial/perf.data.*dwo is missing'
	done
}

test_a_dwz_file_is_cached() {
	need dwz
	build work work.c -gdwarf-4
	build twin work.c -gdwarf-4 -Douter=twin_outer
	mkdir shared
	dwz -m shared/common.debug -M "$PWD/shared/common.debug" work twin
	record --call-graph dwarf -- ./work
	expect_stack 'inner;spin;count_down' --inline
	expect_portable work shared
}

a_containers_file_is_not_the_hosts() {
	need_namespaces
	need_perf
	mkdir -p "root$PWD/app" app
	build "root$PWD/app/work" work.c "$@"
	build app/work work.c -Dinner=impostor "$@"
	# shellcheck disable=SC2016 # for the inner shell
	unshare --mount sh -c 'mount --bind "root$PWD/app" app && exec "$@"' sh \
		"${PERF_RECORD[@]}" -g -o perf.data -- app/work
	expect_stack 'main;outer;inner' --symfs root
	mkdir empty
	expect_stack '[work]' --symfs empty
	expect_lacks "$stdout" impostor
}
run_test "a container's file is not the host's" a_containers_file_is_not_the_hosts
run_test "nor without build ids" a_containers_file_is_not_the_hosts -Wl,--build-id=none

test_a_library_in_an_apk() {
	need zip
	build_plugin lib/x86_64/libplugin.so
	mkdir -p root/data/app
	zip -q -0 root/data/app/base.apk lib/x86_64/libplugin.so
	local address
	address=0x$(nm lib/x86_64/libplugin.so | awk '$3 == "plugin_work" { print $1 }')
	mkrec perf.data "arch=$(uname -m)" <<-EOF
		comm app
		mmap /data/app/base.apk!/lib/x86_64/libplugin.so start=0x70000000 size=0x10000 pgoff=0
		sample $((0x70000000 + address))
	EOF
	expect_stack plugin_work --symfs root
	expect_portable root -- --symfs root

	echo 'no archive' | install -D /dev/stdin root/data/app/base.apk
	expect_warning damaged-binary --symfs root
}

test_a_damaged_binary_or_a_fifo_costs_only_its_own_names() {
	build work work.c
	build_plugin plugin.so
	record -g -- ./work plugin ./plugin.so
	truncate -s 3000 plugin.so
	expect_stack 'main;run_plugin;[plugin.so]'
	expect_equal "$(grep -c plugin.so <<<"$stderr")" 1
	rm plugin.so
	mkfifo plugin.so
	expect_stack 'main;run_plugin;[plugin.so]' --inline
	expect_equal "$(grep -c plugin.so <<<"$stderr")" 1
	perfsift cache -o gathered
	perfsift binaries
}

test_each_binary_of_many_short_runs_is_opened_once() {
	need strace
	strace -o /dev/null true || skip "strace does not work here"
	build work work.c
	build gone work.c -Dinner=other
	# shellcheck disable=SC2016 # for the inner shell
	record --call-graph dwarf,1024 -m 256 -- sh -c \
		'for i in $(seq 250); do ./work none; ./gone none; done; ./work; ./gone'
	rm gone
	ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 \
		run strace -f -o calls -e trace=openat "$PERFSIFT" fold -j 4
	expect_contains "$stdout" 'main;outer;inner'
	expect_equal "$(grep -c "\"$PWD/work\"" calls)" 1
	expect_equal "$(grep -o "$PWD/gone" <<<"$stderr" | wc -l)" 1
}

run_tests
