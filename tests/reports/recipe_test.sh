#!/usr/bin/env bash
# Runs the script and the rules that docs/ci-gate.md gives.
source "$(dirname "$0")/runs.sh"

# block LANGUAGE: the page's first.
block() {
	awk -v fence="\`\`\`$1" '$0 == fence { on = 1; next } on && /^```/ { exit } on' "$SOURCE_DIR/docs/ci-gate.md"
}

prepare() {
	mkdir ci bin
	block bash >ci/perf-gate
	block ini >ci/gate.ini
	ln -s "$PERFSIFT" bin/perfsift
	export PATH=$PWD/bin:$PATH GITHUB_STEP_SUMMARY=$PWD/summary.md
}

# Here a "program" is a recording, which perf copies.
pretend_to_record() {
	cat >bin/perf <<-'EOF'
		#!/bin/sh
		while [ "$1" != -o ]; do shift; done
		cp "$4" "$2"
	EOF
	chmod +x bin/perf
}

check_recipe() {
	prepare
	pretend_to_record
	game base.data 100 50 10
	game head.data "$1" 50 10
	run bash ci/perf-gate base.data head.data
	expect_status "$2"
	expect_equal "$(jq -r .verdict perf-gate/gate.json)" "$3"
	expect_contains "$(<summary.md)" "Gate: $3"
	ls perf-gate/{junit.xml,benchmark.json,diff.html}
}

run_test 'the recipe passes an equal build' check_recipe 100 0 pass
run_test 'the recipe fails a slower build' check_recipe 150 1 fail
run_test 'the recipe lets a close call through' check_recipe 115 0 inconclusive

test_the_recipe_records_real_programs() {
	need cc
	need_recording
	prepare
	cc -O1 -fno-omit-frame-pointer -o workload "$SOURCE_DIR/bench/gate_workload.c"
	printf '[part 5]\nmatch = part_5\nmax-share = 1%%\n' >ci/gate.ini
	run bash ci/perf-gate ./workload ./workload 40 900
	expect_status 1
	expect_equal "$(jq -c '[.base.runs, .head.runs | length]' perf-gate/gate.json)" '[5,5]'
}

run_tests
