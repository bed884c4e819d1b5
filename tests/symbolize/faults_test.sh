#!/usr/bin/env bash
# What keeps a binary from being read is told as what it is.
# shellcheck source=tests/support/live.sh
source "$(dirname "$0")/../support/live.sh"

record_engine() {
	mkrec perf.data symfs=root <<-EOF
		binary /lib/libengine.so engine_step
		comm app
		mmap /lib/libengine.so
		sample engine_step
	EOF
	expect_stack engine_step --symfs root
}

# limited ULIMIT-OPTION VALUE ARGUMENT...
limited() (
	ulimit "$1" "$2"
	exec "$PERFSIFT" "${@:3}"
)

test_no_memory_to_map_a_binary_is_an_error() {
	record_engine
	limited -v 800000 top -j 1 --symfs root >/dev/null 2>&1 || skip "does not run under ulimit -v"
	truncate -s 1G root/lib/libengine.so
	printf '[engine]\nmatch = engine_\nmax-share = 50%%\n' >rules.ini
	local command
	for command in 'top --symfs root' 'top --symdir root' 'gate --rules rules.ini --symfs root' \
		'pack -o run.sift --symfs root' 'cache -o gathered --symfs root'; do
		# shellcheck disable=SC2086 # its words
		run limited -v 800000 $command -j 1 perf.data
		expect_status 2
		expect_contains "$stderr" 'libengine.so: out of memory'
	done
	[[ ! -e run.sift ]]
}

test_no_limit_on_descriptors_gives_a_report_without_names() {
	record_engine
	local limit
	for limit in {4..12}; do
		run limited -n "$limit" fold -j 1 --symdir root
		((status != 0)) || expect_contains "$stdout" engine_step
	done
	expect_status 0
}

test_a_server_that_does_not_answer_is_waited_for_once_and_named() {
	need python3
	local name
	for name in 1 2 3; do
		mkrec $name.data <<-EOF
			comm app
			mmap /lib/a$name.so start=0x10000 size=0x1000 build-id=aa0${name}0304050607080910111213141516171819a0
			mmap /lib/b$name.so start=0x20000 size=0x1000 build-id=bb0${name}0304050607080910111213141516171819b0
			sample 0x10010 0x20010
		EOF
	done
	start_server python3 -u -c 'import socket
server = socket.create_server(("127.0.0.1", 0))
print(server.getsockname()[1], file=open("port", "w"), flush=True)
print("up")
clients = []
while True:
    clients.append(server.accept()[0])
    print("asked", file=open("requests", "a"), flush=True)'
	DEBUGINFOD_URLS=http://user:secret@127.0.0.1:$(<port) DEBUGINFOD_TIMEOUT=1 no_proxy='*' \
		run perfsift fold 1.data 2.data 3.data
	[[ $stderr != *'libdebuginfod cannot be loaded'* ]] || skip "needs libdebuginfod"
	expect_status 0
	# libdebuginfod may begin a second attempt, which is ended at once. Left alone, it makes three.
	expect_between "$(wc -l <requests)" 1 2
	expect_contains "$stderr" "http://127.0.0.1:$(<port): no answer in time"
	expect_contains "$stderr" '/lib/a1.so was not found'
	expect_lacks "$stderr" secret
}

run_tests
