#!/usr/bin/env bash
# Exports, opened in the programs that they are for.
source "$(dirname "$0")/common.sh"

pprof() {
	go tool pprof -symbolize=none "$@" profile.pb.gz
}

test_pprof_has_our_totals() {
	need go
	local recording samples weight
	for recording in fp dwarf simpleperf; do
		total "$FIXTURES/$recording.data" | read -r samples weight
		perfsift export --to pprof "$FIXTURES/$recording.data" -o profile.pb.gz
		expect_contains "$(pprof -top -unit=ns)" "of ${weight}ns total"
		expect_contains "$(pprof -top -sample_index=samples)" "of $samples total"
	done
}

test_pprof_ranks_every_function_as_we_do() {
	need go
	set -- "$FIXTURES/dwarf.data" --names short --inline
	perfsift export --to pprof "$@" -o profile.pb.gz
	expect_equal "$(pprof -top -nodefraction=0 -sample_index=samples |
		sed -En 's/ \((partial-)?inline\)$//; s/^ *([0-9]+) +[^ ]+% +[^ ]+% +([0-9]+) +[^ ]+% +/\1 \2 /p' | sort)" \
		"$(perfsift top "$@" --format json |
			jq -r '.rows[] | "\(.self.samples) \(.total.samples) \(.name)"' | sort)"
}

test_pprof_gets_mappings_inlined_calls_lines_and_labels() {
	need go
	perfsift export --to pprof "$FIXTURES/dwarf.data" --thread toygame -o profile.pb.gz
	run pprof -raw
	expect_match "$stdout" '/toygame [0-9a-f]{40} \[FN\]\[FL\]\[LN\]\[IN\]'
	expect_match "$stdout" $'Physics::integrate[^\n]*toygame.cc:[1-9][^\n]*\n +Physics::step[^\n]*toygame.cc:[1-9]'
	expect_contains "$stdout" 'process:[toygame] thread:[toygame]'
	expect_match "$stdout" 'pid:\[[0-9]+\] tid:\[[0-9]+\]'
}

test_pprof_can_tell_waits_apart_and_divide() {
	need go
	make_waits
	perfsift export --to pprof --per 2 -o profile.pb.gz
	expect_contains "$(pprof -top -unit=us -tagfocus=state=off-cpu)" 'for 2600us, 72.22% of 3600us total'
}

test_names_cannot_reach_a_terminal_through_pprof() {
	need go
	make_hostile
	perfsift export --to pprof -o profile.pb.gz
	run pprof -raw
	expect_contains "$stdout" 'red�[31m�'
	expect_lacks "$stdout" $'\e'
}

test_speedscope_shows_our_costs() {
	need_browser
	make_game
	perfsift export --to speedscope -o profile.json
	run node "$NODE_TOOLS/speedscope.js" profile.json
	expect_stdout <<-EOF
		perf.data (cpu-clock) - speedscope
		40.00ms (67%) 40.00ms (67%) malloc
		30.00ms (50%) 20.00ms (33%) draw
		30.00ms (50%) 0.00ns (<0.01%) update
		60.00ms (100%) 0.00ns (<0.01%) main
	EOF
}

test_speedscope_is_in_order_of_time() {
	mkrec perf.data <<-EOF
		binary /bin/game main a b
		comm game
		mmap /bin/game
		sample main b time=30000
		sample main a time=10000
		sample main a time=40000 period=7
		sample main a time=20000
	EOF
	run perfsift export --to speedscope
	# shellcheck disable=SC2016 # jq's variable
	expect_json '.shared.frames as $frames | .profiles[] |
		.name, (.samples[] | map($frames[.].name) | join(";")), .weights, .endValue' \
		'game 100/100' 'main;a' 'main;b' 'main;a' '[2000,1000,7]' 3007
}

# Reads the tables by their schemas, as the viewer does.
# shellcheck disable=SC2016 # the variables are those of jq
gecko='def rows: .schema as $schema | .data | map(. as $row | $schema | map_values($row[.]));
	def samples: (.stackTable | rows) as $stacks | (.frameTable | rows) as $frames |
		.stringTable as $strings | .samples | rows[] |
		[.stack | recurse($stacks[.].prefix // empty) | $frames[$stacks[.].frame]] as $path |
		{ time, category: $path[0].category, names: [$path | reverse[] | $strings[.location]] };'

test_firefox_has_our_stacks() {
	set -- "$FIXTURES/simpleperf.data" --weight samples
	run perfsift export --to firefox "$@"
	expect_equal "$(json "$gecko"'[.threads[] | [.name] + (samples.names | map(sub(" \\(in .*"; ""))) |
		join(";")] | group_by(.)[] | "\(.[0]) \(length)"' | sort)" "$(perfsift fold "$@" | sort)"
}

test_firefox_has_the_structure_that_simpleperf_writes() {
	make_game
	run perfsift export --to firefox
	expect_json 'keys, .meta.version, .meta.presymbolicated, [.meta.categories[].name]' \
		'["libs","meta","pausedRanges","processes","threads"]' 24 true \
		'["User","Kernel","Native","DEX","OAT","Off-CPU","Other","JIT"]'
	expect_json '.threads[1] | keys, (.samples, .stackTable, .frameTable, .markers | .schema | keys_unsorted)' \
		'["frameTable","markers","name","pid","processType","registerTime","samples","stackTable","stringTable","tid","unregisterTime"]' \
		'["stack","time","responsiveness"]' '["prefix","frame","category"]' \
		'["location","relevantForJS","innerWindowID","implementation","optimizations","line","column","category","subcategory"]' \
		'["name","startTime","endTime","phase","category","data"]'
	expect_json '.threads[1] | .stringTable, [.frameTable.data[][7]]' \
		'["work (in /bin/game)","malloc (in /usr/lib/libc.so.6)","fault (in [kernel.kallsyms])"]' '[0,2,1]'
}

test_firefox_fills_waits_with_samples() {
	make_waits
	run perfsift export --to firefox
	expect_json "$gecko"'.meta.interval, (.threads[] | [samples | [.time, .category]], .markers.data[][1:3])' \
		1 '[[1,0],[2,5],[3,5],[4,5],[5,5],[6,5],[7,0]]' '[1.5,6.5]' '[7.1,7.3]'
}

test_firefox_bounds_the_samples_of_an_endless_wait() {
	make_waits 1000000000000000000
	run perfsift export --to firefox -o /dev/null
	expect_status 0
	expect_contains "$stderr" 'waits have a sample only every'
}

test_folded_text_has_no_times_for_firefox() {
	printf 'game;main;draw 3\nworker;work 4\n' >stacks.folded
	run perfsift export --to speedscope stacks.folded
	expect_json '[.profiles[].endValue] | add' 7
	run perfsift export --to firefox stacks.folded
	expect_status 2
	expect_contains "$stderr" 'it has no times'
}

test_to_is_both_the_format_and_the_end_of_the_window() {
	make_game
	run perfsift export --to 9ms --to speedscope
	expect_json '.profiles[].endValue' 10000000
	run perfsift export --to=speedscope --to 50%
	expect_json '.profiles[].endValue' 50000000
	run perfsift export --to 9ms
	expect_contains "$stderr" 'export needs --to pprof, speedscope or firefox'
	run perfsift export --to chrome
	expect_status 2
	run perfsift top --to pprof
	expect_status 2
}

test_the_number_of_threads_changes_nothing() {
	local format
	for format in pprof speedscope firefox; do
		set -- export --to "$format" "$FIXTURES/fp.data" "$FIXTURES/dwarf.data"
		cmp <(perfsift "$@" -j 1) <(PERFSIFT_BLOCK_SIZE=4096 perfsift "$@" -j 7)
	done
}

test_warnings_come_once_and_before_the_export() {
	cp "$FIXTURES/fp.data" perf.data
	mkdir empty
	run sh -c '"$0" export --to speedscope --symfs empty 2>&1' "$PERFSIFT"
	expect_status 0
	expect_match "$(head -n 1 "$stdout_file")" '^perfsift: warning: '
	expect_equal "$(tail -n 1 "$stdout_file" | jq '.profiles | length')" 2
}

test_rounding_that_misleads_is_warned_of() {
	printf 'main;a 140\nmain;b 40\nmain;c 20\n' >stacks.txt
	run perfsift fold stacks.txt --per 100
	expect_stdout <<<$'main;a 1\nmain;b 0\nmain;c 0'
	expect_contains "$stderr" 'changed the costs by 50%'
	run perfsift export --to pprof stacks.txt --per 100 -o cpu.pb.gz
	expect_contains "$stderr" 'changed the costs by 50%'
	run perfsift diff stacks.txt stacks.txt --per 100 --folded -
	expect_contains "$stderr" 'changed the costs by 50%'
	run perfsift fold stacks.txt --per 20
	expect_stdout <<<$'main;a 7\nmain;b 2\nmain;c 1'
	expect_equal "$stderr" ''
}

run_tests
