# shellcheck shell=bash
# For tests that build a real program and make up its recording, so that they need no luck.

# shellcheck source=tests/support/tap.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/tap.sh"

# address_of FILE SYMBOL: of a function, or of a label that the program sets with asm("label: nop").
address_of() {
	readelf -Ws "$1" | awk -v name="$2" '$8 == name && !found++ { print "0x" $2 } END { exit !found }'
}

# make_up OUTPUT PROGRAM [SETTING...] <<-EOF: each line is a count and then a stack of the program's
# symbols, root first. The addresses come from PROGRAM.symbols if there is one. $FIRST has
# lines for mkrec that go before the samples.
make_up() {
	local program=$PWD/$2 symbols=$2 offset start size count words word stack
	[[ ! -e $2.symbols ]] || symbols=$2.symbols
	read -r offset start size < <(readelf -Wl "$program" | awk '$1 == "LOAD" && $8 == "E" { print $2, $3, $6 }')
	{
		echo "binary $program missing"
		echo "comm app"
		echo "mmap $program start=$start size=$((((start + size - 1) | 4095) + 1 - start)) pgoff=$offset"
		echo "${FIRST:-}"
		while read -r count words; do
			stack=()
			# A caller's address lies after its call, and on ARM is even.
			for word in $words; do
				stack+=($(($(address_of "$symbols" "$word") + 2)))
			done
			echo "sample ${stack[*]::${#stack[@]}-1} $((stack[-1] - 2)) times=$count"
			echo round
		done
	} | mkrec "$1" "${@:3}"
}

# expect_matched SAMPLES ARGUMENT...: of a report with a pattern.
expect_matched() {
	run perfsift "${@:2}" --format json
	expect_json .matched.samples "$1"
}

# expect_no_match ARGUMENT...
expect_no_match() {
	run perfsift "$@"
	expect_status 1
}
