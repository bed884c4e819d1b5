#!/usr/bin/env bash
source "$(dirname "$0")/runs.sh"

test_functions_are_ranked_by_change_and_noise_is_marked() {
	game a.data 100 50 10
	game b.data 150 51
	run perfsift diff a.data b.data --format json
	expect_json '.rows[:3][] | [.name, .self.change / 1e6, .self.status, .self.significant]' \
		'["shade",1000,"grew",true]' '["malloc",-200,"vanished",true]' '["physics",20,"grew",false]'
	expect_json '.rows[0].self | .percent, (.interval | map(. / 1e6 | round))' 50 '[861,1139]'
	run perfsift diff b.data a.data --top 2
	expect_match "$stdout" 'appeared +\+200.00 ms +malloc'
	expect_match "$stdout" '2,020.00 ms +2,000.00 ms +-20.00 ms +<4 more>'
	run perfsift diff a.data b.data --sort total --format json
	expect_json '[.rows[:3][].name]' '["shade","main","draw"]'
}

test_the_regression_is_followed_to_the_deepest_frame() {
	game a.data 100 50
	game b.data 150 52
	run perfsift diff a.data b.data --format json
	expect_json '.regression | .culprit, [.trail[].name]' shade '["main","draw","shade","<self>"]'
	run perfsift diff a.data b.data
	expect_contains "$stdout" 'leads to shade, in its own code'
}

test_it_is_found_where_a_gain_elsewhere_hides_it() {
	game a.data 100 100
	game b.data 150 40
	run perfsift diff a.data b.data --format json
	expect_json '[.regression.trail[].name]' '["main","draw","shade","<self>"]'
}

test_it_is_followed_when_only_the_self_cost_is_beyond_noise() {
	local samples callers
	callers=$(echo f{1..100})
	for samples in 20 24; do
		{
			echo "binary /bin/game main shade idle $callers"
			echo 'mmap /bin/game'
			for _ in {1..20}; do
				echo "sample main $callers idle times=50"
				echo "sample main shade times=$samples"
			done
		} | mkrec $samples.data
	done
	run perfsift diff 20.data 24.data --format json
	expect_json '.rows[0] | .name, .self.significant, .total.significant' shade true false
	expect_json .regression.culprit shade
}

test_it_stops_where_no_callee_explains_most_of_it() {
	game a.data 50 10 50
	EVENT='cpu-clock period=2000000' game b.data 50 10 50
	run perfsift diff a.data b.data --format json
	expect_json '[.regression.trail[].name]' '["main","draw"]'
}

test_runs_that_differ_among_themselves_hide_a_change() {
	games a 60 140 100
	games b 80 160 120
	run perfsift diff a?.data --vs b?.data --format json
	expect_json '.regression, (.rows[0] | .name, .self.change / 1e6, .self.significant)' null shade 400 false
	run perfsift diff a3.data b3.data --format json
	expect_json '.regression.culprit' shade
}

test_what_is_in_every_run_of_one_side_is_no_noise() {
	local run=0 malloc
	games a 100 100 100
	for malloc in 1 4 40; do
		game "b$((run += 1)).data" 100 50 "$malloc"
		MORE='sample main draw malloc' game "c$run.data" 100 50
	done
	run perfsift diff a?.data --vs b?.data --format json
	expect_json '.rows[0] | .name, .self.status, .self.significant' malloc appeared true
	run perfsift diff b?.data --vs a?.data --format json
	expect_json '.rows[0].self | .status, .significant' vanished true
	run perfsift diff a?.data --vs c?.data
	expect_match "$stdout" 'appeared, rare .*malloc'
	run perfsift diff a?.data --vs b3.data a?.data
	expect_match "$stdout" 'appeared, noise .*malloc'
}

test_noise_whose_interval_excludes_zero_is_explained() {
	game a.data 100 50 10
	game b.data 107 50 10
	run perfsift diff a.data b.data
	expect_match "$stdout" '\+7.00% +\+0.[0-9]+% .* noise\* .*shade'
	expect_contains "$stdout" 'noise*: its interval excludes zero, but by chance alone so do up to 5% of the 4 rows'
	run perfsift diff a.data a.data
	expect_lacks "$stdout" 'noise*'
}

test_owners_and_callers_are_compared() {
	local run
	for run in 1 2; do
		game "a$run.data" 100 50 10
		MORE='sample main physics malloc times=300' game "b$run.data" 100 50 10
	done
	run perfsift diff a?.data --vs b?.data --owners @alloc --format json
	expect_json '.overall.change / 1e6, .regression.culprit, (.rows[] | [.path, .status])' 300 physics \
		'[["physics"],"appeared"]' '[["draw"],"same"]'
	run perfsift diff a?.data --vs b?.data --owners malloc --skip physics
	expect_contains "$stdout" "Changes in the owners of 'malloc'"
	expect_match "$stdout" 'appeared +main'
	run perfsift diff a?.data --vs b?.data --callers malloc --depth 2
	expect_match "$stdout" 'appeared +physics < main'
	run perfsift diff a?.data --vs b?.data --callers main
	expect_lacks "$stdout" 'No total cost has grown'
	run perfsift diff a?.data --vs b?.data --callers malloc --owners malloc
	expect_status 2
	run perfsift diff a?.data --vs b?.data --skip physics
	expect_status 2
}

test_split_compares_callees() {
	game a.data 100 50
	game b.data 150 10 5
	run perfsift diff a.data b.data --split draw --format json
	expect_json '.overall.change / 1e6, .regression.culprit, (.rows[] | [.path, .status])' 1100 shade \
		'[["shade"],"grew"]' '[["malloc"],"appeared"]' '[["blit"],"same"]'
	run perfsift diff a.data b.data --split main --depth 2 --format json
	expect_json '[.rows[:2][].path], [.regression.trail[].name]' \
		'[["draw","shade"],["physics","<self>"]]' '["main","draw","shade","<self>"]'
	run perfsift diff a.data b.data --split phisics
	expect_status 1
	expect_contains "$stderr" "did you mean 'physics'"
}

test_rules_compare_layers() {
	game a.data 100 50 10
	game b.data 100 50 40
	rules '[Drawing]' 'match = draw' '[Heap]' 'match = bin:libheap'
	run perfsift diff a.data b.data --rules rules.ini --format json
	expect_json '.regression.culprit, (.rows[] | [.path[0], .change / 1e6])' malloc \
		'["Heap",600]' '["<other>",0]' '["Drawing",0]'
	run perfsift diff a.data b.data --rules rules.ini --any-frame --format json
	expect_json '.rows[0].path[0]' Drawing
}

test_folded_stacks_have_the_mean_of_each_side() {
	game a1.data 100 50 10
	game a2.data 110 50 10
	game b.data 150 0
	run perfsift diff a?.data --vs b.data --weight samples --base-per 1 --per 2 --folded -
	expect_stdout <<-EOF
		game;main;physics 1000 0
		render;main;draw;blit 1000 500
		render;main;draw;malloc 200 0
		render;main;draw;shade 2100 1500
	EOF
}

test_folded_input_keeps_its_first_word_once() {
	echo 'main;work 10' >a.txt
	echo 'main;work 30' >b.txt
	run perfsift diff a.txt b.txt --folded - --flame page.html
	expect_stdout <<<'main;work 10 30'
	expect_contains "$(<page.html)" '"drawsGroups":false'
}

test_the_flame_page_has_both_sides_and_names_stay_text() {
	game a.data 100 50 10
	game b.data 150 50
	run perfsift diff a.data b.data --flame page.html --rename 'shade=</script><b>'
	expect_contains "$stdout" 'Changes in'
	expect_contains "$(<page.html)" 'Before: a.data'
	expect_lacks "$(<page.html)" '</script><b>'
}

# build FILE FOLDER PID WORK LAMBDA PIECE
build() {
	mkrec "$1" simpleperf <<-EOF
		binary $2/app main $4 "$5" $6
		set pid=$3 tid=$3
		comm binder:$3_1
		mmap $2/app
		sample main $4 times=20
		sample main $4 $6 times=10
		sample main "$5" times=5
	EOF
}

test_keys_stay_the_same_across_builds() {
	build a.data /old 4021 work.isra.0 'f::{lambda()#1}::g' work.cold
	build b.data /new 5113 work.llvm.8812 'f::{lambda()#2}::g' work.part.3
	run perfsift diff a.data b.data --weight samples --folded -
	expect_stdout <<-'EOF'
		binder:PID_1;main;f::{lambda()}::g 5 5
		binder:PID_1;main;work 30 30
	EOF
	run perfsift diff a.data b.data --weight samples --format json
	expect_json '.rows[] | select(.name == "work") | .total.before, .self.after' 30 30
}

test_each_side_takes_its_own_symbols() {
	for side in old new; do
		mkrec "$side.data" symfs="$side" <<-EOF
			binary /bin/app main in_$side
			mmap /bin/app
			sample main in_$side times=50
		EOF
	done
	run perfsift diff old.data new.data --base-symfs old --symfs new --format json
	expect_json '.rows[:2][] | [.name, .self.status]' '["in_new","appeared"]' '["in_old","vanished"]'
}

test_unlike_units_are_not_subtracted() {
	game a.data 100 50
	EVENT=cycles game b.data 100 50
	run perfsift diff a.data b.data
	expect_status 2
	expect_contains "$stderr" 'different units'
	run perfsift diff "$FIXTURES/fp.data" "$FIXTURES/dwarf.data"
	expect_status 0
	expect_contains "$stdout" 'Not comparable: the call graph'
}

test_two_recordings_of_one_program_differ_only_by_noise() {
	run perfsift diff "$FIXTURES/fp.data" "$FIXTURES/simpleperf.data" --format json
	expect_json '.comparable, .regression, ([.rows[] | select(.self.significant)] | length)' true null 0
}

test_no_output_depends_on_the_number_of_threads() {
	for format in text json csv md; do
		for jobs in 1 7; do
			PERFSIFT_BLOCK_SIZE=4096 perfsift diff -q "$FIXTURES/fp.data" "$FIXTURES/simpleperf.data" \
				--base-per 2 --per 1 -j "$jobs" --format "$format" -o "$jobs.out" \
				--folded "$jobs.txt" --flame "$jobs.html"
		done
		cat 1.* | cmp - <(cat 7.*)
	done
}

test_bad_usage_is_refused() {
	game a.data 100 50
	for words in a.data 'a.data a.data a.data' 'a.data a.data --depth 2' \
		'a.data a.data --split a --rules b' 'a.data a.data --folded a.data'; do
		# shellcheck disable=SC2086 # a list of words
		run perfsift diff $words
		expect_status 2
	done
}

test_what_has_appeared_has_no_percentages() {
	echo 'main;old 30' >before.txt
	printf 'main;old 30\nmain;new 10\n' >after.txt
	run perfsift diff before.txt after.txt --format csv
	expect_contains "$stdout" $'\n0,10,10,,,,"appeared'
}

test_a_change_whose_noise_is_unknown_is_not_called_noise() {
	printf 'main;draw 3000\nmain;step 1000\n' >before.txt
	printf 'main;draw 9000\nmain;step 1000\n' >after.txt
	run perfsift diff before.txt after.txt
	expect_contains "$stdout" 'In all: +6,000 samples, with unknown noise'
	expect_match "$stdout" '\+6,000 +\+200.00% +grew, untested'
	expect_contains "$stdout" 'The largest regression leads to draw'
	run perfsift diff before.txt after.txt --format json
	expect_json '.rows[0].self | [.status, .significant]' '["grew",false]'
}

run_tests
