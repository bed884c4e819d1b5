# shellcheck shell=bash
#
# Script tests. Every function named test_* is one test, and its name is its description:
#
#	source "$(dirname "$0")/../support/tap.sh"
#
#	test_a_missing_file_is_an_error() {
#		run perfsift top nowhere.data
#		expect_status 2
#		expect_contains "$stderr" nowhere.data
#	}
#
#	run_tests
#
# A test runs in a subshell, in an empty folder of its own. It fails when an expectation or any
# unchecked command does, also inside a pipeline or $(...). What it prints is shown if it fails.
# $SCRATCH is for files that the tests of one script share.
#
# By hand: BUILD_DIR=build/dev [ONLY=part_of_a_name] [KEEP=1] bash tests/AREA/THING_test.sh

SOURCE_DIR=$(realpath "${SOURCE_DIR:-$(dirname "${BASH_SOURCE[0]}")/../..}")
BUILD_DIR=$(realpath "${BUILD_DIR:-$SOURCE_DIR}")
PERFSIFT=$(realpath -m "${PERFSIFT:-$BUILD_DIR/perfsift}")
FIXTURES=$SOURCE_DIR/fixtures
SCRATCH=$(mktemp -d "${TMPDIR:-/tmp}/perfsift-test.XXXXXX") || exit
export SOURCE_DIR BUILD_DIR PERFSIFT FIXTURES SCRATCH
trap '[[ -n ${KEEP:-} ]] && echo "# kept $SCRATCH" || rm -rf "$SCRATCH"' EXIT

# Nothing of the user's may reach a test.
export HOME=$SCRATCH/home PERF_BUILDID_DIR=$SCRATCH/home/.debug LC_ALL=C.UTF-8 TZ=UTC
unset DEBUGINFOD_URLS XDG_CACHE_HOME GITHUB_STEP_SUMMARY NO_COLOR COLUMNS PERFSIFT_BLOCK_SIZE CDPATH
mkdir "$HOME"

# Sanitizers exit with 1 by default, which is also one of the program's own answers.
readonly TAP_SANITIZER_STATUS=99
export ASAN_OPTIONS=exitcode=$TAP_SANITIZER_STATUS${ASAN_OPTIONS:+:$ASAN_OPTIONS}
export UBSAN_OPTIONS=exitcode=$TAP_SANITIZER_STATUS:print_stacktrace=1

tap_count=0
tap_failures=0
tap_state=$SCRATCH/.tap
mkdir "$tap_state"

# The program under test.
perfsift() {
	"$PERFSIFT" "$@"
}

# mkrec OUTPUT [SETTING...] <<-EOF: makes up a recording. builder/mkrec.c describes the language.
mkrec() {
	"$BUILD_DIR/tests/support/mkrec" "$@"
}

# run COMMAND...: runs a command that may fail, though not by crashing. Sets $status, $stdout and
# $stderr, the last two without final newlines; the exact bytes are in the file $stdout_file.
run() {
	stdout_file=$tap_state/stdout
	echo "$*" >"$tap_state/command"
	status=0
	"$@" >"$stdout_file" 2>"$tap_state/stderr" || status=$?
	stdout=$(tr -d '\0' <"$stdout_file")
	# shellcheck disable=SC2034 # for the caller
	stderr=$(tr -d '\0' <"$tap_state/stderr")
	case $status in
	"$TAP_SANITIZER_STATUS" | 132 | 134 | 135 | 136 | 139) fail "crashed with status $status" ;;
	esac
}

# fail MESSAGE...: ends the test, saying where. Each argument is a line.
fail() {
	local level
	{
		printf '%s\n' "$@"
		for ((level = 1; level < ${#FUNCNAME[@]} - 1; level++)); do
			[[ ${BASH_SOURCE[level]} == "${BASH_SOURCE[0]}" ]] ||
				echo "  at ${BASH_SOURCE[level]##*/}:${BASH_LINENO[level - 1]}"
		done
	} >>"$tap_state/failed"
	exit 1
}

# skip REASON: ends the test, visibly.
skip() {
	echo "$*" >"$tap_state/skipped"
	exit 0
}

# skip_all REASON: ends the script, visibly. For use before any test has run.
skip_all() {
	echo "1..0 # SKIP $*"
	exit 0
}

# need PROGRAM...: skips the test unless all are installed.
need() {
	local program
	for program; do
		command -v "$program" >/dev/null || skip "needs $program"
	done
}

# can_record [PERF-RECORD-OPTION...]: whether perf is installed and allowed to record that way.
can_record() {
	rm -rf "$tap_state"/probe.data*
	perf record -q -N -e cpu-clock "$@" -o "$tap_state/probe.data" -- true >/dev/null 2>&1
}

# need_recording [PERF-RECORD-OPTION...]: skips the test unless can_record.
need_recording() {
	can_record "$@" || skip "perf record${*:+ $*} does not work here"
}

# expect_status NUMBER: of the last run.
expect_status() {
	[[ $status == "$1" ]] || fail "exit status: got $status, want $1"
}

# expect_equal GOT WANT
expect_equal() {
	[[ $1 == "$2" ]] && return
	[[ $1$2 == *$'\n'* ]] || fail "got:  $1" "want: $2"
	fail "$(diff -au --label want --label got <(echo "$2") <(echo "$1") | tap_excerpt || true)"
}

# expect_lines GOT [LINE...]: the text is exactly these lines.
expect_lines() {
	expect_equal "$1" "$(printf '%s\n' "${@:2}")"
}

# expect_stdout <<-EOF: the last run succeeded and printed exactly this.
expect_stdout() {
	expect_status 0
	expect_equal "$stdout" "$(cat)"
}

# expect_contains TEXT PART
expect_contains() {
	[[ $1 == *"$2"* ]] || fail "missing: $2" "in: $(tap_excerpt <<<"$1")"
}

# expect_lacks TEXT PART
expect_lacks() {
	[[ $1 != *"$2"* ]] || fail "unwanted: $2" "in: $(tap_excerpt <<<"$1")"
}

# expect_match TEXT EXTENDED-REGEX
expect_match() {
	[[ $1 =~ $2 ]] || fail "no match for: $2" "in: $(tap_excerpt <<<"$1")"
}

# expect_between NUMBER LOW HIGH: both ends included. Fractions are fine.
expect_between() {
	awk -v n="$1" -v low="$2" -v high="$3" 'BEGIN { exit !(n == n + 0 && low <= n && n <= high) }' ||
		fail "got '$1', want $2 to $3"
}

# json [JQ-OPTION...] FILTER: queries the last run's output. Strings come bare, the rest compact.
json() {
	jq --compact-output --raw-output "$@" "$stdout_file"
}

# expect_json FILTER [LINE...]: the last run succeeded, and `json FILTER` prints these lines.
expect_json() {
	expect_status 0
	expect_lines "$(json "$1")" "${@:2}"
}

# run_test DESCRIPTION COMMAND...: one test, for cases that come from a table. Call it before
# run_tests, and never as part of a condition, where bash would ignore failing commands.
run_test() {
	[[ ${1// /_} == *"${ONLY:-}"* ]] || return 0
	tap_count=$((tap_count + 1))
	rm -rf "${tap_state:?}"/*
	mkdir "$SCRATCH/$tap_count"
	set +e
	(
		set -eEu -o pipefail
		shopt -s inherit_errexit lastpipe
		trap 'tap_command_failed $? "$BASH_COMMAND"' ERR
		cd "$SCRATCH/$tap_count"
		"${@:2}"
	) </dev/null >"$tap_state/output" 2>&1
	tap_report $? "$1"
}

# Runs the test_* functions in the order of their definition. The last line of every script.
run_tests() {
	local name description
	for name in $(tap_test_functions); do
		description=${name#test_}
		run_test "${description//_/ }" "$name"
	done
	((tap_count > 0)) || echo "Bail out! no tests"
	echo "1..$tap_count"
	((tap_count > 0 && tap_failures == 0))
}

tap_test_functions() (
	shopt -s extdebug # makes declare -F give line numbers
	compgen -A function test_ | while read -r name; do declare -F "$name"; done |
		sort -k2,2n | cut -d' ' -f1
)

tap_command_failed() {
	[[ -e $tap_state/failed ]] || fail "exit status $1 from: $2"
	exit 1
}

tap_excerpt() {
	awk 'NR <= 60 { print substr($0, 1, 400) } END { if (NR > 60) print "(" NR - 60 " more lines)" }'
}

tap_report() {
	if [[ $1 != 0 || -e $tap_state/failed ]]; then
		tap_failures=$((tap_failures + 1))
		echo "not ok $tap_count - $2"
		[[ -e $tap_state/failed ]] || echo "# exit status $1"
		tap_show failed ''
		tap_show output 'output: '
		tap_show command 'last run: '
		tap_show stderr 'its stderr: '
	elif [[ -e $tap_state/skipped ]]; then
		echo "ok $tap_count - $2 # SKIP $(<"$tap_state/skipped")"
	else
		echo "ok $tap_count - $2"
	fi
}

tap_show() {
	[[ ! -e $tap_state/$1 ]] || tap_excerpt <"$tap_state/$1" | sed "s/^/# $2/"
}
