#!/usr/bin/env bash
# Code is named wherever it ran from, and a build id does not prove a layout. The programs are
# real, and the recordings are made up.
# shellcheck source=tests/support/live.sh
source "$(dirname "$0")/../support/live.sh"

BASE=$((0x7f0000000000))

# compile OUTPUT [FLAG...]: `hot` lies among other functions, in several pages of code.
compile() {
	need gcc readelf nm objcopy
	cat >source.c <<-'EOF'
		#define F(name) void name(void) { __asm__(".fill 3000"); }
		F(idle_a) F(idle_b) F(hot) F(idle_c) F(idle_d)
		int main(void) { return 0; }
	EOF
	mkdir -p "$(dirname "$1")"
	gcc -g -fno-toplevel-reorder -Wl,--build-id,-z,separate-code,-z,max-page-size=4096 source.c -o "$@"
}

address_of() {
	echo $((0x$(nm "$1" | awk -v name="$2" '$3 == name { print $1 }') + 16))
}

# code_map FILE BASE [FURTHER-OFFSET]: the arguments of mmap for its code, as a loader maps it.
code_map() {
	local offset address size
	readelf -lW "$1" | awk '$1 == "LOAD" && / R E / { print $2, $3, $6 }' | read -r offset address size
	echo "start=$(($2 + address / 4096 * 4096)) size=$(((offset % 4096 + size + 4095) / 4096 * 4096))" \
		"pgoff=$((offset / 4096 * 4096 + ${3:-0}))"
}

# record_hot PATH FILE BASE [FURTHER-OFFSET]: a sample in `hot` of a file with FILE's build id.
record_hot() {
	mkrec perf.data "arch=$(uname -m)" <<-EOF
		comm app
		mmap "$1" $(code_map "${@:2}") build-id=$(build_id_of "$2")
		sample $(($3 + $(address_of "$2" hot)))
	EOF
}

# moved_code_is_found BASE FLAG
moved_code_is_found() {
	compile build/app "$2"
	mkdir debug
	objcopy --only-keep-debug build/app debug/app
	record_hot /opt/app build/app "$1" 4096
	expect_stack 'app;hot ' --symdir build
	expect_stack 'app;hot ' --symdir debug
}
run_test "code that a packager moved within a program is found" moved_code_is_found 0 -no-pie
run_test "and within a library" moved_code_is_found "$BASE" -shared

test_a_piece_of_the_code_keeps_its_offset() {
	compile build/app -shared
	local page=$(($(address_of build/app hot) / 4096 * 4096))
	mkrec perf.data "arch=$(uname -m)" <<-EOF
		comm app
		mmap /opt/app start=$((BASE + page)) size=4096 pgoff=$page build-id=$(build_id_of build/app)
		sample $((BASE + $(address_of build/app hot)))
	EOF
	expect_stack 'app;hot ' --symdir build
}

test_symbols_from_before_the_code_was_rewritten_are_refused() {
	local id=-Wl,--build-id=0x0123456789abcdef
	compile before/app -shared $id
	compile after/app -shared $id -falign-functions=4096
	mkdir root
	objcopy --strip-all after/app root/app
	record_hot /app after/app "$BASE"
	expect_stack 'app;hot ' --symfs root --symdir before
	run perfsift binaries --symfs root --symdir before --format json
	expect_json '.rows[0].tried[] | select(.path == "before/app").outcome' refused
}

test_the_file_that_ran_decides_between_layouts() {
	local id=-Wl,--build-id=0x0123456789abcdef
	mkdir before
	build before/work work.c $id -O0 -Dinner=impostor
	build work work.c $id
	record -g -- ./work
	expect_stack 'main;outer;inner' --symdir before
}

test_a_library_from_a_memfd() {
	compile build/libcore.so -shared
	record_hot '/memfd:anything (deleted)' build/libcore.so "$BASE"
	expect_stack 'app;hot ' --symdir build

	mkrec perf.data "arch=$(uname -m)" <<-EOF
		comm app
		mmap "/memfd:libcore.so (deleted)" $(code_map build/libcore.so "$BASE")
		sample $((BASE + $(address_of build/libcore.so hot)))
	EOF
	expect_stack 'app;hot ' --symdir build
}

test_a_deleted_program_is_read_from_its_process() {
	need_perf
	printf '#include <stdio.h>\nvoid hot(void) { for (;;); }\nint main(void) { puts("up"); fflush(stdout); hot(); }\n' >server.c
	need gcc
	gcc server.c -o server
	start_server ./server
	cat "/proc/$server/map_files/"* >/dev/null 2>&1 || skip "may not read /proc/PID/map_files"
	rm server
	record -p "$server" -- sleep 0.2
	expect_stack 'server;hot '
}

test_the_files_of_perf_inject_have_a_made_up_generation() {
	compile jitted-100-1.so -shared
	# Without a host name, the inode shows that the recording was made here.
	mkrec perf.data killed <<-EOF
		comm app
		# MMAP2: pid, tid, start, size, offset, device, inode, generation, protection, flags, path
		record 10 misc=2 u32:100 u32:100 u64:$BASE u64:0x10000 u64:0 u64:0 u64:$(stat -c %i jitted-100-1.so) u64:1 u32:5 u32:2 text:$PWD/jitted-100-1.so zero:$((40 - (${#PWD} + 16) % 8))
		sample $((BASE + $(address_of jitted-100-1.so hot)))
	EOF
	expect_stack 'app;hot '
}

# record_copies OUTPUT ID-OPTION PATH...: a sample in each copy, the last one's first.
record_copies() {
	local path pid=100
	for path in "${@:3}"; do
		echo "mmap $path $(code_map build/app "$BASE") pid=$((++pid)) $2"
	done >script
	for ((; pid > 100; pid--)); do
		echo "sample $((BASE + $(address_of build/app hot))) pid=$pid"
	done >>script
	mkrec "$1" "arch=$(uname -m)" <script
}

one_build_is_one_binary() {
	compile build/app -shared
	local id=${1:+build-id=$(build_id_of build/app)} input
	record_copies first.data "$id" /two/app /one/app
	record_copies second.data "$id" /three/app
	perfsift pack -q --symdir build first.data second.data -o both.sift
	for input in 'first.data second.data' both.sift; do
		# shellcheck disable=SC2086 # one file or two
		run perfsift top --symdir build --format json $input
		expect_json '.rows[] | "\(.name) \(.binary) \(.self.samples)"' 'hot /two/app 3'
		# shellcheck disable=SC2086
		run perfsift binaries --symdir build --format json $input
		expect_json '.rows[].path' /one/app /three/app /two/app
	done
}
run_test "one build is one binary, under its first path" one_build_is_one_binary with-ids
run_test "also when its id was not recorded" one_build_is_one_binary ''

# text_copy_is_named EXPECTED MAP...: /bin/server has code from 0x300000 to 0x900000.
text_copy_is_named() {
	mkrec perf.data <<-EOF
		binary /bin/server hot base=0x500000 offset=0x200000 size=0x400000
		binary /bin/launcher main base=0x10000000
		comm app
		$(printf 'mmap %s\n' "${@:2}")
		sample hot
	EOF
	expect_stack "app;$1 "
}
WHOLE='/bin/server start=0x300000 size=0x600000 pgoff=0'
HUGE='start=0x400000 size=0x400000 pgoff=0'
run_test "code on transparent huge pages" text_copy_is_named hot "$WHOLE" "//anon $HUGE prot=3" "//anon $HUGE"
run_test "code in hugetlbfs" text_copy_is_named hot "$WHOLE" "\"/mnt/pages/tmp.x (deleted)\" $HUGE"
run_test "a copy that is rounded outward" text_copy_is_named hot "$WHOLE" '"/anon_hugepage (deleted)" start=0x200000 size=0x800000'
run_test "a library's code on huge pages" text_copy_is_named hot /bin/launcher "$WHOLE" "//anon $HUGE"
run_test "a copy above a piece, after attaching" text_copy_is_named hot '/bin/server start=0x300000 size=0x100000 pgoff=0' "//anon $HUGE"
run_test "a copy below a piece, after attaching" text_copy_is_named hot "//anon $HUGE" '/bin/server start=0x800000 size=0x100000 pgoff=0x500000'
run_test "a JIT in the place of an unloaded library" text_copy_is_named '[anon]' /bin/launcher "$WHOLE" '//anon start=0x500000 size=0x40000'

# record_stack FILE ADDRESS WORDS-PUSHED: stopped at the address, in a call from the end of `main`.
record_stack() {
	local return_address words=() count
	return_address=$(objdump --disassemble=main "$1" | awk 'found { print $1; exit } /call/ { found = 1 }')
	for ((count = 0; count < $3; count++)); do words+=(u64:7); done
	words+=("u64:$((BASE + 0x${return_address%:}))")
	mkrec perf.data <<-EOF
		event cpu-clock fields=+regs,+stack regs=0x180
		comm app
		mmap /app $(code_map "$1" "$BASE") build-id=$(build_id_of "$1")
		sample ip=$((BASE + $2)) chain=user regs=0x7ffc0000,$((BASE + $2)) stack=$(IFS=,; echo "${words[*]}")
	EOF
}

need_x86_64() {
	[[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
}

# stubs_are_unwound LINKER FLAG OFFSET:WORDS-PUSHED...: offsets are into .plt.
stubs_are_unwound() {
	need_x86_64
	need gcc "ld.$1" objdump
	mkdir root
	echo 'int other(void); int main(void) { return other() + 1; }' >source.c
	gcc -O1 -shared -fPIC -nostdlib "-fuse-ld=$1" -Wl,--build-id "$2" source.c -o root/app
	local plt place
	plt=$(readelf -SW root/app | sed -n 's/.* \.plt  *PROGBITS *\([0-9a-f]*\).*/0x\1/p')
	for place in "${@:3}"; do
		record_stack root/app $((plt + ${place%:*})) "${place#*:}"
		run perfsift fold --symfs root
		expect_match "$stdout" ';main;(other)?@plt '
	done
}
run_test "mold's stubs are unwound" stubs_are_unwound mold -Wl,-z,lazy 0:0 4:0 6:1 12:2 32:0
run_test "lld's stubs are unwound" stubs_are_unwound lld -Wl,-z,lazy 0:1 6:2 16:0 22:0 27:1
run_test "gold's stubs are unwound" stubs_are_unwound gold -Wl,-z,lazy 0:1 6:2 16:0 27:1
run_test "retpoline stubs are unwound" stubs_are_unwound lld -Wl,-z,retpolineplt,-z,now 0:0 16:1 20:1 32:0 39:0

test_code_that_bolt_left_in_place_is_unwound() {
	need_x86_64
	need gcc objcopy objdump
	mkdir root
	echo 'static void leaf(void) { __asm__(".fill 32"); } int main(void) { leaf(); return 1; }' >source.c
	gcc -O1 -fno-inline -shared -fPIC -nostdlib -Wl,--build-id source.c -o linked
	head -c 4 /dev/zero >no-frames
	objcopy --rename-section .eh_frame=.bolt.org.eh_frame linked renamed
	objcopy --add-section .eh_frame=no-frames renamed root/app
	record_stack root/app "$(address_of root/app leaf)" 0
	expect_stack ';main;leaf ' --symfs root
}

run_tests
