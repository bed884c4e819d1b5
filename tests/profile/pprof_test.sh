#!/usr/bin/env bash
# pprof files. Those of other writers are built in hex.
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=tests/profile/protobuf.sh
source "$(dirname "$0")/protobuf.sh"

STRINGS=('' samples count cpu microseconds alloc_space bytes inuse_space /bin/app main.main main.leaf main.go)

type_of() {
	message 1 "$(number 1 "$1")" "$(number 2 "$2")"
}

# pprof_file FIELD...: adds the tables. Location 20 is main.main, and 10 has main.leaf inlined in it.
pprof_file() {
	local string hex
	hex=$(
		printf %s "$@"
		message 3 "$(number 1 5)" "$(number 5 8)"
		message 4 "$(number 1 10)" "$(number 2 5)" "$(message 4 "$(number 1 2)" "$(number 2 7)")" "$(message 4 "$(number 1 1)")"
		message 4 "$(number 1 20)" "$(number 2 5)" "$(message 4 "$(number 1 1)")"
		message 4 "$(number 1 30)" "$(number 2 5)"
		message 5 "$(number 1 1)" "$(number 2 9)"
		message 5 "$(number 1 2)" "$(number 2 10)" "$(number 4 11)"
		for string in "${STRINGS[@]}"; do
			message 6 "$(printf %s "$string" | od -An -v -tx1 | tr -d ' \n')"
		done
	)
	# shellcheck disable=SC2001 # each pair of digits
	printf %b "$(sed 's/../\\x&/g' <<<"$hex")"
}

# sample LOCATION VALUE VALUE: the first is packed, and the others are not.
sample() {
	message 2 "$(message 1 "$(varint "$1")")" "$(number 2 "$2")" "$(number 2 "$3")"
}

cpu_profile() {
	pprof_file "$(type_of 1 2)" "$(type_of 3 4)" "$(sample 10 3 30)" "$(sample 20 1 10)" "$@"
}

test_a_cpu_profile_has_counts_and_times() {
	cpu_profile >cpu
	run perfsift top cpu --by line --inline --format json
	expect_json '.event, .unit, .total, .rows[0].name' cpu ns '{"samples":4,"weight":40000}' main.go:7
	expect_lines "$(gzip <cpu | perfsift fold -)" 'app;main.main 40000'
	expect_lines "$(perfsift fold cpu --inline)" 'app;main.main 10000' 'app;main.main;main.leaf 30000'
}

test_each_type_is_an_event_and_the_default_is_pprofs() {
	local heap
	heap=("$(type_of 5 6)" "$(type_of 7 6)" "$(sample 20 100 0)" "$(sample 10 50 8)")
	run perfsift top - --format json < <(pprof_file "${heap[@]}")
	expect_json '.event, .unit, .total.weight' inuse_space bytes 8
	run perfsift top - --format json --event alloc_space < <(pprof_file "${heap[@]}")
	expect_json .total.weight 150
	run perfsift top - --format json < <(pprof_file "${heap[@]}" "$(number 14 5)")
	expect_json .event alloc_space
}

test_addresses_without_names_keep_their_binary() {
	run perfsift top - --format json < <(cpu_profile "$(sample 30 9 90)")
	expect_json '.rows[0].name, .warnings[].kind' '[app]' unnamed-addresses
}

test_damage_is_refused() {
	cpu_profile >whole
	head -c -3 whole >short
	cat whole whole >joined
	cpu_profile "$(sample 99 1 1)" >lost
	cpu_profile "$(sample 10 1 -1)" >negative
	while read -r file message; do
		run perfsift top "$file"
		expect_status 2
		expect_contains "$stderr" "$message"
	done <<-EOF
		short cut off
		joined do not fit together
		lost do not fit together
		negative negative values
	EOF
}

an_export_reads_back() {
	perfsift export -q --to pprof "$1" -o cpu.pb.gz
	for question in 'fold --root-by tid --annotate' 'fold --inline' 'top --by process' 'top --by line' 'top --by binary'; do
		# shellcheck disable=SC2086 # several words
		expect_equal "$(perfsift $question -q cpu.pb.gz --format csv)" "$(perfsift $question -q "$1" --format csv)"
	done
}
run_test "an export with inlined calls reads back" an_export_reads_back "$FIXTURES/dwarf.data"
run_test "an export of simpleperf's file reads back" an_export_reads_back "$FIXTURES/simpleperf.data"

# A sample without a label has the name of the first mapping.
test_the_program_is_the_first_mapping() {
	printf '%s\n' 'game 7 1.5: 9 cpu-clock: 10 copy (/lib/libc.so.6)' 'game 7 1.6: 1 cpu-clock: 10 main (/bin/first)' >text
	perfsift export --to pprof text | gzip -d >cpu
	printf '\x12\x04\x12\x02\x01\x01' >>cpu
	expect_contains "$(perfsift fold -q cpu)" 'first;[unknown] 1'
}

run_tests
