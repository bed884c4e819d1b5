#!/usr/bin/env bash
# What reports say of broken stacks: a warning, and how high their figure could really be.
source "$(dirname "$0")/../ingest/common.sh"

WARNED='[.warnings[].kind] | any(. == "broken-stacks")'

# lookups LOST: of 100 samples, 10 are whole under lookup, and 2 more reach it and break there.
lookups() {
	mkrec perf.data <<-EOF
		binary /bin/app main lookup load search
		comm app
		mmap /bin/app
		sample main lookup times=10
		sample lookup search times=2
		sample search times=$1
		sample main load times=$((88 - $1))
	EOF
}

test_a_match_could_be_as_high_as_itself_and_the_other_broken_stacks() {
	lookups 60
	run perfsift split lookup --format json
	expect_json ".matched.samples, .broken.samples, .matched_at_most.samples, ($WARNED)" 12 62 72 true
	run perfsift split lookup
	expect_contains "$stdout" '72.00% at most'
	expect_contains "$stderr" 'as high as 72% rather than 12%'
	expect_contains "$stderr" '--call-graph dwarf'
}

test_five_percent_is_no_cause_for_a_warning() {
	lookups 3
	run perfsift split lookup --format json
	expect_json ".matched_at_most.samples, ($WARNED)" 15 false
	lookups 4
	run perfsift split lookup --format json
	expect_json "$WARNED" true
}

test_only_reports_that_depend_on_callers_warn() {
	local report
	lookups 60
	for report in tree fold top 'callers search' 'owners search' 'flame -o f.html' \
		'diff perf.data perf.data'; do
		# shellcheck disable=SC2086 # a report's words are split on purpose
		run perfsift $report
		expect_contains "$stderr" 'are broken (62.0%)'
	done
	for report in 'top --by thread' samples binaries; do
		# shellcheck disable=SC2086
		run perfsift $report
		expect_lacks "$stderr" broken
	done
}

test_layers_could_also_have_the_broken_stacks_of_other() {
	lookups 60
	printf '[Lookup]\nmatch = lookup\n' >layers.ini
	run perfsift layers --rules layers.ini --format json
	expect_json '.matched.samples, .matched_at_most.samples' 12 72
}

test_a_filter_may_have_dropped_broken_stacks_that_belong() {
	lookups 60
	run perfsift tree --root lookup --format json
	expect_json '.total.samples, .broken_unselected.samples' 12 60
	run perfsift tree --focus lookup
	expect_contains "$stderr" 'as many as 72 samples'
}

run_tests
