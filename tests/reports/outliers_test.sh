#!/usr/bin/env bash
source "$(dirname "$0")/../support/tap.sh"

# draw FIRST LAST SAMPLES STACK=SHARE...: writes rank-N.txt, each a seeded draw from these shares.
draw() {
	awk -v first="$1" -v last="$2" -v samples="$3" -v mix="${*:4}" 'BEGIN {
		srand(first + 1)
		kinds = split(mix, pairs, " ")
		for (k = 1; k <= kinds; k++) {
			split(pairs[k], pair, "=")
			stack[k] = pair[1]
			edge[k] = edge[k - 1] + pair[2]
		}
		for (rank = first; rank <= last; rank++) {
			split("", count)
			for (i = 0; i < samples; i++) {
				x = rand() * edge[kinds]
				for (k = 1; k < kinds && x >= edge[k]; k++) {}
				count[k]++
			}
			for (k = 1; k <= kinds; k++)
				print stack[k], count[k] + 0 >("rank-" rank ".txt")
			close("rank-" rank ".txt")
		}
	}'
}

usual=('main;solve;compute=50' 'main;solve;MPI_Barrier;poll=45' 'main;log=5')

outliers() {
	run perfsift outliers rank-* --label '\d+' --format json "$@"
}

alike_members_give_no_outliers() {
	draw 0 $(($1 - 1)) "$2" "${usual[@]}"
	outliers
	expect_json '.outliers, .classes[].ranges' '[]' "0-$(($1 - 1))"
}
run_test "1,000 alike members of 300 samples" alike_members_give_no_outliers 1000 300
run_test "300 alike members of 4 samples" alike_members_give_no_outliers 300 4
run_test "2 alike members of 30 samples" alike_members_give_no_outliers 2 30

test_a_rank_stuck_in_another_wait() {
	draw 0 63 500 "${usual[@]}"
	draw 17 17 500 'main;solve;MPI_Recv;poll=1'
	outliers
	expect_json '.classes[].ranges' 0-16,18-63 17
	expect_json '.outliers[] | .member, .path, .parts_at, .percent, .others_percent' \
		17 '["main","solve","MPI_Recv","poll"]' MPI_Recv 100 0
	run perfsift outliers rank-* --label 'rank-(\d+)'
	expect_match "$stdout" '17 .* 100.00% +0.00% +solve > MPI_Recv > poll'
	run perfsift outliers rank-* --label '\d+' --format csv
	expect_contains "$stdout" '17,1,500,stacks,100.00,0.00,main > solve > MPI_Recv > poll'
}

test_a_straggler_that_waits_least() {
	draw 0 31 1000 "${usual[@]}"
	draw 5 5 1000 'main;solve;compute=75' 'main;solve;MPI_Barrier;poll=20' 'main;log=5'
	outliers
	expect_json '.outliers[] | .member, .path[-1], .less.parts_at' 5 compute MPI_Barrier
	expect_between "$(json '.outliers[0].others_percent')" 48 52
	outliers --min-difference 40
	expect_json .outliers '[]'
}

test_a_straggler_among_ranks_that_sleep_has_more_cost() {
	draw 0 7 300 'main;compute=1'
	draw 3 3 900 'main;compute=1'
	outliers
	expect_json '.outliers[] | .member, .reason, .path[-1], .weight, .others_weight' 3 more-cost compute 900 300
	outliers --ignore-totals
	expect_json .outliers '[]'
}

test_a_member_with_no_samples() {
	draw 0 3 10 "${usual[@]}"
	draw 2 2 0 "${usual[@]}"
	outliers
	expect_json '.outliers[] | .member, .reason, .path' 2 no-samples '[]'
}

test_classes_come_largest_first_with_their_figures() {
	draw 0 2 100 'main;io=1'
	draw 3 9 200 'main;compute=1'
	draw 10 10 100 'main;lead=1'
	outliers --stats
	expect_json '.classes[] | [.ranges, .stats.samples, .stats.median, .stats.hottest]' \
		'["3-9",1400,200,"compute"]' '["0-2",300,100,"io"]' '["10",100,100,"lead"]'
	expect_json '[.outliers[].member]' '["10","0","1","2"]'
}

test_cull_drops_stacks_and_says_how_much() {
	printf 'main;work 100\nmain;MPI_Barrier;poll %d\n' 100 | tee rank-0 >rank-1
	printf 'main;work 100\nmain;MPI_Barrier;poll %d\n' 900 >rank-2
	outliers
	expect_json '.outliers[].member' 2
	outliers --cull MPI_Barrier
	expect_json '.outliers, .culled.weight, .total.weight' '[]' 1100 1400
	outliers --cull MPI_Barier
	expect_contains "$stderr" "did you mean"
}

test_names_that_change_between_builds_are_one() {
	echo 'main;step.isra.0 500' | tee rank-0 >rank-1
	echo 'main;step.llvm.1234 500' >rank-2
	outliers
	expect_json .outliers '[]'
}

test_an_unreadable_member_is_named_and_the_rest_go_on() {
	draw 0 2 100 "${usual[@]}"
	echo rubbish >rank-3
	outliers
	expect_json '.classes[].ranges, .unreadable[].member' 0-2 3
	expect_contains "$stderr" "rank-3: not a recording"
	outliers --strict
	expect_status 2
	run perfsift outliers absent-1 absent-2
	expect_status 2
}

test_threads_and_processes_are_members() {
	mkrec perf.data <<-EOF
		binary /bin/app main work lock
		comm app
		mmap /bin/app
		comm stuck tid=103
		sample main work tid=101 times=200
		sample main work tid=102 times=200
		sample main lock tid=103 times=200
	EOF
	run perfsift outliers --by thread --format json
	expect_json '.classes[0].ranges, (.outliers[] | .member, .name, .path[-1])' 101-102 103 stuck lock
	run perfsift outliers --by process --format json
	expect_json '.classes[].members' '["100"]'
	run perfsift outliers
	expect_status 2
}

test_labels_must_match_and_differ() {
	draw 0 1 10 "${usual[@]}"
	local label
	for label in '(' nothing rank; do
		run perfsift outliers rank-* --label "$label"
		expect_status 2
		expect_contains "$stderr" --label
	done
}

test_real_runs_are_alike_and_the_number_of_workers_changes_nothing() {
	run perfsift outliers "$FIXTURES"/{fp,dwarf,simpleperf}.data --format json
	expect_json .outliers '[]'
	export PERFSIFT_BLOCK_SIZE=4096
	local compare=(outliers "$FIXTURES"/{fp,dwarf}.data --by thread --stats --format json)
	expect_equal "$(perfsift "${compare[@]}" -j 7)" "$(perfsift "${compare[@]}" -j 1)"
}

test_the_largest_class_is_found_among_any_number() {
	local i
	for i in {1..200}; do
		printf 'main;common 3000\nmain;job%d %d\n' "$i" $((2000 + i)) >"odd$i"
	done
	for i in 10 100 190; do
		printf 'main;common 3000\nmain;work %d\n' $((2000 + i)) >"same$i"
	done
	run perfsift outliers odd* same* --format json
	expect_json '.classes | length, .[0].members' 201 '["same10","same100","same190"]'
}

test_warnings_follow_the_report() {
	run sh -c '"$0" outliers "$1" "$1" nowhere.data 2>&1' "$PERFSIFT" "$FIXTURES/fp.data"
	expect_match "$(head -n 1 "$stdout_file")" '^0 outliers among 2 members'
	expect_match "$(tail -n 1 "$stdout_file")" '^perfsift: warning: nowhere.data'
}

run_tests
