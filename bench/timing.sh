# shellcheck shell=bash
# What the benchmarks share: timing a whole process, and medians.

PERFSIFT=$(realpath "${PERFSIFT:-$(dirname "${BASH_SOURCE[0]}")/../perfsift}")
RUNS=${RUNS:-3}
results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT
export LC_ALL=C
short=0

# measure NAME COMMAND...: runs it once, and adds its seconds and peak KiB to NAME's.
measure() {
	local name=$1 start=$EPOCHREALTIME
	shift
	if ! /usr/bin/time -f %M -o "$results/memory" "$@" >/dev/null 2>"$results/errors"; then
		echo "failed: $*" >&2
		cat "$results/errors" >&2
		exit 2
	fi
	echo "$(calc "$EPOCHREALTIME - $start") $(<"$results/memory")" >>"$results/$name"
}

calc() {
	awk "BEGIN { print ($1) }"
}

median_seconds() {
	sort -g "$results/$1" | awk '{ at[NR] = $1 } END { print (at[int((NR + 1) / 2)] + at[int(NR / 2) + 1]) / 2 }'
}

peak_mib() {
	awk '$2 > most { most = $2 } END { print most / 1024 }' "$results/$1"
}

warm() {
	cat "$@" >/dev/null
}

# judge CONDITION: ends a line with whether a target is met, and counts those that are not.
judge() {
	if (($(calc "$1"))); then
		echo "  met"
	else
		echo "  SHORT"
		short=$((short + 1))
	fi
}

# compare NAME BASE WHAT MOST: the time of NAME is at most MOST of BASE's.
compare() {
	local share
	share=$(calc "$(median_seconds "$1") / $(median_seconds "$2")")
	printf '%-18s %7.3f s, %4.2f of %s (want %.3f)' "$1" "$(median_seconds "$1")" "$share" "$3" "$4"
	judge "$share <= $4"
}

describe_machine() {
	echo "$("$PERFSIFT" --version), $(nproc) cores of $(sed -n 's/^model name\s*: //p' /proc/cpuinfo | head -1)," \
		"$(perf --version); medians of $RUNS"
}
