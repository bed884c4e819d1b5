#!/usr/bin/env bash
# Recordings made here and now, held against perf itself.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"

can_record -g || skip_all "needs the right to record"

cat >"$SCRATCH/work.c" <<-'EOF'
	#include <sys/wait.h>
	#include <time.h>
	#include <unistd.h>
	#define KEPT __attribute__((noinline))
	volatile long sink;
	KEPT void spin(int milliseconds)
	{
		for (clock_t end = clock() + milliseconds * 1000; clock() < end;)
			for (int i = 0; i < 200000; i++)
				sink += i;
	}
	KEPT void nest(int depth) { depth ? nest(depth - 1) : spin(5); sink++; }
	KEPT void frame(int n) { nest(n % 4); spin(2); sink++; }
	KEPT void teardown(void) { spin(150); sink++; }
	int main(void)
	{
		pid_t child = fork();
		for (int n = 0; n < 30; n++)
			frame(n);
		if (child) {
			wait(0);
			teardown();
		}
	}
EOF
cc -O0 -fno-omit-frame-pointer "$SCRATCH/work.c" -o "$SCRATCH/work"

record() {
	perf record -q -N -e cpu-clock -F 4000 -g "$@" -- "$SCRATCH/work"
}
live=$SCRATCH/live.data
record -o "$live"

# perf script's samples as folded lines. Its unresolved frames do not name their binary.
fold_perf_script() {
	perf script --no-inline -F comm,ip,sym -i "$1" 2>/dev/null | awk '
		function finish() { if (thread != "") count[thread stack]++; thread = stack = "" }
		/^\t/ { stack = ";" $2 stack; next }
		NF { finish(); thread = $1 }
		END { finish(); for (line in count) print line, count[line] }' | sort
}

test_fold_agrees_with_perf_script() {
	# Libraries are left unnamed on both sides: perf picks other aliases, and none in the vDSO.
	local own='s/;(main|frame|nest|spin|teardown)\b/;\x01\1/g; s/;[^;\x01 ][^; ]*/;?/g; s/\x01//g'
	sum() { sed -E "$own" | awk '{ count[$1] += $2 } END { for (line in count) print line, count[line] }' | sort; }
	fold_perf_script "$live" | sum >theirs
	perfsift fold "$live" --weight samples --names short -q | sum >ours
	expect_between "$(grep -c ';main;frame;nest;' ours)" 3 999
	diff theirs ours
}

test_a_tail_window_leaves_teardown_out() {
	run perfsift split =main "$live" --tail 100ms --format json
	expect_json '.rows[0].path[0]' teardown
	run perfsift split =main "$live" --tail 100ms --until-last =frame --format json
	expect_json '[.rows[0].path[0], .window.to - .window.from]' '["frame",100000000]'
	expect_lacks "$stdout" teardown
}

# same_bytes RECORDING
same_bytes() {
	local question
	for question in fold "samples --format json" "info --format json" "top --format json" \
		"split =main --depth 3 --tail 50% --until-last frame" "owners =spin --format csv"; do
		read -ra question <<<"$question"
		perfsift "${question[@]}" "$1" -j 1 >one 2>&1
		PERFSIFT_BLOCK_SIZE=4096 perfsift "${question[@]}" "$1" -j 7 >seven 2>&1
		perfsift "${question[@]}" - < <(cat "$1") >piped 2>&1
		cmp one seven
		cmp one piped
	done
}

test_a_pipe_and_any_number_of_threads_give_the_same_bytes() {
	same_bytes "$live"
}

test_so_does_a_recording_in_pipe_mode() {
	record -o - >pipe.data
	same_bytes pipe.data
}

test_so_does_a_compressed_recording() {
	need_recording -z
	record -z -o packed.data
	same_bytes packed.data
}

test_a_threads_directory_has_all_its_samples() {
	need_recording --threads
	record --threads -o folder
	run perfsift split =main folder --format json
	expect_json .total.samples "$(perf script -F tid -i folder 2>/dev/null | grep -c '[0-9]')"
	expect_between "$(json '.matched.samples / .total.samples')" 0.8 1
}

run_tests
