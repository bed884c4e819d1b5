#!/usr/bin/env bash
# No file is lost or leaked: what outputs may replace, what they hold, and inputs that change.
# shellcheck source=tests/support/live.sh
source "$(dirname "$0")/../support/live.sh"

GAME=$FIXTURES/fp.data

stacks() {
	echo 'main;draw 30' >stacks
}

test_the_output_cannot_replace_the_input() {
	stacks
	run perfsift top stacks -o stacks
	expect_status 2
	expect_equal "$(<stacks)" 'main;draw 30'
}

test_no_output_replaces_a_recording() {
	stacks
	cp "$GAME" plain
	gzip <"$GAME" >zipped
	cp "$FIXTURES/simpleperf.data" data
	echo samples >data.0
	printf '\x0a\x04\x08\x01\x10\x02\x32\x00' >go.pprof
	ln -s plain link
	printf '[all]\nmax-share = 100%%\n' >rules
	cksum plain zipped data data.0 go.pprof >before
	for file in plain zipped data data.0 go.pprof link; do
		for command in 'flame -o' 'pack -o' 'gate --rules rules --junit' 'gate --rules rules --summary'; do
			# shellcheck disable=SC2086 # several words
			run perfsift $command $file stacks
			expect_status 2
			expect_contains "$stderr" "$file: the output would replace a recording"
		done
	done
	cksum plain zipped data data.0 go.pprof | cmp - before
}

test_only_pack_replaces_a_snapshot() {
	stacks
	perfsift pack stacks -o run.sift
	run perfsift top stacks -o run.sift
	expect_contains "$stderr" 'would replace a snapshot'
	perfsift pack - -o run.sift <<<'main;idle 4'
	expect_equal "$(perfsift fold run.sift)" 'main;idle 4'
}

test_exports_can_be_made_again() {
	for _ in 1 2; do
		perfsift export --to pprof "$GAME" -o cpu.pb.gz
		perfsift samples "$GAME" -o text
	done
	expect_equal "$(perfsift fold -q cpu.pb.gz)" "$(perfsift fold -q "$GAME")"
}

test_an_open_descriptor_is_written_to() {
	stacks
	ln -s /dev/stderr link
	for name in /dev/stdout /dev/stderr /dev/fd/1 /proc/self/fd/2 /dev/fd/7 link; do
		{ echo before && perfsift fold stacks -o $name && echo after; } >log 2>&1 7>&1
		expect_lines "$(<log)" before 'main;draw 30' after
	done
	run perfsift fold stacks -o /dev/fd/9
	expect_contains "$stderr" '/dev/fd/9: cannot write: Bad file descriptor'
}

test_a_symbolic_link_stays_one() {
	stacks
	mkdir far
	ln -s far/new first
	ln -s first second
	for _ in 1 2; do
		perfsift fold stacks -o second
		expect_equal "$(readlink second) $(readlink first) $(<far/new)" 'first far/new main;draw 30'
	done
}

test_a_bind_mounted_file_is_written() {
	unshare -rm true 2>/dev/null || skip "needs a mount namespace"
	stacks
	mkdir folder
	seq 100 | tee outer other >/dev/null
	touch inner folder/inner
	# shellcheck disable=SC2016 # for the inner shell
	unshare -rm sh -ec 'mount --bind outer inner; "$0" fold stacks -o inner
		mount --bind folder folder; mount -o remount,bind,ro folder; mount --bind other folder/inner
		"$0" fold stacks -o folder/inner' "$PERFSIFT"
	expect_lines "$(cat outer other)" 'main;draw 30' 'main;draw 30'
	expect_lines "$(find . -name '.perfsift*')"
}

# The writer's open of the pipe returns once the program has opened its output, and then its input.
no_file_is_left_by() {
	mkfifo input
	set -m
	"$PERFSIFT" top input -o report &
	exec 3>input
	[[ $1 != KILL || $(ls -A) == input ]] || { kill $! && skip "needs nameless files"; }
	kill -"$1" $!
	wait $! || status=$?
	expect_equal "$status $(ls -A)" "$((128 + $(kill -l "$1"))) input"
}
for signal in INT USR1 KILL; do
	run_test "SIG$signal leaves no file" no_file_is_left_by $signal
done

test_a_write_that_fails_early_is_named() {
	run bash -c 'ulimit -f 1; "$@"' - "$PERFSIFT" samples -q "$GAME" "$GAME" -o out
	expect_equal "$status $stderr" '2 perfsift: out: cannot write: File too large'
	run bash -c 'ulimit -f 1; "$@" >out' - "$PERFSIFT" samples -q "$GAME" "$GAME"
	expect_equal "$status $stderr" '2 perfsift: standard output: cannot write: File too large'
}

test_a_full_disk_leaves_no_half_of_a_summary() {
	printf '[all]\nmax-share = 100%%\n' >rules
	printf '%01000d\n' 0 | tee before >summary
	run bash -c 'ulimit -f 1; "$@" >/dev/null' - "$PERFSIFT" gate -q --rules rules "$GAME" --summary summary
	expect_equal "$status $stderr" '2 perfsift: summary: cannot write: File too large'
	cmp before summary
}

test_the_extension_chooses_the_format() {
	stacks
	for format in csv json md; do
		perfsift top stacks -o hot.$format
		perfsift top stacks --format $format | cmp - hot.$format
	done
	perfsift top stacks --format text -o hot.csv
	perfsift top stacks | cmp - hot.csv
}

# keeps_of COMMAND-LINE WANTED
keeps_of() {
	printf '# cmdline : %s\napp 1 1.0: 1 cpu-clock: 10 main (/app)\n' "$1" >text
	perfsift pack text -o run.sift
	run perfsift info run.sift --format json
	expect_json .recording.command_line "$2"
}
left='[arguments left out]'
run_test "arguments after dashes" keeps_of 'perf record -g -- ./a -p secret' "perf record -g -- ./a $left"
run_test "arguments without dashes" keeps_of 'perf record -e cycles -g a -- secret' "perf record -e cycles -g a $left"
run_test "arguments after an unknown option" keeps_of 'perf record --new x a secret' "perf record --new x $left"
run_test "no arguments" keeps_of 'simpleperf record -f 99 --app x -g' 'simpleperf record -f 99 --app x -g'

test_arguments_are_published_only_on_request() {
	printf '# cmdline : perf record app secret\napp 1 1.0: 1 cpu-clock: 10 main (/app)\n' >text
	printf '%s\n' 'about: info' 'fox: export --to firefox' >plan
	perfsift pack --keep-arguments text text -o kept.sift
	for input in text kept.sift; do
		expect_contains "$(perfsift info $input)" secret
		expect_lacks "$(perfsift pack $input | perfsift info -)" secret
		expect_lacks "$(perfsift export --to firefox $input)" secret
		expect_contains "$(perfsift export --to firefox $input --keep-arguments)" secret
		perfsift batch plan $input --output-dir out
		expect_lacks "$(cat out/*)" secret
		perfsift batch plan $input --output-dir out --keep-arguments
		expect_contains "$(<out/about.txt)" secret
	done
}

# while_reading FILE COMMAND...: runs the command when `samples` has begun, and waits for its reader.
while_reading() {
	{
		"$PERFSIFT" samples "$1" -q 2>errors && echo 0 >code || echo $? >code
	} | {
		read -r _
		"${@:2}"
		cat >rest
	}
}

a_change_is_an_error() {
	mkrec big <<<'sample 0x1000 0x2000 0x3000 times=100000'
	mkrec other <<<'sample 0x1001 0x2001 0x3001 times=100001'
	[[ $1 == recording ]] || perfsift "$1" -q big -o made
	[[ $1 == recording ]] || mv made big
	while_reading big "${@:3}"
	expect_equal "$(<code) $(<errors)" "2 perfsift: big: the file $2 while it was being read"
}
run_test "a recording that is emptied" a_change_is_an_error recording shrank truncate -s 0 big
run_test "a recording that loses a few bytes" a_change_is_an_error recording shrank truncate -s -8 big
run_test "a recording that is copied over" a_change_is_an_error recording changed dd if=other of=big conv=notrunc
run_test "a snapshot that is cut" a_change_is_an_error pack shrank truncate -s -8 big

test_a_file_that_only_grows_is_read_as_it_was() {
	seq -f 'main;f%g 1' 50000 >stacks
	while_reading stacks sh -c 'echo "main;late 1" >>stacks'
	expect_equal "$(<code) $(grep -c ' f[0-9]' rest) $(sed -n /late/p rest)" '0 50000 '
}

test_a_binary_that_is_copied_over_is_an_error() {
	mkrec big <<-EOF
		binary /bin/game main draw
		mmap /bin/game
		sample main draw times=20000
	EOF
	local binary
	binary=$(find . -type f -name game)
	while_reading big truncate -s 0 "$binary"
	expect_match "$(<code) $(<errors)" '^2 .*game was overwritten while it was being read'
}

test_bytes_after_the_end_are_damage() {
	cat "$GAME" "$GAME" >joined
	run perfsift top joined --format json
	expect_json '.total.samples, .warnings[0].kind' 2008 trailing-bytes
	run perfsift top joined --strict
	expect_contains "$stderr" "ends at byte $(stat -c %s "$GAME")"
}

# sums_in_any_order STATUS EVENTS...: each word is a file, with these events.
sums_in_any_order() {
	local file event
	for file in "${@:2}"; do
		for event in ${file//,/ }; do
			echo "app 1 1.0: 5 $event: 10 main (/app)"
		done >"$file"
	done
	run perfsift top "${@:2}"
	expect_status "$1"
	printf '%s\n' "${@:2}" | tac | mapfile -t reversed
	run perfsift top "${reversed[@]}"
	expect_status "$1"
}
run_test "modes do not stop a sum" sums_in_any_order 0 cpu-clock:u cpu-clock cpu-clock:k
run_test "an event that one lacks stops a sum" sums_in_any_order 2 cycles,cpu-clock cpu-clock
run_test "a further event does not stop a sum" sums_in_any_order 0 cpu-clock,cycles cpu-clock

test_a_sum_of_different_modes_is_flagged() {
	sums_in_any_order 0 cpu-clock:u cpu-clock
	expect_contains "$stdout$stderr" 'cpu-clock and cpu-clock:u were added up'
}

test_the_firefox_export_has_no_parenthesis_in_a_path() {
	run perfsift export --to firefox - <<<'app 1 1.0: 1 cpu-clock: 10 main (/game (1)/a (deleted))'
	expect_json '.threads[0].stringTable[0]' 'main (in /game [1]/a [deleted])'
}

run_tests
