#!/usr/bin/env bash
# Sizes far above real use. Anything quadratic here would run for hours rather than seconds.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"

test_a_hundred_thousand_processes() {
	awk 'BEGIN {
		print "binary /bin/app main work\nmmap /bin/app"
		for (pid = 101; pid <= 100100; pid++) {
			print "fork pid=" pid, "ppid=" pid - 1, "ptid=" pid - 1
			print "mmap /lib/own.so start=" pid % 4096 * 4096, "size=4096 pid=" pid
			print "sample main work pid=" pid
		}
	}' | mkrec many.data
	run perfsift split main many.data --format json
	expect_json '.rows[] | [.path[0], .samples]' '["work",100000]'
	run perfsift info many.data --format json
	expect_json '.threads | length' 100000
}

test_a_million_maps_in_one_process() {
	awk 'BEGIN {
		for (i = 0; i < 1000000; i++) {
			start = sprintf("%.0f", 1048576 + i * 7919 % 1000000 * 4096)
			print "mmap /lib/" i % 2 ".so start=" start, "size=8192"
			if (i % 10 == 0)
				print "sample " start
			if (i % 1000 == 0)
				print "round"
		}
	}' | mkrec maps.data
	run perfsift top maps.data --format json
	expect_json '.rows[] | [.name, .self.samples]' '["[0.so]",100000]'
}

# peak_kib_after ROUNDS: of a report on a pid that runs a new program with 20 maps in each round.
peak_kib_after() {
	awk -v rounds="$1" 'BEGIN {
		print "binary /bin/app main work"
		for (round = 0; round < rounds; round++) {
			print "comm app exec\nmmap /lib/own.so start=4096 size=4096 times=20\nmmap /bin/app"
			print "sample main work\nround"
		}
	}' | mkrec long.data pipe
	env time -f %M -o peak "$PERFSIFT" fold -j 1 --weight samples --symfs binary_cache - < <(cat long.data) >folded
	expect_equal "$(<folded)" "app;main;work $1"
	cat peak
}

test_maps_that_no_sample_can_need_are_forgotten() {
	env time true 2>/dev/null || skip "needs GNU time"
	export ASAN_OPTIONS=${ASAN_OPTIONS:-}:quarantine_size_mb=0
	local short long
	short=$(peak_kib_after 25000) long=$(peak_kib_after 50000)
	expect_between $((long - short)) -20000 20000
}

test_a_stream_with_no_rounds_waits_in_a_scratch_file() {
	mkrec long.data pipe <<-EOF
		binary /bin/app main early late
		mmap /bin/app
		sample main early times=300000
		sample main late times=200000
	EOF
	mkdir room
	TMPDIR=$PWD/room run perfsift split main - --symfs binary_cache --format json < <(cat long.data)
	expect_json '.rows[] | [.path[0], .samples]' '["early",300000]' '["late",200000]'
	expect_equal "$(ls -A room)" ''
	TMPDIR=$PWD/nowhere run perfsift split main - < <(cat long.data || true)
	expect_status 2
	expect_contains "$stderr" nowhere
}

# A record has room for 8,000 addresses; deeper stacks come from unwinding, inlining and text.
deep_stacks() {
	awk 'BEGIN { for (n = 0; n < 200; n++) { for (i = 0; i < 10000; i++) printf "f%d;", i; print "leaf" n, 1 } }'
}

test_stacks_ten_thousand_deep() {
	deep_stacks >deep.folded
	run perfsift split =f0 deep.folded --depth 10000 --format json
	expect_json '[(.rows | length), (.rows[0].path | length)]' '[200,10000]'
	run perfsift top deep.folded --format json
	expect_json '.rows | length' 10200
	perfsift fold deep.folded --fold-recursion | cmp - <(LC_ALL=C sort deep.folded)
}

test_the_longest_chain_that_a_record_holds() {
	{
		printf 'binary /bin/app _start f\nmmap /bin/app\nsample _start'
		printf ' f%.0s' $(seq 8099)
		echo ' times=200'
	} | mkrec deep.data
	run perfsift callers f deep.data --depth 9000 --format json
	expect_json '.rows[] | [(.path | length), .samples]' '[8100,200]'
}

test_more_functions_than_sixteen_bits_count() {
	seq -f 'main;f%06.0f 1' 70000 >wide.folded
	perfsift fold wide.folded | cmp - wide.folded
}

test_a_snapshot_that_could_not_be_read_is_not_written() {
	{ seq -f 'event e%.0f type=4 config=1' 16385 && echo 'sample 4096'; } | mkrec events.data
	run perfsift pack events.data -o events.sift
	expect_status 2
	expect_contains "$stderr" "at most 16384 events"
	[[ ! -e events.sift ]]
}

test_a_deeply_nested_name_needs_no_deep_stack_of_the_caller() {
	local name
	name=_Z1f$(printf 'P%.0s' {1..8000})i
	echo "main;$name 1" >stacks
	mkrec data <<-EOF
		binary /app $name
		mmap /app
		sample $name
	EOF
	for input in stacks data; do
		run bash -c 'ulimit -s 256 && exec "$@"' - "$PERFSIFT" top -j1 "$input" --names raw --format csv
		expect_status 0
		expect_contains "$stdout" "$name"
	done
}

run_tests
