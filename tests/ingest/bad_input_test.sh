#!/usr/bin/env bash
# Files that are missing, foreign, cut or damaged, and output that cannot be written.
source "$(dirname "$0")/common.sh"

# Prints the offsets of the three samples, and of the end of the data.
three_samples() {
	mkrec perf.data "$@" <<-EOF
		$(game)
		mark
		sample main update
		mark
		sample main draw
		mark
		sample main free
		mark
	EOF
}

expect_all_three() {
	expect_samples '.event, stack' 'cpu-clock main;'{update,draw,free}
}

# The last run warned, and --strict turns that into a refusal.
expect_damage() {
	expect_match "$stderr" warning
	run perfsift fold --strict
	expect_refusal perf.data
}

test_a_missing_file() {
	run perfsift top nowhere.data
	expect_refusal 'nowhere.data: .*No such file'
	run perfsift top
	expect_refusal 'perf.data: .*No such file'
}

test_an_empty_file() {
	touch perf.data
	run perfsift top
	expect_refusal 'perf.data: .*empty'
	run perfsift top -
	expect_refusal empty
}

test_a_foreign_file() {
	cp "$PERFSIFT" program
	run perfsift top program
	expect_refusal 'program: .*not a '
	head -c 4000 program | gzip >program.gz
	run perfsift top program.gz
	expect_refusal 'program.gz: .*not a '
}

test_a_folder_without_a_recording() {
	mkdir folder
	run perfsift top folder
	expect_refusal folder
}

test_the_first_version_of_the_format() {
	three_samples
	overwrite perf.data 0 PERFFILE
	run perfsift top
	expect_refusal 'perf.data: .*(version|old)'
}

test_a_file_cut_before_its_records() {
	local size
	three_samples
	for size in 4 8 16 103 120 200; do
		head -c $size perf.data >cut.data
		run perfsift top cut.data
		expect_refusal cut.data
	done
}

check_cut() {
	local offsets size
	three_samples "$@" | mapfile -t offsets
	mv perf.data whole.data
	for size in $((offsets[2] + 1)) $((offsets[2] + 8)) $((offsets[3] - 1)); do
		head -c $size whole.data >perf.data
		read_samples
		expect_samples '.event, stack' 'cpu-clock main;'{update,draw}
		expect_damage
	done
	head -c "$size" whole.data | read_samples - --symfs binary_cache
	expect_samples stack 'main;'{update,draw}
}

for_each_setting 'cut inside a sample' check_cut '' pipe big-endian compress={81,83} \
	'pipe compress=83' killed

test_a_file_cut_between_records() {
	local offsets
	three_samples | mapfile -t offsets
	truncate -s "${offsets[2]}" perf.data
	read_samples
	expect_samples stack 'main;'{update,draw}
	expect_damage
}

check_killed() {
	three_samples killed "$@"
	read_samples
	expect_all_three
	expect_damage
}

for_each_setting 'a killed recorder' check_killed '' big-endian compress=81

test_a_killed_simpleperf_leaves_not_even_a_header() {
	three_samples # for the symbols, which simpleperf would have written last
	three_samples simpleperf killed
	dd if=/dev/zero of=perf.data bs=104 count=1 conv=notrunc status=none
	read_samples
	expect_all_three
	expect_damage
}

test_a_damaged_file_of_a_directory_costs_only_its_own_rest() {
	mkrec perf.data threads compress=81 <<-EOF
		$(game)
		stream 0
		sample main update
		record 81 text:not-zstd-at-all
		stream 1
		sample main draw
		bytes u32:9 u16:2 u16:88 zero:3
		stream 2
		sample main free
	EOF
	read_samples --symfs binary_cache
	expect_samples stack 'main;'{update,draw,free}
	expect_damage
}

test_a_cut_wrapper_gives_what_it_holds() {
	local wrapper
	need zstd
	mkrec whole.data pipe <<<"$(game)"$'\nsample main draw times=20000'
	for wrapper in gzip xz zstd; do
		$wrapper <whole.data >perf.data
		truncate -s $(($(stat -c %s perf.data) / 2)) perf.data
		read_info
		expect_between "$(json .samples)" 5000 15000
		expect_damage
	done
}

test_text_after_a_saved_pipe() {
	three_samples pipe
	echo '[ perf record: Woken up 1 times to write data ]' >>perf.data
	read_samples
	expect_all_three
	expect_damage
}

check_text_inside_a_pipe() {
	mkrec perf.data pipe <<-EOF
		$(game)
		sample main update
		bytes "text:$1\n"
		sample main draw
		sample main free
	EOF
	read_samples <(cat perf.data) --symfs binary_cache
	expect_all_three
	expect_damage
}

for text in a hi 'caf\xc3\xa9' 'the program says hello'; do
	run_test "a line inside a pipe: $text" check_text_inside_a_pipe "$text"
done

test_a_cut_feature_table() {
	local offsets extra
	three_samples | mapfile -t offsets
	for extra in 200 24 0; do
		truncate -s $((offsets[3] + extra)) perf.data
		read_samples
		expect_all_three
		expect_damage
	done
}

test_an_overwritten_feature_table() {
	local offsets
	three_samples | mapfile -t offsets
	overwrite perf.data "${offsets[3]}" "$(printf '\\x7f%.0s' {1..80})"
	read_samples
	expect_all_three
	expect_damage
}

# check_bad_feature 'NUMBER DATA...' [SETTING...]
check_bad_feature() {
	mkrec perf.data "${@:2}" <<-EOF
		feature $1
		comm game
		sample 0x1000 times=2
	EOF
	run perfsift fold
	expect_stdout <<<'game;[unknown] 2000'
	expect_damage
}

huge=0xfffffff0
run_test 'too many event descriptions' check_bad_feature "12 u32:$huge u32:128"
run_test 'too many event descriptions in a pipe' check_bad_feature "12 u32:$huge u32:$huge" pipe
run_test 'too long a string' check_bad_feature "6 u32:$huge text:x86"
run_test 'a build id entry of no size' check_bad_feature '2 zero:100'
run_test 'too long a file entry' check_bad_feature "128 u32:$huge text:a" simpleperf
run_test 'too many symbols' check_bad_feature "128 u32:18 text:a u8:0 u32:2 u64:0 u32:$huge" simpleperf
run_test 'too long a protobuf field' check_bad_feature '132 u32:6 u8:10 u32:-1 u8:15' simpleperf

# check_bad_record 'RECORD' ['EVENT OPTIONS']: one that is framed well costs only itself.
check_bad_record() {
	mkrec perf.data <<-EOF
		event cpu-clock ${2:-}
		$(game)
		sample main update
		record $1
		sample main draw
	EOF
	read_samples
	expect_samples stack 'main;'{update,draw}
	expect_damage
}

front='9 misc=2 u64:10 u64:main u32:100 u32:100 u64:1500 u64:0 u64:1000'
run_test 'a sample without a body' check_bad_record 9
run_test 'a chain longer than its record' check_bad_record "$front u64:3 u64:main"
run_test 'a chain whose size wraps around' check_bad_record "$front u64:$(((1 << 61) + 1)) u64:main"
run_test 'too much raw data' check_bad_record "$front u64:0 u32:$huge u32:0" fields=+raw
run_test 'too many branches' check_bad_record "$front u64:0 u64:-1" 'fields=+branches branches=any'
run_test 'too large a stack' check_bad_record "$front u64:0 u64:-8 u64:0" fields=+stack
run_test 'a map record without a body' check_bad_record 10
run_test 'too long a deferred chain' check_bad_record '22 u64:1 u64:-1 u32:100 u32:100 u64:1500 u64:0 u64:10'

test_a_name_without_a_NUL_ends_with_its_record() {
	mkrec perf.data <<-EOF
		event cpu-clock flags=-sample_id_all
		record 3 u32:100 u32:100 text:12345678
		sample 0x1000
	EOF
	read_samples
	expect_samples .thread 12345678
}

# check_bad_framing 'LINE' [SETTING...]: what precedes it is kept.
check_bad_framing() {
	mkrec perf.data "${@:2}" <<-EOF
		$(game)
		sample main update
		$1
	EOF
	read_samples
	expect_samples stack 'main;update'
	expect_damage
}

run_test 'a record of size 0' check_bad_framing 'record 9 size=0 zero:64'
run_test 'a record shorter than its header' check_bad_framing 'record 9 size=7 zero:64'
run_test 'a record that runs into the features' check_bad_framing 'record 9 size=200 zero:8'
run_test 'a record of size 0 under compression' check_bad_framing 'record 9 size=0' compress=81
run_test 'a trace longer than any file' check_bad_framing 'record 71 u64:-48 zero:32'
run_test 'a trace longer than a pipe' check_bad_framing 'record 71 u64:1000 zero:32' pipe
run_test 'junk in place of zstd data' check_bad_framing 'record 81 text:not-zstd-at-all'
run_test 'more zstd data than its record holds' check_bad_framing 'record 83 u64:-1 zero:8'

test_absurd_numbers_in_the_header() {
	local offset
	three_samples
	mv perf.data good.data
	# The attrs' stride, offset and size.
	for offset in 16 24 32; do
		cp good.data perf.data
		overwrite perf.data $offset '\xf0\xff\xff\xff\xff\xff\xff\x7f'
		run perfsift top
		expect_refusal perf.data
	done
}

test_an_absurd_data_offset_leaves_no_samples() {
	three_samples
	overwrite perf.data 40 '\xf0\xff\xff\xff\xff\xff\xff\xff'
	read_info
	expect_json .samples 0
	expect_damage
}

test_an_absurd_data_size_keeps_the_samples() {
	three_samples
	overwrite perf.data 48 '\xf8\xff\xff\xff\xff\xff\xff\xff'
	read_samples
	expect_all_three
	expect_damage
}

test_a_pipe_without_events() {
	printf 'PERFILE2\x10\0\0\0\0\0\0\0' >perf.data
	run perfsift top
	expect_refusal 'perf.data: .*event'
}

test_a_closed_pipe_ends_quietly() {
	mkrec perf.data <<<"$(game)"$'\nsample main draw times=20000'
	run bash -c '"$PERFSIFT" samples --format json | head -n 1'
	expect_samples stack 'main;draw'
	expect_no_warning
	run bash -c 'trap "" PIPE; "$PERFSIFT" samples --format json | head -n 1'
	expect_no_warning
}

test_a_full_disk_is_an_error() {
	[[ -c /dev/full ]] || skip "needs /dev/full"
	three_samples
	run bash -c '"$PERFSIFT" fold >/dev/full'
	expect_refusal 'No space left'
}

test_a_failed_write_leaves_the_old_output() {
	mkrec perf.data <<<"$(game)"$'\nsample main draw times=2000'
	mkdir out
	echo good >out/samples
	run bash -c 'trap "" XFSZ; ulimit -f 16; "$PERFSIFT" samples --format json -o out/samples'
	expect_refusal out/samples
	expect_equal "$(ls -A out) $(<out/samples)" 'samples good'
}

test_a_failed_report_leaves_the_old_output() {
	three_samples killed
	mkdir out
	echo good >out/report
	run perfsift samples --strict -o out/report
	expect_status 2
	run perfsift split no_such_function -o out/report
	expect_status 1
	expect_equal "$(ls -A out) $(<out/report)" 'report good'
}

run_tests
