#!/usr/bin/env bash
# The test library itself: no failure may pass unseen.
source "$(dirname "$0")/tap.sh"

# Runs a script whose first test has this body, and whose second passes.
run_script() {
	cat >inner.sh <<-EOF
		source "$SOURCE_DIR/tests/support/tap.sh"
		test_the_first() { $1; true; }
		test_another() { true; }
		run_tests
	EOF
	run env -u ONLY -u KEEP bash inner.sh
}

# The verdict is read with grep, so that it does not rest on the expectations under test.
check_fails() {
	run_script "$1"
	grep -qx 'not ok 1 - the first' "$stdout_file"
	grep -qx '#   at inner.sh:2' "$stdout_file"
	grep -qx 'ok 2 - another' "$stdout_file"
	((status == 1))
}

while read -r body; do
	run_test "fails: $body" check_fails "$body"
done <<'EOF'
false
false | cat
echo "$(false)"
echo "$(expect_equal a b)"
expect_equal a b || true
expect_equal a '*'
expect_lines a a b
expect_contains abc x
expect_lacks abc b
expect_match abc '^b'
expect_between 10 2 9
expect_between null 0 z
run false; expect_status 0
run echo a; expect_stdout <<<b
run echo '{"a": 1}'; expect_json .a 2
run echo 'no json'; expect_json .a
run sh -c 'exit 99'
EOF

test_met_expectations_pass() {
	echo '{"a": [1, "x"]}' | run cat
	expect_json '.a, .a[1]' '[1,"x"]' x
	expect_between 2.5 2 10
	run_script 'run false; expect_status 1'
	expect_stdout <<-EOF
		ok 1 - the first
		ok 2 - another
		1..2
	EOF
}

test_a_missing_tool_is_a_visible_skip() {
	run_script 'need sh no-such-tool; false'
	expect_status 0
	expect_contains "$stdout" 'ok 1 - the first # SKIP needs no-such-tool'
}

run_tests
