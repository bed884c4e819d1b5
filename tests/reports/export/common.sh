# shellcheck shell=bash
# install-tools installs what these tests skip without.
source "$(dirname "${BASH_SOURCE[0]}")/../../support/made_up.sh"

NODE_TOOLS=$SOURCE_DIR/tests/reports/export/node

need_browser() {
	need node
	[[ -d $NODE_TOOLS/node_modules ]] || skip "needs tests/reports/export/install-tools"
	CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v google-chrome || true)}
	[[ -n $CHROMIUM ]] || skip "needs chromium"
	export CHROMIUM
}

# total OPTION...: "SAMPLES WEIGHT", as the other reports have it.
total() {
	perfsift top -q --format json "$@" | jq -r '"\(.total.samples) \(.total.weight)"'
}

# 100 ms on two threads, in samples of 1 ms.
make_game() {
	mkrec perf.data <<-EOF
		event cpu-clock period=1000000
		binary /bin/game main draw update work
		binary /usr/lib/libc.so.6 malloc
		binary [kernel.kallsyms] fault
		set step=1000000
		comm game
		mmap /bin/game
		mmap /usr/lib/libc.so.6
		fork tid=101
		comm worker tid=101
		sample main draw times=20
		sample main update update malloc times=30
		sample main draw malloc times=10
		sample work malloc fault tid=101 times=25
		sample work tid=101 times=15
	EOF
}

# make_waits [END]: samples of 1 ms, a wait of 5 ms, and one that ends after 0.2 ms or at END.
make_waits() {
	mkrec perf.data simpleperf <<-EOF
		event cpu-clock period=1000000
		event sched:sched_switch period=1
		meta trace_offcpu true
		binary /bin/game main draw sleep nap
		comm game time=1
		mmap /bin/game time=2
		sample main draw time=1000000
		sample main sleep event=sched:sched_switch time=1500000
		switch out time=1500010
		switch in time=6500000
		sample main draw time=7000000
		sample main nap event=sched:sched_switch time=7100000
		switch out time=7100010
		switch in time=${1:-7300000}
	EOF
}

HOSTILE_NAME='</script><img src=x onerror=alert(1)><!--&amp;"]]>'

# A function and a thread whose names are markup, escape sequences and broken UTF-8.
make_hostile() {
	mkrec perf.data <<-EOF
		binary /bin/game "${HOSTILE_NAME//\"/\\\"}" "red\x1b[31m\xff"
		comm "<b>\x1b[2J"
		mmap /bin/game
		sample "${HOSTILE_NAME//\"/\\\"}" "red\x1b[31m\xff"
	EOF
}
