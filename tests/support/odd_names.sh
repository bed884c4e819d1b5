# shellcheck shell=bash
# Names that could break an output format, and the check that they have not. Needs tap.sh.

odd_recording() {
	mkrec perf.data <<-'EOF'
		binary "/my dir (1)/t" main "a,\"b\"|c" "Worker 2" "<&>\x1b[31m"
		mmap "/my dir (1)/t"
		mmap "/lib/x;\x1b[31m\n\xff.so" start=0x5000
		comm "a;b 12 [0] x" tid=101
		comm "\x1b[2Jred" tid=102
		comm "two\nlines" tid=103
		comm "1234567890123\xe2\x82" tid=104
		comm "=1+1 \"q\" \\" tid=105
		sample main tid=101 period=50
		sample main 0x5010 tid=102 period=40
		sample main "a,\"b\"|c" tid=103 period=30
		sample main "Worker 2" tid=104 period=20
		sample main "<&>\x1b[31m" tid=105 period=10
	EOF
}

# Valid UTF-8, and no control character but line ends.
expect_clean_text() {
	iconv -f UTF-8 -t UTF-8 <<<"$1" >/dev/null
	expect_equal "$(tr -cd '\000-\010\013\014\016-\037\177' <<<"$1" | od -An -c)" ''
}
