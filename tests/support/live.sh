# shellcheck shell=bash
# For tests that build a program and record it. Each skips where that cannot be done.

# shellcheck source=tests/support/tap.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/tap.sh"

PROGRAMS=$SOURCE_DIR/tests/support/programs

# build OUTPUT SOURCE [FLAG...]: without the optimizations that rename or merge functions.
build() {
	need gcc
	gcc -O1 -g -fno-omit-frame-pointer -fno-inline-functions-called-once -Wl,--build-id \
		-o "$1" "$PROGRAMS/$2" "${@:3}" -ldl
}

# build_plugin OUTPUT [FLAG...]
build_plugin() {
	mkdir -p "$(dirname "$1")"
	build "$1" plugin.c -shared -fPIC "${@:2}"
}

# The probe is made once for each script, and is quick without perf's watcher of BPF programs.
need_perf() {
	[[ -e $SCRATCH/can-record ]] || need_recording --no-bpf-event
	touch "$SCRATCH/can-record"
}

need_kernel_samples() {
	need_perf
	(($(id -u) == 0)) || skip "needs root"
	need_recording --no-bpf-event -e cpu-clock:k
	grep -qv '^0000000000000000' /proc/kallsyms || skip "kallsyms hides its addresses"
}

need_namespaces() {
	unshare --mount --uts true 2>/dev/null || skip "needs private namespaces"
}

PERF_RECORD=(perf record -q -N --no-bpf-event -e cpu-clock -F 1999)

# record PERF-OPTION... -- COMMAND...: into perf.data.
record() {
	need_perf
	rm -f perf.data
	"${PERF_RECORD[@]}" -o perf.data "$@"
}

# start_server COMMAND...: runs it until the test ends, and sets $server once it has said a line.
start_server() {
	mkfifo ready
	"$@" >ready &
	server=$!
	trap 'kill "$server" 2>/dev/null || true' EXIT
	read -r _ <ready
}

# wait_until COMMAND...
wait_until() {
	local tries
	for ((tries = 0; tries < 1200; tries++)); do
		"$@" && return
		sleep 0.05
	done
	fail "never happened: $*"
}

# has_bytes FILE SIZE
has_bytes() {
	[[ -f $1 ]] && (($(stat -c %s "$1") >= $2))
}

build_id_of() {
	readelf -n "$1" | awk '/Build ID/ { print $3 }'
}

# expect_stack FRAMES [OPTION...]: some folded stack of perf.data has these frames, root first.
expect_stack() {
	run perfsift fold "${@:2}"
	expect_status 0
	# shellcheck disable=SC2154 # set by run
	expect_contains "$stdout" "$1"
}

# expect_warning KIND [OPTION...]: a report on perf.data has that warning. Sets $message.
expect_warning() {
	run perfsift top --format json "${@:2}"
	expect_status 0
	# shellcheck disable=SC2016 # jq's variable
	message=$(json --arg kind "$1" '.warnings[] | select(.kind == $kind) | .message')
	[[ -n $message ]] || fail "no warning of the kind $1"
}

# share_of FUNCTION [OPTION...]: the percentage of the weight whose stacks hold it.
share_of() {
	perfsift top -q --format json "${@:2}" | jq --arg name "$1" \
		'100 * ([.rows[] | select(.name == $name) | .total.weight] | add // 0) / .total.weight'
}

# elsewhere COMMAND...: as on another machine, with no symbols of this one's kernel, no debug
# packages and none of its JIT maps. Without namespaces, only what the test has removed is gone.
elsewhere() {
	if ! unshare --mount --uts true 2>/dev/null; then
		"$@"
		return
	fi
	unshare --mount --uts bash -ec '
		hostname elsewhere
		mount --bind /dev/null /proc/kallsyms
		[[ ! -e /sys/kernel/notes ]] || mount --bind /dev/null /sys/kernel/notes
		[[ ! -d /usr/lib/debug ]] || mount -t tmpfs none /usr/lib/debug
		exec "$@"' bash "$@"
}

# expect_portable FILE... [-- OPTION...]: after `cache` with the options, and with the files gone,
# perf.data gives the same stacks elsewhere.
expect_portable() {
	local originals=()
	while (($#)) && [[ $1 != -- ]]; do
		originals+=("$1")
		shift
	done
	perfsift fold -q "${@:2}" >plain.folded
	perfsift fold -q --inline "${@:2}" >inline.folded
	perfsift cache -o gathered "${@:2}"
	rm -r "${originals[@]}"
	expect_equal "$(elsewhere "$PERFSIFT" fold --symfs gathered)" "$(<plain.folded)"
	expect_equal "$(elsewhere "$PERFSIFT" fold --symfs gathered --inline)" "$(<inline.folded)"
	if elsewhere "$PERFSIFT" fold -q --inline | cmp -s - inline.folded; then
		fail "the cache was not needed"
	fi
}
