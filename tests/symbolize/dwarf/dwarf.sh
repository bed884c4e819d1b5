# shellcheck shell=bash
# What the DWARF tests share. Each builds the program in its own folder, which DWARF calls /src.
source "$(dirname "${BASH_SOURCE[0]}")/../../support/tap.sh"

PROGRAM=$SOURCE_DIR/tests/symbolize/dwarf/program

lookup() {
	timeout 60 "$BUILD_DIR/tests/symbolize/dwarf/lookup" "$@"
}

# build OUTPUT COMPILER [OPTION...]: skips the test if the compiler does not take the options.
build() {
	need "$2" nm c++filt readelf
	cp -R --no-preserve=mode "$PROGRAM"/{main.cc,render.cc,include} .
	local options=(-O2 -g -fno-exceptions "${@:3}")
	[[ $* == *split-dwarf* ]] || options+=(-fdebug-prefix-map="$PWD=/src")
	"$2" "${options[@]}" -c main.cc render.cc && "$2" "${options[@]}" main.o render.o -o "$1" && return
	echo 'int main() {}' | "$2" "${options[@]}" -xc++ - || skip "$2 cannot build with ${*:3}"
	fail "the program does not build"
}

# marks FILE [NAME]: the addresses of the marked instructions.
marks() {
	nm -n "$1" | awk -v mark="^mark_${2:-}" '$3 ~ mark { print $1 }'
}

# every_address FILE: of .text.
every_address() {
	local start size
	readelf -SW "$1" | sed -n 's/.* \.text *[A-Z]* *//p' | read -r start _ size _
	seq $((16#$start)) $((16#$start + 16#$size - 1)) | xargs printf '%x\n'
}

# at FILE TEXT: the place of that text in the program, as FILE:LINE.
at() {
	echo "$1:$(grep -nF -- "$2" "$PROGRAM/$1" | cut -d: -f1)"
}

# Sorts the chains of the last run, and takes parameters off names and the folder off paths.
chains() {
	sed 's/@/ @/g' "$stdout_file" | c++filt -p | sed "s| @??|@??|g; s| @/src/|@|g; s| @$PWD/|@|g" | LC_ALL=C sort -u
}

# expect_chains FILE [SYMFS]: DWARF tells the whole truth about each mark.
expect_chains() {
	marks "$1" | run lookup "$@"
	expect_status 0
	expect_lacks "$stderr" problem

	local volume
	volume="geo::Square::area@$(at include/shapes.h 'MARK(area)')"
	volume+=" < geo::volume<geo::Square>@$(at include/shapes.h 'calls area')"
	expect_lines "$(chains)" \
		"$volume < (anonymous namespace)::Brush::paint@$(at render.cc 'paint calls') < render@$(at render.cc 'calls paint')" \
		"$volume < complain@$(at main.cc 'complain calls')" \
		"give_up@$(at render.cc 'MARK(cold)') < render@$(at render.cc 'calls give_up')" \
		"main@$(at main.cc 'MARK(main)')"
}
