#!/usr/bin/env bash
# shellcheck source=tests/support/live.sh
source "$(dirname "$0")/../support/live.sh"

# mock_perf REFUSED-REGEX COMPLAINT: a perf that fails when its arguments match, and that otherwise
# writes a made-up recording and runs the command.
mock_perf() {
	mkdir bin
	mkrec made.data <<<'sample 0x1000'
	cat >bin/perf <<-EOF
		#!/usr/bin/env bash
		[[ \$1 != --version ]] || exec echo perf version 0.mock
		refused='$1'
		[[ ! "\$* " =~ \$refused ]] || { printf '$2' >&2; exit 255; }
		while [[ \$1 != -o ]]; do shift; done
		cp '$PWD/made.data' "\$2"
		while [[ \$1 != -- ]]; do shift; done
		shift
		exec "\$@"
	EOF
	chmod +x bin/perf
	PATH=$PWD/bin:$PATH
}

manifest() {
	jq --compact-output --raw-output "$1" out/*/manifest.json
}

test_a_command_is_recorded_into_a_folder_that_stands_alone() {
	need_perf
	build work work.c -fomit-frame-pointer
	run perfsift record --output-dir out --output game -- sh -c './work; echo played; exit 7'
	expect_status 7
	expect_equal "$stdout" played
	expect_match "$(echo out/*)" '^out/game-[0-9]{8}-[0-9]{6}$'
	expect_lines "$(ls out/*)" binary_cache manifest.json perf.data
	expect_lines "$(manifest '.command[0], .status, .host, .kernel, .perf, .perfsift')" \
		sh 7 "$(uname -n)" "$(uname -r)" "$(perf --version)" "$(perfsift --version)"
	rm work
	expect_contains "$(elsewhere "$PERFSIFT" fold out/*)" 'main;outer;inner'
}

test_a_duration_ends_the_recording_of_a_running_process() {
	need_perf
	build work work.c
	start_server ./work serve
	perfsift record --output-dir out --duration 300ms --call-graph fp -p "$server"
	kill -0 "$server"
	expect_lines "$(manifest '.ended_by, .pid')" duration "$server"
	expect_stack 'serve;outer;inner' out/*
}

test_a_duration_ends_the_command() {
	mock_perf never ''
	env --default-signal=INT "$PERFSIFT" record --output-dir out --duration 50ms -- sleep 600
	expect_equal "$(manifest .ended_by)" duration
	expect_lines "$(ls out/*)" binary_cache manifest.json perf.data
}

has_samples() {
	has_bytes out/*/perf.data 500000
}

# With job control it gets a process group, all of which a terminal's Ctrl-C would reach.
a_signal_keeps_what_was_recorded() {
	need_perf
	build work work.c
	set -m
	"$PERFSIFT" record --output-dir out -- ./work serve >said &
	local recorder=$!
	wait_until test -s said
	wait_until has_samples
	kill "-$1" -- "$2$recorder"
	wait "$recorder"
	expect_equal "$(manifest .ended_by)" interrupt
	rm work
	expect_stack 'serve;outer;inner' out/* --strict
}
run_test "Ctrl-C keeps what was recorded" a_signal_keeps_what_was_recorded INT -
run_test "so does SIGTERM to perfsift alone" a_signal_keeps_what_was_recorded TERM ''

test_a_missing_perf_is_explained() {
	run env PATH=/nowhere "$PERFSIFT" record -- /bin/sh
	expect_status 2
	expect_contains "$stderr" 'install linux-perf'
	expect_equal "$(ls)" ''
}

a_refusal_is_explained() {
	mock_perf record "$1"
	run perfsift record --output-dir out -- touch ran
	expect_status 2
	expect_contains "$stderr" "$2"
	expect_equal "$(ls out)" ''
	[[ ! -e ran ]]
}
run_test "perf_event_paranoid is explained" a_refusal_is_explained \
	'Error:\nConsider adjusting /proc/sys/kernel/perf_event_paranoid' 'sysctl kernel.perf_event_paranoid=1'
run_test "another refusal is quoted" a_refusal_is_explained 'Error:\n  odd\n' 'record: Error: odd'

test_it_falls_back_to_user_code() {
	mock_perf 'cpu-clock ' 'Permission denied'
	run perfsift record --output-dir out -- true
	expect_status 0
	expect_contains "$stderr" 'user code only'
	expect_match "$(manifest .perf_command)" 'cpu-clock:u.*--buildid-mmap'
}

test_an_old_perf_gets_only_old_options() {
	mock_perf 'buildid-mmap|bpf' 'unknown option'
	perfsift record --output-dir out -F 99 -- true
	expect_contains "$(manifest .perf_command)" '"cpu-clock","-F","99"'
}

test_a_perf_that_records_nothing_is_an_error() {
	mock_perf --quiet 'out of luck'
	run perfsift record --output-dir out -- true
	expect_status 2
	expect_contains "$stderr" 'status 255 and recorded nothing'
	expect_equal "$(ls out)" ''
}

test_the_commands_words_and_fate_are_its_own() {
	mock_perf never ''
	run perfsift record -q --output-dir out -- printf '%s|' --help 'a b' -o -
	expect_stdout <<<'--help|a b|-o|-|'
	run perfsift record --output-dir out -- sh -c 'kill -KILL $$'
	expect_status 137
	expect_equal "$(find out -name perf.data | wc -l)" 2
}

test_a_duration_ends_a_command_that_ignores_sigterm() {
	need_perf
	timeout 60 "$PERFSIFT" record --output-dir out --duration 300ms --call-graph fp -- \
		bash -c 'trap "" TERM; exec sleep 600'
	expect_equal "$(manifest .ended_by)" duration
}

test_pids_bring_the_children_that_they_have() {
	mock_perf never ''
	# shellcheck disable=SC2016 # the inner shells expand these
	start_server sh -c 'sh -c "echo \$\$ >child; echo ready; exec sleep 30" & wait'
	sleep 30 &
	local other=$!
	perfsift record --output-dir out -p "$server, $other" -- true
	kill "$other" "$(<child)"
	expect_equal "$(manifest .pids)" "[$server,$other]"
	expect_contains "$(manifest .perf_command)" "\"-p\",\"$server,$other,$(<child)\""
}

cannot_start() {
	need_perf
	printf '#!/no/such/interpreter\n' >program
	chmod +x program
	run perfsift record "$@" -- ./program
	expect_status 2
	expect_contains "$stderr" 'No such file or directory'
	expect_equal "$(ls)" program
}
run_test "a program that cannot start is an error" cannot_start
run_test "also with a duration" cannot_start --duration 1s

NO_LOCKED_MEMORY='Permission error mapping pages.\nConsider increasing /proc/sys/kernel/perf_event_mlock_kb'
run_test "a lack of locked memory is explained" a_refusal_is_explained "$NO_LOCKED_MEMORY" 'ulimit -l'

test_buffers_shrink_until_they_can_be_locked() {
	mock_perf '-m ([0-9]{4,}|512|256)K' "$NO_LOCKED_MEMORY"
	perfsift record --output-dir out -- true
	expect_match "$(manifest .perf_command)" '"cpu-clock",.*"-m","128K","--buildid-mmap"'
}

test_the_frequency_thins_no_tracepoint() {
	mock_perf never ''
	perfsift record --output-dir out -F 99 -e cycles:u,kmem:kmalloc -e cpu/event=1,umask=2/ -- true
	expect_contains "$(manifest '.perf_command | join(" ")')" \
		"-e cycles/freq=99,name='cycles:u'/u -e kmem:kmalloc -e cpu/event=1,umask=2/ -k mono"
}

test_off_cpu_records_every_switch() {
	need_perf
	need_recording --no-bpf-event -e sched:sched_switch
	perfsift record --output-dir out --off-cpu -F 99 --call-graph fp -- sleep 0.01
	run perf evlist -F -i out/*/perf.data
	expect_contains "$stdout" 'cpu-clock: sample_freq=99'
	expect_contains "$stdout" 'sched:sched_switch: sample_period=1'
	expect_contains "$stdout" 'sched:sched_waking: sample_period=1'
}

test_a_process_that_hangs_throughout_waits_for_the_duration() {
	need_perf
	start_server sh -c 'echo && exec sleep 600'
	# shellcheck disable=SC2154 # set by start_server
	perfsift record --output-dir out --off-cpu --call-graph fp --duration 200ms -p "$server"
	run perfsift waits out/* --format json
	expect_json '.window.to - .window.from >= 2e8, .total.samples > 0' true true
}

off_cpu_falls_back() {
	mock_perf "$1" 'Permission denied'
	run perfsift record --output-dir out --off-cpu -- true
	expect_status 0
	expect_match "$stderr" "$2.*(kernel.perf_event_paranoid|/sys/kernel/tracing)"
	expect_contains "$(manifest '.perf_command | join(" ")')" "$3"
}
run_test "waits without tracepoints" off_cpu_falls_back sched: 'without who woke' \
	'--switch-events -e context-switches/period=1'
run_test "waits without the kernel" off_cpu_falls_back 'sched:|context-sw' 'without their stacks' \
	'/u --switch-events -k'

is_bad_usage() {
	run perfsift record "${@:2}"
	expect_status 2
	expect_contains "$stderr" "$1"
	expect_equal "$(ls)" ''
}
run_test "nothing to record" is_bad_usage '-- COMMAND'
run_test "no such program" is_bad_usage 'no such program' -- ./nowhere
run_test "no such process" is_bad_usage 'no process' -p 2147483647
run_test "a pid is a number" is_bad_usage 'process ids' -p 1,2x
run_test "a share is no duration" is_bad_usage --duration --duration 10% -- true
run_test "a prefix is no path" is_bad_usage --output-dir --output a/b -- true
run_test "an unknown call graph" is_bad_usage dwarf --call-graph lbr -- true

test_what_the_command_leaves_running_is_told_and_left_alone() {
	mock_perf never ''
	run perfsift record --output-dir out -- sh -c 'sleep 600 >/dev/null 2>&1 & echo $! >lingering'
	kill "$(<lingering)"
	expect_contains "$stderr" 'left processes running'
}

run_tests
