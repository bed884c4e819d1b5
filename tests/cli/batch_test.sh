#!/usr/bin/env bash
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"

GAME=$FIXTURES/fp.data

# run_batch [OPTION...] <<-EOF
run_batch() {
	cat >plan
	run perfsift batch plan "$GAME" --output-dir out "$@"
}

# expect_as_alone FILE COMMAND...
expect_as_alone() {
	perfsift "${@:2}" "$GAME" -q | cmp - "out/$1"
}

# expect_reports [FILE...]: the folder holds these, and the batch's own files.
expect_reports() {
	expect_equal "$(find out -type f -printf '%P\n' | sort)" \
		"$(printf '%s\n' "$@" index.html manifest.txt summary.csv summary.md | sort)"
}

test_each_report_is_what_its_command_gives_alone() {
	printf '[Drawing]\nmatch = Renderer::\n' >rules.ini
	PERFSIFT_BLOCK_SIZE=4096 run_batch -j 7 <<-EOF
		draw: split drawFrame --depth 2 --tail 300ms --until-last present
		inlined: split Physics::step --inline --format json
		lines: top --by line --format csv
		short: tree --names short --rename Renderer=R --format md
		parts: layers --rules rules.ini --per 100
		stacks: fold
		about: info
	EOF
	expect_status 0
	expect_as_alone draw.txt split drawFrame --depth 2 --tail 300ms --until-last present
	expect_as_alone inlined.json split Physics::step --inline --format json
	expect_as_alone lines.csv top --by line --format csv
	expect_as_alone short.md tree --names short --rename Renderer=R --format md
	expect_as_alone parts.txt layers --rules rules.ini --per 100
	expect_as_alone stacks.folded fold
	expect_as_alone about.txt info
}

test_results_that_are_no_tables_get_their_own_extensions() {
	run_batch --to 500ms <<-EOF
		page: flame
		still: flame -o picture.svg
		go: export --to pprof
		scope: export --to speedscope
		fox: export --to firefox
		kept: pack
	EOF
	expect_status 0
	expect_reports page.html picture.svg go.pb.gz scope.speedscope.json fox.json kept.sift
	expect_as_alone picture.svg flame --svg --to 500ms
	expect_as_alone scope.speedscope.json export --to speedscope --to 500ms
	expect_equal "$(perfsift fold out/kept.sift)" "$(perfsift fold "$GAME" --to 500ms)"
}

test_one_reading_of_a_pipe_serves_all() {
	printf '%s\n' 'all: top' 'end: top --tail 100ms' 'each: samples' >plan
	gzip <"$GAME" | perfsift batch plan - --output-dir out --symfs "$FIXTURES/binary_cache"
	expect_as_alone all.txt top
	expect_as_alone end.txt top --tail 100ms
	expect_as_alone each.txt samples
}

test_options_are_defaults_that_a_line_replaces() {
	run_batch --thread RenderThread --format json <<-EOF
		render: top
		main: top --thread toygame --format text
	EOF
	expect_as_alone render.json top --thread RenderThread --format json
	expect_as_alone main.txt top --thread toygame
}

test_a_pasted_command_may_name_the_same_input() {
	run_batch --symfs "$FIXTURES/binary_cache" <<-EOF
		old: callee-split "$GAME" "$FIXTURES/binary_cache" drawFrame
	EOF
	perfsift callee-split "$GAME" "$FIXTURES/binary_cache" drawFrame | cmp - out/old.txt
}

test_lines_are_read_as_people_write_them() {
	cat >typed <<-'EOF'
		Nightly reports
		name;command

		# comment
		a: split 'Renderer::drawFrame' # comment
		b = perfsift SPLIT "Renderer::"drawFrame
		  c	split Renderer::drawFrame
		d e:	split \
		    Renderer::drawFrame
		"f: g" split Renderer::drawFrame
		h;"split ""Renderer::drawFrame""";;
		top: split “Renderer::drawFrame”
		"i","split Renderer::drawFrame"
		j split =main
		k split re:^ma\w+n$
	EOF
	run_batch < <(printf '\xff\xfe' && sed 's/$/\r/' typed | iconv -t UTF-16LE)
	expect_status 0
	expect_contains "$stderr" "plan:1: 'Nightly reports' names no command"
	for name in a b c d-e f-g h top i; do
		expect_as_alone $name.txt split Renderer::drawFrame
	done
	expect_as_alone j.txt split '=main'
	expect_as_alone k.txt split 're:^ma\w+n$'
}

test_a_faulty_line_is_named_and_loses_no_other() {
	while IFS='|' read -r line message; do
		rm -rf out
		run_batch <<<"$line"$'\ngood: top'
		expect_status 2
		expect_contains "$stderr" "plan:1: $message"
		expect_reports good.txt
	done <<-EOF
		x: splt main|unknown command 'splt'; did you mean 'split'?
		x: split 'main|a quote is not closed
		x: split|split needs
		x: top --by nothing|--by takes
		x: top --help|--help makes no report
		x: top --symdir .|--symdir holds for all reports
		x: split operator new|'new' would be a recording
		x: batch plan|batch cannot be part of a batch
		x: top --event cycles|$GAME: it has no event
		x: layers --rules nowhere.ini|nowhere.ini
		x: perfsift|no command follows
		top --by binary|the report needs a name
		...: top|the name needs a letter
		$(printf 'x%.0s' {1..300}): top|a file's name takes at most
		x: top -o ../up.txt|-o takes the name of a file in the output folder
		x: top -o -|-o takes the name
		Manifest: top|Manifest.txt is the batch's own file
		summary: top --format csv|summary.csv is the batch's own file
	EOF
}

test_a_pattern_that_matches_nothing_exits_with_1() {
	run_batch <<-EOF
		none: split nowhere
		all: split =thread_start --weight samples
	EOF
	expect_status 1
	expect_reports all.txt
	expect_lines "$(cut -d, -f1-6 out/summary.csv)" name,status,total_weight,matched_weight,matched_percent,file \
		'none,no match,,,,' all,ok,2008,1221,60.81,all.txt
	expect_contains "$(<out/summary.md)" '| none | no match |'
}

test_files_stay_in_the_folder_and_never_clash() {
	run_batch <<-EOF
		../../up/there: top
		Hot: top
		hot: tree
		mine: top -o HOT.txt
		chosen: fold -o stacks.out
	EOF
	expect_status 2
	expect_contains "$stderr" 'plan:3: line 2 already writes hot.txt'
	expect_contains "$stderr" 'plan:4: line 2 already writes HOT.txt'
	expect_reports up-there.txt Hot.txt stacks.out
	expect_as_alone Hot.txt top
}

test_no_input_is_replaced() {
	cp "$GAME" perf.data
	printf '%s\n' 'jobs: top' 'x: top -o perf.data' >jobs.txt
	cp jobs.txt kept
	run perfsift batch jobs.txt --output-dir .
	expect_status 2
	cmp jobs.txt kept
	cmp perf.data "$GAME"
}

test_the_manifest_has_the_command_the_version_the_inputs_and_their_build_ids() {
	run_batch "$FIXTURES/dwarf.data" --focus 'a b' <<<'hot: top'
	manifest=$(<out/manifest.txt)
	expect_match "$manifest" "Command: perfsift batch plan .*dwarf.data'? --output-dir out --focus 'a b'"
	expect_contains "$manifest" "$(perfsift --version)"
	expect_contains "$manifest" "Input: $GAME"
	for folder in "$FIXTURES"/binary_cache/*/; do
		expect_contains "$manifest" "$(basename "$folder")"
	done
}

test_an_unusable_batch_file_writes_nothing() {
	run_batch <<<'# nothing'
	expect_status 2
	expect_contains "$stderr" 'plan: no reports'
	run_batch < <(printf 'r%d: top\n' {0..1000})
	expect_contains "$stderr" 'more than 1000 reports'
	[[ ! -e out ]] || fail "the folder was made"
}

test_no_report_replaces_the_rules_of_another() {
	mkdir out
	printf '[All]\nmatch = re:.\n' | tee kept >out/rules.txt
	run_batch <<-EOF
		rules: top
		parts: layers --rules out/rules.txt
	EOF
	expect_status 2
	expect_contains "$stderr" 'plan:1: out/rules.txt: the output would replace an input'
	cmp kept out/rules.txt
	expect_reports parts.txt rules.txt
}

test_options_for_tables_pass_other_files_by() {
	run_batch --format json --top 3 <<-EOF
		hot: top
		page: flame
		cpu: export --to pprof
	EOF
	expect_status 0
	expect_as_alone hot.json top --format json --top 3
	expect_as_alone page.html flame
	expect_as_alone cpu.pb.gz export --to pprof
}

test_the_extension_of_a_lines_output_chooses_its_format() {
	run_batch --format json <<<'hot: top -o hot.csv'
	expect_as_alone hot.csv top --format csv
}

test_the_columns_of_a_sheet_are_found_by_name() {
	local sheet
	for sheet in 'name,command,Remarks\nhot,top --thread Render,checked\n' \
		'Nightly;;\nOwner;Command ;NAME\n"two\nlines";"top --thread ""Render""";hot\nonly a remark;;\n' \
		'\tcommand\tname\n\ttop --thread Render\thot\n# a comment\n' 'command,name\ntop --thread Render,hot\n'; do
		run_batch < <(printf %b "$sheet")
		expect_status 0
		expect_reports hot.txt
		expect_as_alone hot.txt top --thread Render
	done
	run_batch <<<$'name,command,remark\nhot,top --tid 1,2,checked'
	expect_contains "$stderr" 'plan:2: the row has more cells than the header'
}

test_a_thousand_lines_need_few_descriptors() {
	echo 'main;draw 3' >stacks
	{ printf 'top%d: top\n' {1..500} && printf 'all%d: samples\n' {1..500}; } >plan
	(ulimit -n 256 && perfsift batch -q plan stacks --output-dir out)
	expect_equal "$(grep -c ,ok, out/summary.csv)" 1000
	(ulimit -n 256 && head -n 500 plan | perfsift batch -q /dev/fd/3 - --output-dir piped 3<&0 <stacks)
	cmp out/top500.txt piped/top500.txt
}

test_any_blank_in_a_name_becomes_a_dash() {
	run_batch <<<$'hot\u00a0spots: top'
	expect_reports hot-spots.txt
}

run_tests
