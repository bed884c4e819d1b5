#!/usr/bin/env bash
# Names from compilers and runtimes other than C's.

# Taken before the tests get a home of their own. Without its cache, Go rebuilds its runtime.
GOCACHE=$(go env GOCACHE 2>/dev/null)
export GOCACHE RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}

# shellcheck source=tests/support/live.sh
source "$(dirname "$0")/../support/live.sh"

test_cxx_names_with_parentheses_and_brackets() {
	need g++
	g++ -O0 -o names "$PROGRAMS/names.cc"
	record --call-graph dwarf -- ./names
	run perfsift top --format json --names short
	local names name
	names=$'\n'$(json '.rows[].name')$'\n'
	for name in '(anonymous namespace)::hidden' 'Task::operator()' 'Task::operator<' overloaded apply; do
		expect_contains "$names" $'\n'"$name"$'\n'
	done
	expect_match "$names" $'\nmain::\\{lambda[^\n]*\\}::operator\\(\\)\n'
	expect_contains "$names" $'\nstd::function<void (int&)>::operator()\n'
	run perfsift top --format json
	expect_json '[.rows[].name | select(startswith("overloaded"))] | sort[]' \
		'overloaded(Task const&)' 'overloaded(int)'
}

rust_names_have_no_hashes() {
	rustc --version || skip "needs rustc"
	cat >game.rs <<-'EOF'
		struct World<T>(T);
		impl<T> World<T> {
		    #[inline(never)]
		    fn step(&self) {
		        for i in 0..100_000_000_u64 {
		            unsafe { std::ptr::read_volatile(&i) };
		        }
		    }
		}
		fn main() {
		    World(1_u8).step();
		    println!("not a tail call");
		}
	EOF
	RUSTC_BOOTSTRAP=1 rustc -O -Zunstable-options "-Csymbol-mangling-version=$1" game.rs
	# The suffix that ThinLTO gives to a function that it has made visible.
	nm game | awk '/5World.*4step|World.*step17h/ { print $3, $3 ".llvm.1234567890" }' >renames
	objcopy --redefine-syms renames game
	record --call-graph dwarf -- ./game
	expect_stack "game::main;$2"
	expect_equal "$(grep -cE '::h[0-9a-f]{16}|\.llvm\.|;_R|;_ZN' <<<"$stdout" || true)" 0
}
run_test "Rust's v0 names have no hashes" rust_names_have_no_hashes v0 '<game::World<u8>>::step'
run_test "nor have its legacy names" rust_names_have_no_hashes legacy 'game::World<T>::step'

test_go_binaries_stripped_or_not() {
	need go
	cat >main.go <<-'EOF'
		package main

		import "runtime"

		type world struct{ sum int }

		//go:noinline
		func (w *world) step() {
			for i := 0; i < 100_000_000; i++ {
				w.sum += i
			}
			runtime.Gosched() // so that it has a frame, which is all a stripped binary shows
		}

		func main() { new(world).step() }
	EOF
	GOTOOLCHAIN=local CGO_ENABLED=0 go build -o game main.go
	strip -o stripped game
	for program in game stripped; do
		record --call-graph dwarf -- ./$program
		expect_stack 'runtime.main;main.main;main.(*world).step'
	done
}

# words NUMBER...: each as 32 bits, little-endian.
words() {
	local word
	for word; do
		printf %b "$(printf '\\x%02x' $((word & 255)) $((word >> 8 & 255)) $((word >> 16 & 255)) $((word >> 24)))"
	done
}

# One class with one method, a.b.c, whose bytecode lies from 0xc0 to 0xd0.
smallest_dex() {
	printf 'dex\n035\0'
	words 0 0 0 0 0 0 0xda 0x70 0x12345678 0 0 0 # up to the table of tables
	words 2 0x70 1 0x78 0 0 0 0 1 0x7c 1 0x84 0 0
	words 0xd0 0xd7 0 0 1                        # strings, the type, the method
	words 0 1 0 0 0 0 0xa4 0                     # the class
	printf '\0\0\1\0\0\1\260\1\0\0\0\0'        # its members
	words 0 0 0 8 0 0 0 0                        # the code
	printf '\5La/b;\0\1c\0'
}

test_dex_methods_come_from_the_apk_or_the_cache() {
	need zip
	smallest_dex >classes.dex
	mkdir -p root/data/app
	zip -q root/data/app/base.apk classes.dex
	mkrec perf.data simpleperf file=1 <<-EOF
		binary /data/app/base.apk!/classes.dex kind=dex base=0x70000000 offset=0
		comm app
		mmap /data/app/base.apk!/classes.dex
		sample 0x700000c4
	EOF
	expect_stack 'app;a.b.c ' --symfs root
	expect_portable root -- --symfs root
	printf '%s\n' 'com.example.Game -> a.b:' '    void step() -> c' >mapping.txt
	expect_stack 'app;com.example.Game.step ' --symfs gathered --proguard-mapping mapping.txt
	truncate -s 100 'gathered/data/app/base.apk!/classes.dex'
	expect_warning damaged-binary --symfs gathered
}

test_a_later_line_of_a_jit_map_wins() {
	mkrec perf.data <<-EOF
		comm node
		mmap //anon start=0x7000000 size=0x1000
		sample 0x7000010 0x7000110
	EOF
	mkdir -p root/tmp
	printf '%s\n' '7000000 100 stale' '0x0000000007000100 0x100 int Game.step(int, long)' \
		'7000000 80 JS:*draw my game.js:1:2' 'nonsense' >root/tmp/perf-100.map
	expect_stack 'JS:*draw my game.js:1:2;int Game.step(int, long)' --symfs root
	expect_portable root -- --symfs root
}

# The runtime writes its map to /tmp, whatever TMPDIR says.
map_of_recorded_process() {
	echo "/tmp/perf-$(perfsift samples -q --format json | jq -s '.[0].pid').map"
}

test_node_names_its_code() {
	need node
	record -g -- node --perf-basic-prof --interpreted-frames-native-stack -e '
		function hotLoop() { let sum = 0; for (let i = 0; i < 1e6; i++) sum += i % 7; return sum; }
		for (let i = 0; i < 100; i++) hotLoop();'
	mapfile -t leftovers < <(map_of_recorded_process)
	trap 'rm -f "${leftovers[@]}"' EXIT
	expect_stack hotLoop
	expect_portable "${leftovers[@]}"
}

test_java_names_its_code() {
	need java javac
	java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit -XX:+PrintFlagsFinal -version >flags &
	wait $! || skip "needs Java 17"
	rm -f "/tmp/perf-$!.map"
	cat >Game.java <<-'EOF'
		class Game {
		    static long step(int n) { long sum = 0; for (int i = 0; i < n; i++) sum += i % 7; return sum; }
		    public static void main(String[] args) { for (int i = 0; i < 2000; i++) step(50000); }
		}
	EOF
	javac Game.java
	record -g -- java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit \
		-XX:+PreserveFramePointer -XX:TieredStopAtLevel=1 Game
	mapfile -t leftovers < <(map_of_recorded_process)
	trap 'rm -f "${leftovers[@]}"' EXIT
	expect_stack 'Game.step(int)'
}

test_a_jitdump_names_reused_addresses_by_time() {
	build jit jit.c
	record -g -k mono -- ./jit
	local name
	for name in steady early late; do
		expect_between "$(share_of $name)" 20 45
	done
	expect_portable jit-*.dump
}

test_a_jitdump_on_another_clock_names_only_what_is_certain() {
	build jit jit.c
	record -g -- ./jit
	expect_between "$(share_of steady)" 20 45
	# Samples close to the reuse of the address have no name, and none has the other's.
	expect_between "$(share_of early)" 0 40
	expect_between "$(share_of late)" 1 40
	run perfsift top
	expect_contains "$stderr" '-k mono'
}

test_a_damaged_jitdump_is_named_in_the_warning() {
	build jit jit.c
	record -g -k mono -- ./jit
	echo 'overwritten with something that is long enough to be a header' | tee jit-*.dump
	expect_warning damaged-binary
	expect_match "$message" 'jit-[0-9]+\.dump'
	expect_lacks "$stderr" .map
	rm jit-*.dump
	expect_warning missing-jitdump
}

test_the_output_of_perf_inject() {
	build jit jit.c
	record -g -k mono -- ./jit
	perf inject --jit -i perf.data -o injected.data || skip "this perf cannot inject"
	mv injected.data perf.data
	rm -rf jit-*.dump "$PERF_BUILDID_DIR"
	local name
	for name in steady early late; do
		expect_between "$(share_of $name)" 20 45
	done
	expect_portable jitted-*.so
}

run_tests
