# shellcheck shell=bash
# What the ingest tests share. They make a recording with mkrec and read it with the real program.
source "$(dirname "${BASH_SOURCE[0]}")/../support/tap.sh"

# The start of a script: process 100, named game, with a library and a kernel.
game() {
	cat <<-EOF
		binary /bin/game main update draw
		binary /lib/libheap.so malloc free
		binary [kernel.kallsyms] syscall schedule page_fault
		mmap [kernel.kallsyms] v1 time=0
		comm game exec time=1
		mmap /bin/game time=2
		mmap /lib/libheap.so time=3
	EOF
}

read_samples() {
	run perfsift samples --format json "$@"
}

read_info() {
	run perfsift info --format json "$@"
}

# expect_samples 'JQ, ...' [LINE...]: those values of each sample read, with spaces between them.
# `stack` gives the functions root first, with ? for one that has no name.
expect_samples() {
	local stack='def stack: .frames | map(.function // "?") | reverse | join(";");'
	expect_json "$stack [$1] | map(tostring) | join(\" \")" "${@:2}"
}

expect_no_warning() {
	expect_equal "$stderr" ''
}

# expect_warning EXTENDED-REGEX: the last run succeeded, and exactly one line warned of this.
expect_warning() {
	expect_status 0
	expect_match "$stderr" "$1"
	expect_equal "$(grep -cE -- "$1" <<<"$stderr")" 1
}

# expect_refusal EXTENDED-REGEX: the last run gave one line that matches, exit status 2 and no result.
expect_refusal() {
	expect_status 2
	expect_match "$stderr" "$1"
	expect_lacks "$stderr" $'\n'
	expect_equal "$stdout" ''
}

# for_each_setting DESCRIPTION FUNCTION 'SETTING...'...: a test for each set of mkrec settings.
for_each_setting() {
	local settings words
	for settings in "${@:3}"; do
		read -ra words <<<"$settings"
		run_test "$1: ${settings:-a plain file}" "$2" "${words[@]}"
	done
}

# overwrite FILE OFFSET 'PRINTF-BYTES'
overwrite() {
	printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# u64_at FILE OFFSET
u64_at() {
	od -An -tu8 -j "$2" -N 8 "$1" | tr -d ' '
}
