#!/usr/bin/env bash
# Real recordings: those in fixtures/, and live ones where perf may record.
source "$(dirname "$0")/common.sh"

# expect_ratio PATTERN RECORDING LARGE SMALL: two owners have nearly all of it, about 3 to 1.
expect_ratio() {
	run perfsift owners "$1" "$2" --names short --format json
	expect_json '.rows[:2][].path[]' "$3" "$4"
	expect_between "$(json '.rows[0].samples / .rows[1].samples')" 2.4 3.8
	expect_between "$(json '(.rows[0].samples + .rows[1].samples) / .matched.samples')" 0.97 1
}

check_owners() {
	expect_ratio @alloc "$FIXTURES/$1" SpriteBatch::rebuild Particles::spawn
	expect_ratio memcpy "$FIXTURES/$1" Mesh::uploadVertices Font::uploadGlyphs
	expect_no_warning
}

check_every_frame_has_a_name() {
	read_samples "$FIXTURES/$1"
	expect_no_warning
	expect_equal "$(json --slurp 'length, (map(.frames[].function | nulls) | length),
		(map([.thread, .frames[-1].function]) | unique[])')" \
		"$2"$'\n0\n["RenderThread","thread_start"]\n["toygame","_start"]'
}

check_tail() {
	run perfsift split '=main' "$FIXTURES/$1" --tail 200ms --names short --format json
	expect_json '.rows[0].path[]' Game::shutDown
	run perfsift split '=main' "$FIXTURES/$1" --tail 200ms --until-last Renderer::present \
		--names short --format json
	expect_json '.rows[].path[], .window.to - .window.from' Game::runFrame 200000000
}

check_same_bytes() {
	local report words file=$FIXTURES/$1
	for report in fold top 'samples --format json' 'split drawFrame --tail 0.3s --until-last present'; do
		read -ra words <<<"$report"
		perfsift "${words[@]}" "$file" -j 1 >one
		PERFSIFT_BLOCK_SIZE=2000 perfsift "${words[@]}" "$file" -j 7 | cmp - one
		perfsift "${words[@]}" - --symfs "$FIXTURES/binary_cache" < <(cat "$file") | cmp - one
	done
}

while read -r fixture samples; do
	run_test "$fixture: every stack is whole and named" check_every_frame_has_a_name "$fixture" "$samples"
	run_test "$fixture: owners share 3 to 1" check_owners "$fixture"
	run_test "$fixture: a tail window leaves teardown out" check_tail "$fixture"
	run_test "$fixture: a pipe, -j 1 and -j 7 give the same bytes" check_same_bytes "$fixture"
done <<-EOF
	fp.data 2008
	dwarf.data 2115
	simpleperf.data 2076
EOF

# Builds ./busy, which works for some 50 ms and then tears down for as long. Given a number, it
# goes on for that many times as long.
build_busy() {
	need cc
	cc -x c -O0 -fno-omit-frame-pointer -o busy - <<-EOF
		#include <stdlib.h>
		#include <time.h>
		void spin(long ms) {
			for (clock_t end = clock() + ms * 1000; clock() < end;)
				for (volatile int i = 0; i < 500000; i++) {}
		}
		void frame(void) { spin(10); }
		void teardown(void) { spin(50); }
		int main(int argc, char **argv) {
			for (int i = 0; i < 5 * (argc > 1 ? atoi(argv[1]) : 1); i++)
				frame();
			teardown();
		}
	EOF
}

record() {
	perf record -q -N --no-bpf-event -F 2000 "$@"
}

# Sums folded stacks after dropping the frames of system code, which the two tools may name apart.
keep_own_frames() {
	awk '{
		weight = $NF; sub(/ [0-9]+$/, ""); stack = ""
		for (i = split($0, frames, ";"); i > 0; i--)
			if (frames[i] ~ /^(main|frame|teardown|spin)$/) stack = ";" frames[i] stack
		sums[stack] += weight
	} END { for (stack in sums) printf "%s %.0f\n", stack, sums[stack] }' | sort
}

fold_with_perf() {
	perf script -F period,ip,sym | awk '
		/^\t/ { stack = ";" $2 stack; next }
		NF { period = $1; next }
		{ print stack, period; stack = "" }'
}

expect_fold_like_perf() {
	run perfsift fold
	expect_status 0
	expect_contains "$stdout" ';main;frame;spin '
	expect_equal "$(keep_own_frames <<<"$stdout")" "$(fold_with_perf | keep_own_frames)"
}

check_live_fold() {
	need_recording "$@"
	build_busy
	record -e cpu-clock -g "$@" ./busy
	expect_fold_like_perf
}

run_test 'live: fold agrees with perf script' check_live_fold
run_test 'live: the same with -z' check_live_fold -z
run_test 'live: the same with --threads' check_live_fold --threads

test_live_a_pipe_and_a_tail_window() {
	need_recording
	build_busy
	record -e cpu-clock -g -o - ./busy | tee perf.data |
		run perfsift split '=main' - --tail 20ms --until-last '=frame' --format json
	expect_json '.rows[0].path[], (.rows | map(.path[]) | index("teardown"))' frame null
	expect_fold_like_perf
}

test_live_a_group_gives_an_event_per_member() {
	local group='{cpu-clock,page-faults}:S' event
	need_recording -e "$group"
	build_busy
	record -e "$group" ./busy
	for event in cpu-clock page-faults; do
		run perfsift top --event $event --format json
		expect_json '.total | "\(.samples) \(.weight)"' "$(perf script -F period,event |
			awk -v event=$event '$2 ~ event { n++; sum += $1 } END { printf "%d %.0f", n, sum }')"
	done
}

test_live_a_killed_recorder_leaves_its_samples() {
	local recorder
	need_recording
	build_busy
	perf record -q -N --no-bpf-event -F 2000 -e cpu-clock -g -m 2 ./busy 40 &
	recorder=$!
	until (($(stat -c %s perf.data 2>/dev/null || echo 0) > 30000)); do
		kill -0 $recorder
		sleep 0.05
	done
	mapfile -d ' ' -t workload <"/proc/$recorder/task/$recorder/children" || true
	kill -KILL $recorder "${workload[@]}"
	wait $recorder || true
	run perfsift split '=main' --format json
	expect_json '.rows[0].path[], .matched.samples > 100' frame true
	expect_warning 'killed|not finished|unfinished'
}

run_tests
