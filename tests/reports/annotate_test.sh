#!/usr/bin/env bash
# annotate: source lines, where their text comes from, and the forms of the report.
source "$(dirname "$0")/../support/made_up.sh"

# The labels mark addresses on known lines. A caller's address is two bytes after its label.
write_source() {
	mkdir -p src
	cat >src/mix.h <<-'EOF'
		static inline __attribute__((always_inline)) void mix(void)
		{
			__asm__ volatile("in_mix: nop; nop");
		}
	EOF
	cat >src/app.c <<-'EOF'
		#include "mix.h"
		void leaf(void)
		{
			__asm__ volatile("in_leaf: nop; nop");
		}
		void work(void)
		{
			__asm__ volatile("own: nop; nop"); /* </div><script>alert("a|b")</script> `x` */
			mix();
			__asm__ volatile("calls_leaf: nop; nop");
			__asm__ volatile("after_call: nop; nop");
			__asm__ volatile("recurses: nop; nop");
		}
		int main(void)
		{
			__asm__ volatile("in_main: nop; nop");
		}
	EOF
}

# prepare [COMPILER [FLAG...]]
prepare() {
	need "${1:-gcc}" readelf
	write_source
	"${1:-gcc}" -O1 -g -Wl,--build-id "${@:2}" src/app.c -o app
	make_up perf.data app <<-EOF
		50 in_main own
		30 in_main in_mix
		15 in_main calls_leaf in_leaf
		4 in_main recurses recurses own
		1 in_main calls_leaf after_call
	EOF
}

WARNINGS='.warnings[].kind | select(. != "unverified-binary" and . != "broken-stacks")'
COSTS='.functions[0].lines[] | select(.total.samples > 0) | "\(.file | sub(".*/"; "")):\(.line) \(.self.samples) \(.total.samples)"'
WORK_COSTS=('app.c:8 54 54' 'app.c:9 0 30' 'app.c:10 0 16' 'app.c:11 1 1' 'app.c:12 0 4' 'mix.h:3 30 30')

# expect_text TEXT [OPTION...]: of the hottest line, with no warning.
expect_text() {
	run perfsift annotate =work --format json "${@:2}"
	expect_json "$WARNINGS"
	expect_contains "$(json '.functions[0].lines[] | select(.line == 8).text')" "$1"
}

# expect_no_text KIND [OPTION...]: the costs are all there, and one warning says why the text is not.
expect_no_text() {
	run perfsift annotate =work --format json "${@:2}"
	expect_json "$WARNINGS" "$1"
	expect_json '.functions[0].lines[] | select(.line == 8).text' null
	expect_json "$COSTS" "${WORK_COSTS[@]}"
}

test_lines_have_self_and_total_and_inlined_code_counts_at_its_call() {
	prepare
	PERFSIFT_BLOCK_SIZE=512 run perfsift annotate =work --format json -j 3
	expect_json "$COSTS" "${WORK_COSTS[@]}"
	expect_json '.functions[] | "\(.name) \(.self.samples) \(.total.samples) \(.instructions)"' 'work 85 100 []'
	expect_json '.functions[0].lines[] | select(.self.samples == 30).inlined' mix
	expect_json .matched.samples 100
}

test_text_shows_the_hot_lines_with_context() {
	prepare
	run perfsift annotate =work --context 1 --min-percent 20 --weight samples
	expect_equal "$(sed -n '6,$p' <<<"$stdout" | cut -c1-62 | sed "s|/.*||; s| *$||")" "$(
		cat <<-'EOF'
			work in app
			Self 85.00%, total 100.00%. Below, 100% is its total of 100 sa

			  Self   Total  Weight  Line  Source

			                           7  {
			54.00%  54.00%      54     8  __asm__ volatile("own: nop; nop"
			        30.00%      30     9  mix();
			        16.00%      16    10  __asm__ volatile("calls_leaf: no

			                              mix, inlined from
			                           2  {
			30.00%  30.00%      30     3  __asm__ volatile("in_mix: nop; n
			                           4  }
			Another 1.00% of self cost is in colder lines; --min-percent 0
		EOF
	)"
}

test_a_function_that_was_only_inlined_is_annotated() {
	prepare
	run perfsift annotate =mix --asm --format json
	expect_json "$COSTS" 'mix.h:3 30 30'
	expect_json '.functions[] | "\(.name) \(.inlined) \([.instructions[].text])"' 'mix true ["nop","nop"]'
}

test_layers_of_a_standard_library_that_only_hand_on_are_left_out() {
	need gcc readelf
	write_source
	mkdir -p include/c++/12
	echo 'static inline __attribute__((always_inline)) void layer(void) { mix(); }' >include/c++/12/layer.h
	sed -i '1a #include "../include/c++/12/layer.h"
		s/mix();/layer();/' src/app.c
	gcc -O1 -g src/app.c -o app
	make_up perf.data app <<<"1 in_main in_mix"
	expect_lacks "$(perfsift annotate =work)" "layer, inlined"
	expect_contains "$(perfsift annotate =work)" "mix, inlined"
	expect_contains "$(perfsift annotate =work --min-percent 0)" "layer, inlined"
}

test_selection_windows_and_several_recordings() {
	prepare
	run perfsift annotate =work --focus leaf --format json
	expect_json "$COSTS" 'app.c:10 0 15'
	run perfsift annotate =work --hide leaf --after-first =leaf --format json
	expect_json "$COSTS" 'app.c:8 4 4' 'app.c:10 15 16' 'app.c:11 1 1' 'app.c:12 0 4'
	cp perf.data second.data
	run perfsift annotate =work perf.data second.data --asm --format json
	expect_json '[.functions[].instructions[].self.samples | select(. > 0)]' '[108,60,2]'
	run perfsift annotate bin:app --top 1 --format json
	expect_json '"\([.functions[].name]) \(.functions_left_out)"' '["work"] 2'
	expect_no_match annotate nothing
}

test_sources_are_found_by_folder_and_by_map() {
	prepare gcc "-fdebug-prefix-map=$PWD=/gone/build"
	expect_no_text missing-source
	expect_text own: --source-dir .
	expect_text own: --source-dir src/
	expect_text own: --source-map "/gone/build/=$PWD"
	expect_no_text missing-source --source-map "/gone/bui=$PWD"
	run perfsift annotate work --source-map nothing
	expect_status 2
	run perfsift annotate work --source-dir nowhere
	expect_status 2
}

test_sources_come_from_debuginfod() {
	grep -q 'define HAVE_DEBUGINFOD' "$BUILD_DIR/config.h" || skip "built without debuginfod"
	prepare gcc "-fdebug-prefix-map=$PWD=/gone"
	local id
	id=$(readelf -n app | awk '/Build ID/ { print $3 }')
	make_up perf.data app <<<"1 in_main own"
	mkdir -p "server/buildid/$id/source/gone"
	mv src "server/buildid/$id/source/gone"
	DEBUGINFOD_URLS=file://$PWD/server DEBUGINFOD_CACHE_PATH=$PWD/cache expect_text own:
}

test_a_source_that_was_not_compiled_is_refused_by_its_checksum() {
	prepare clang -gdwarf-5
	cp -r src original
	sed -i 's/$/\r/' src/app.c
	expect_text own:
	sed -i 's/alert/trela/' src/app.c
	expect_no_text other-source
	expect_text alert --source-dir src --source-dir original
}

test_without_a_checksum_a_later_or_shorter_source_is_noticed() {
	prepare
	touch -d tomorrow src/app.c
	run perfsift annotate =work --format json
	expect_json "$WARNINGS" newer-source
	echo >src/app.c
	expect_no_text other-source
}

test_an_unreadable_source_costs_only_its_text() {
	prepare
	rm src/app.c
	mkfifo src/app.c
	expect_no_text unreadable-source
	expect_json '.functions[0].lines[] | select(.self.samples == 30).text | test("in_mix")' true
}

test_a_binary_cannot_have_just_any_file_shown() {
	need gcc readelf
	write_source
	printf 'secret %s\n' {1..20} >key
	{ echo "#line 1 \"$PWD/key\"" && cat src/app.c; } >src/other.c
	gcc -O1 -g src/other.c -o app
	make_up perf.data app <<<"1 in_main own"
	run perfsift annotate =work --format json
	expect_json "$WARNINGS" refused-source
	expect_lacks "$stdout" secret
}

test_source_text_stays_text_in_every_form() {
	prepare
	printf '\t=1+1 \033[31m \xff\n%.0s' {1..4} >src/mix.h
	run perfsift annotate =work
	expect_lacks "$stdout" $'\033'
	expect_contains "$stdout" "3          =1+1"
	run perfsift annotate =work --format csv
	expect_contains "$stdout" 'alert(""a|b"")'
	expect_contains "$stdout" ",'=1+1"
	run perfsift annotate =work --format md
	# shellcheck disable=SC2016 # Markdown
	expect_contains "$stdout" 'alert("a\|b")</script> `x` */ ``'
	perfsift annotate =work --asm -o page.html
	expect_contains "$(<page.html)" '&lt;/div&gt;&lt;script&gt;'
	expect_lacks "$(<page.html)" '<script'
}

test_a_line_in_a_batch_gives_what_the_command_does() {
	prepare
	printf '%s\n' 'hot: annotate =work --asm --format json' 'page: annotate =work -o page.html' \
		'lines: top --by line' >reports.batch
	perfsift batch reports.batch --output-dir out
	expect_equal "$(<out/hot.json)" "$(perfsift annotate =work --asm --format json)"
	expect_contains "$(<out/page.html)" '<!doctype html>'
}

test_a_snapshot_gives_lines_if_it_has_them() {
	prepare
	perfsift pack --lines -o lines.sift
	perfsift pack -o plain.sift
	run perfsift annotate =work lines.sift --asm --format json
	expect_json "$COSTS" "${WORK_COSTS[@]}"
	expect_json "$WARNINGS" no-addresses
	run perfsift annotate =mix lines.sift --format json
	expect_json "$COSTS" 'mix.h:3 30 30'
	run perfsift annotate =work plain.sift
	expect_status 2
	expect_contains "$stderr" "pack it with --lines"
}

run_tests
