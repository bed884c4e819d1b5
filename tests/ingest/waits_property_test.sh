#!/usr/bin/env bash
# In made-up recordings, each thread's time in each state is the story's own, in any window or
# ranges, and running and waiting add up to its life. SEEDS='7 8 9' tries other stories.
source "$(dirname "$0")/common.sh"
source "$(dirname "$0")/../support/scheduler.sh"

START=1000000
END=1200000

# Writes `intervals`, with lines of TID FROM TO STATE, and `lives`. Prints records as perf would:
# in rounds, and in each round one CPU after another. Thread 100 always runs, and wakes the others.
tell_story() {
	awk -v seed="$1" -v start=$START -v end=$END '
		function pick(count) { seed = (seed * 16807) % 2147483647; return int(seed / 7) % count }
		function say(time, text) { if (time <= end) print int(time / 20000), pick(3), time, text " time=" time }
		function spend(tid, from, to, state) { if (from < end) print tid, from, (to < end ? to : end), state >"intervals" }
		function wait_out(tid, now, state,    woken, back) {
			back = now + 2 + pick(pick(8) ? 3000 : 90000)
			woken = state != "runnable" && pick(3) ? now + 1 + pick(back - now - 1) : back
			if (woken < back)
				say(woken, "sample main release event=sched:sched_waking values=" tid)
			spend(tid, now, woken, state)
			spend(tid, woken, back, "runnable")
			say(back, "switch in tid=" tid)
			return back
		}
		function leave(tid, now,    kind, is_sampled) {
			kind = pick(3)
			is_sampled = pick(4)
			if (is_sampled)
				say(now, "sample main serve schedule event=sched:sched_switch tid=" tid " values=" tid "," kind)
			say(now + !!is_sampled, "switch out tid=" tid (kind ? "" : " preempt"))
			return !kind ? "runnable" : kind == 2 && is_sampled ? "uninterruptible" : "sleeping"
		}
		function live(tid,    birth, now, origin, stop) {
			origin = pick(3)
			now = birth = origin == 2 ? start + pick(50000) : start
			print 0, 0, 0, (origin == 2 ? "" : "comm worker tid=" tid " time=0")
			if (origin == 2)
				say(now, "fork tid=" tid)
			if (origin)
				now = wait_out(tid, now, origin == 2 ? "runnable" : "unknown")
			while (now < end) {
				stop = now + 3 + pick(4000)
				stop = stop < end - 1 ? stop : end
				say(now + 1, "sample main serve tid=" tid " period=" stop - now)
				now = stop
				if (now < end && !pick(60)) {
					say(now, "exit tid=" tid)
					break
				}
				if (now < end)
					now = wait_out(tid, now, leave(tid, now))
			}
			print tid, (now < end ? now : end) - birth >"lives"
		}
		BEGIN {
			seed = seed * 7919 + 13
			say(start, "sample main period=1")
			say(end, "sample main period=1")
			for (tid = 101; tid <= 106; tid++)
				live(tid)
		}' | sort -s -k1,1n -k2,2n -k3,3n |
		awk '$1 != round { print "round"; round = $1 } NF > 3 { cpu = $2; $1 = $2 = $3 = ""; print $0, "cpu=" cpu }'
}

# true_times FROM TO [FROM TO]...: of the story, inside these stretches, which do not overlap.
true_times() {
	awk -v list="$*" 'BEGIN { count = split(list, at) } {
		for (i = 1; i < count; i += 2) {
			inside = ($3 < at[i + 1] ? $3 : at[i + 1]) - ($2 > at[i] ? $2 : at[i])
			if (inside > 0)
				sum[$1 " " $4] += inside
		}
	} END { for (key in sum) print key, sum[key] }' intervals | sort
}

reported_times() {
	local state
	for state in sleeping uninterruptible runnable unknown; do
		perfsift top -q --by tid --state $state --format json "$@" |
			jq -r --arg state $state '.rows[] | "\(.tid) \($state) \(.self.weight)"'
	done | sort
}

check_story() {
	local seed=$1 from=$((20000 + $1 * 7777 % 60000)) input
	{ server && tell_story "$seed"; } | mkrec perf.data "${@:2}"
	perfsift pack -q -o snapshot
	printf 'name,start,end\na,1030000,1050000\nb,1050000,1051000\nc,1045000,1047000\nd,1100000,1160001\n' >ranges.csv

	for input in perf.data snapshot; do
		perfsift top -q --by tid --tid 101-106 --format json $input |
			jq -r '.rows[] | "\(.tid) \(.self.weight)"' | sort | diff lives -
		diff <(true_times $START $END) <(reported_times $input)
		diff <(true_times $((START + from)) $((START + from + 30000))) \
			<(reported_times $input --from ${from}ns --to $((from + 30000))ns)
		diff <(true_times $((END - from)) $END) <(reported_times $input --tail ${from}ns)
		diff <(true_times 1030000 1051000 1100000 1160001) <(reported_times $input --within ranges.csv)
	done
	diff <(perfsift waits -q --format json -j 1 perf.data) <(perfsift waits -q --format json -j 3 snapshot)
}

export PERFSIFT_BLOCK_SIZE=2000
settings=('' pipe compress=81 big-endian)
for seed in ${SEEDS:-1 2 3 4}; do
	read -ra words <<<"${settings[seed % 4]}"
	run_test "story $seed" check_story "$seed" "${words[@]}"
done

run_tests
