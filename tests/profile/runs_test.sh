#!/usr/bin/env bash
# A process is not its pid, and a snapshot of several runs answers as its recordings do.
source "$(dirname "$0")/../support/tap.sh"

# cc1 and then ld have the pid 500, and each calls present twice.
reused_pid() {
	mkrec "$1" <<-EOF
		binary /bin/tool main draw present
		comm make pid=1
		fork pid=500 ppid=1 ptid=1
		set pid=500
		comm cc1 exec
		mmap /bin/tool
		sample main present
		sample main draw times=3
		sample main present
		exit
		fork pid=500 ppid=1 ptid=1 time=9000000
		comm ld exec
		mmap /bin/tool
		sample main present
		sample main draw
		sample main present
	EOF
}

# uneven FILE SEED: weights differ from sample to sample, and cost from phase to phase.
uneven() {
	{
		printf '%s\n' 'binary /bin/game main draw update' 'comm game' 'mmap /bin/game'
		for ((i = 0; i < 300; i++)); do
			echo "sample main draw period=$(((i * i * $2) % 977 + (i - i % 60) * 5 + 1))"
			echo "sample main update period=$(((i * $2) % 313 + 1)) tid=101"
		done
	} | mkrec "$1"
}

ask() {
	perfsift "${@:2}" -q --format json | jq -c "$1"
}

test_processes_that_had_one_pid_in_turn_stay_apart() {
	reused_pid data
	perfsift pack data -o run.sift
	for input in data run.sift; do
		expect_equal "$(ask '[.threads[] | [.process, .pid, .samples]]' info $input)" '[["cc1",500,5],["ld",500,3]]'
		expect_equal "$(ask '[.rows[] | [.name, .pid, .self.samples]]' top --by pid $input)" \
			'[["cc1 (500)",500,5],["ld (500.1)",500,3]]'
		expect_equal "$(ask '[.rows[] | .count, .duration.max] | [.[0], .[1] < 9000]' spans --marker present --marker-scope thread $input)" '[1,true]'
		expect_equal "$(ask .ranges.count spans --marker present $input)" 2
		expect_equal "$(perfsift fold --root-by tid --only main --weight samples $input)" $'cc1-500/500;main 5\nld-500.1/500.1;main 3'
		expect_equal "$(perfsift export --to firefox $input | jq -c '[.threads[] | [.name, .pid]]')" '[["cc1",500],["ld","500.1"]]'
		expect_equal "$(perfsift export --to speedscope $input | jq -c '[.profiles[].name]')" '["cc1 500/500","ld 500.1/500.1"]'
		expect_equal "$(ask '[.classes[].members[]] | sort' outliers --by process $input)" '["500","500.1"]'
	done
}

test_threads_of_different_runs_stay_apart() {
	uneven a.data 3
	uneven b.data 5
	expect_equal "$(ask '[.rows[].name] | sort' top --by tid --tid 100 a.data b.data)" '["game (100)","game (100.1)"]'
	expect_equal "$(ask '[.rows[] | [.name, .self.samples]] | sort' top --by recording a.data b.data)" '[["a.data",600],["b.data",600]]'
	expect_equal "$(ask '.threads | length' info a.data b.data)" 4
}

test_a_snapshot_of_several_runs_answers_as_its_recordings() {
	uneven a.data 3
	uneven b.data 5
	reused_pid c.data
	perfsift pack a.data b.data -o ab.sift
	perfsift pack ab.sift c.data -o all.sift
	while read -ra question; do
		expect_equal "$(ask 'del(.warnings)' "${question[@]}" all.sift)" "$(ask 'del(.warnings)' "${question[@]}" a.data b.data c.data)"
	done <<-EOF
		top --by recording
		top --by tid
		split main --tail 10%
		tree --thread-of update
		outliers --stats
		outliers --by thread
		fold --root-by tid
	EOF
}

test_a_comparison_of_snapshots_has_the_intervals_of_their_recordings() {
	local numbers='[.overall, .rows]'
	for seed in 3 5 7 11; do
		uneven $seed.data $seed
	done
	for option in --quiet --no-time; do
		perfsift pack $option 3.data 5.data -o base.sift
		perfsift pack $option 7.data 11.data -o head.sift
		perfsift pack $option 3.data -o 3.sift
		perfsift pack $option 7.data -o 7.sift
		expect_equal "$(ask "$numbers" diff base.sift head.sift)" "$(ask "$numbers" diff 3.data 5.data --vs 7.data 11.data)"
		expect_equal "$(ask "$numbers" diff 3.sift 7.sift)" "$(ask "$numbers" diff 3.data 7.data)"
	done
}

test_a_snapshot_remembers_how_it_was_packed() {
	uneven data 3
	perfsift pack data --tail 200us --thread game --label abc123 -o run.sift
	run perfsift info run.sift
	expect_contains "$stdout" "the last 0.0002 s"
	expect_contains "$stdout" "--thread game"
	expect_contains "$stdout" abc123
}

test_threads_and_frames_can_be_chosen() {
	mkrec data <<-EOF
		binary /bin/game main draw update idle
		mmap /bin/game
		comm main
		comm render tid=101
		comm audio tid=102
		sample main update
		sample main draw tid=101
		sample main idle tid=101 times=2
		sample main idle tid=102 times=4
	EOF
	expect_equal "$(perfsift fold --weight samples --thread-of draw --tail 5us data)" 'render;main;idle 2'
	expect_equal "$(ask '[.rows[].name]' top --by thread --exclude-thread audio --exclude-thread main data)" '["render"]'
	expect_equal "$(perfsift fold --weight samples --root-by none --only draw --only update data)" $'[hidden] 6\ndraw 1\nupdate 1'
}

run_tests
