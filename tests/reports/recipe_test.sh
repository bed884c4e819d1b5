#!/usr/bin/env bash
# Runs the GitHub action's script and the GitLab job of docs/ci-gate.md, with that page's rules.
source "$(dirname "$0")/runs.sh"

# block LANGUAGE NUMBER: of the page.
block() {
	awk -v fence="\`\`\`$1" -v wanted="$2" '$0 == fence && ++seen == wanted { on = 1; next } on && /^```/ { exit } on' \
		"$SOURCE_DIR/docs/ci-gate.md"
}

# commit SHADE: the "benchmark" hands a recording to the mock of perf.
commit() {
	game run.data "$1" 50 10
	git add .
	git -c user.name=test -c user.email=test@example.com commit -qm "shade $1" --allow-empty
}

# A merge of a change into a main branch that has since got faster, by its first parent.
prepare() {
	need git make
	pretend_to_record
	ln -s "$PERFSIFT" bin/perfsift
	export RUNNER_TEMP=$PWD GITHUB_STEP_SUMMARY=$PWD/summary.md GITHUB_OUTPUT=$PWD/outputs
	git init -q project
	cd project || exit
	mkdir ci
	block ini 1 >ci/gate.ini
	printf 'benchmark:\n\tinstall benchmark.in benchmark\n' >Makefile
	# shellcheck disable=SC2016 # for the benchmark's shell
	printf '#!/bin/sh\ncp "$(dirname "$0")/run.data" "$RECORDING"\n' >benchmark.in
	commit 300
	local fork main
	fork=$(git rev-parse HEAD)
	commit 100
	main=$(git rev-parse HEAD)
	commit "$1"
	git reset -q --hard "$(git -c user.name=test -c user.email=test@example.com \
		commit-tree -p "$main" -p "$fork" -m merge 'HEAD^{tree}')"
}

check_action() {
	prepare "$1"
	run env GATE_RULES=ci/gate.ini GATE_BUILD='make benchmark' GATE_COMMAND=./benchmark \
		GATE_OPTIONS='--max-runs 6' GATE_INCONCLUSIVE="$2" "$SOURCE_DIR/action/gate"
	expect_status "$3"
	expect_equal "$(<"$GITHUB_OUTPUT")" "verdict=$4"
	expect_contains "$(<"$GITHUB_STEP_SUMMARY")" "Gate: $4"
	ls "$RUNNER_TEMP"/perfsift-gate/{gate.json,junit.xml,benchmark.json,diff.html,base.sift}
}

run_test 'the action passes an equal build' check_action 100 fail 0 pass
run_test 'the action fails a slower build' check_action 150 fail 1 fail
run_test 'the action blocks a close call' check_action 116 fail 3 inconclusive
run_test 'unless it is told to warn' check_action 116 warn 0 inconclusive

test_the_gitlab_job_fails_a_slower_build() {
	prepare 150
	run bash -ec "$(block yaml 2 | sed -n '/^  script:/,/^  artifacts:/s/^    \(- >-\|- \)\?//p' | sed -z 's/\n  / /g')"
	expect_status 1
	expect_contains "$(<perf-gate/junit.xml)" '<failure'
}

run_tests
