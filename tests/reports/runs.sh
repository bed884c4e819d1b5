# shellcheck shell=bash
source "$(dirname "${BASH_SOURCE[0]}")/../support/tap.sh"

# game FILE SHADE PHYSICS [MALLOC]: a steady run, in which each unit is 20 samples and 20 ms.
# $EVENT declares the event, $HEAP adds to the allocator's declaration, and $MORE ends the script.
game() {
	{
		cat <<-EOF
			event ${EVENT:-cpu-clock period=1000000}
			binary /bin/game main draw shade blit physics
			binary /lib/libheap.so malloc ${HEAP:-}
			comm game
			mmap /bin/game
			mmap /lib/libheap.so
			fork tid=101
			comm render tid=101
		EOF
		for _ in {1..20}; do
			echo "sample main draw blit tid=101 times=50"
			(($2 == 0)) || echo "sample main draw shade tid=101 times=$2"
			((${4:-0} == 0)) || echo "sample main draw malloc tid=101 times=$4"
			(($3 == 0)) || echo "sample main physics times=$3"
		done
		echo "${MORE:-}"
	} | mkrec "$1" simpleperf
}

# games PREFIX SHADE...: a run for each, with 50 units of physics.
games() {
	local run=0 shade
	for shade in "${@:2}"; do
		game "$1$((run += 1)).data" "$shade" 50
	done
}

# rules LINE...
rules() {
	printf '%s\n' "$@" >rules.ini
}

gate() {
	run perfsift gate --rules rules.ini "$@"
}

# expect_verdicts STATUS VERDICT...: the overall one, and then each rule's.
expect_verdicts() {
	expect_status "$1"
	expect_lines "$(json '.verdict, .rules[].verdict')" "${@:2}"
}

# pretend_to_record: perf only runs its command, which must copy a recording to $RECORDING.
pretend_to_record() {
	mkdir -p bin
	cat >bin/perf <<-'EOF'
		#!/bin/sh
		[ "$1" != --version ] || exec echo perf version 0.mock
		export PERF_WORDS="$*"
		while [ "$1" != -o ]; do shift; done
		export RECORDING="$2"
		while [ "$1" != -- ]; do shift; done
		shift
		exec "$@"
	EOF
	chmod +x bin/perf
	PATH=$PWD/bin:$PATH
}
