#!/usr/bin/env bash
# The manual: its commands run, its links lead somewhere, and its generated pages are current.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"

# runs_its_commands PAGE: every ```sh block, in order, as a reader would from the source root.
runs_its_commands() {
	ln -s "$SOURCE_DIR/fixtures" "$SOURCE_DIR/examples" .
	mkdir bin
	ln -s "$PERFSIFT" bin/perfsift
	ln -s "$PERFSIFT" perfsift
	awk '/^```/ { inside = $0 == "```sh"; next } inside' "$1" >commands
	PATH=$PWD/bin:$PATH GITHUB_STEP_SUMMARY=$PWD/step-summary bash -eo pipefail -x commands
}

for page in "$SOURCE_DIR"/README.md "$SOURCE_DIR"/docs/*.md; do
	if grep -qx '```sh' "$page"; then
		run_test "the commands of ${page##*/} run" runs_its_commands "$page"
	fi
done

test_the_report_in_the_readme_is_real() {
	awk '/^```/ { inside = $0 == "```console" && !seen++; next } inside' "$SOURCE_DIR/README.md" >shown
	read -ra words <shown
	(cd "$SOURCE_DIR" && perfsift "${words[@]:2}") | diff <(tail -n +2 shown) -
}

test_links_lead_somewhere_and_the_readme_lists_every_page() {
	for page in "$SOURCE_DIR"/README.md "$SOURCE_DIR"/docs/*.md; do
		while read -r target; do
			ls "$(dirname "$page")/$target" >/dev/null
		done < <(grep -oE '\]\([a-zA-Z./_-]+[#)]' "$page" | sed 's/^](//; s/.$//' || true)
		[[ $page == */README.md ]] || expect_contains "$(<"$SOURCE_DIR/README.md")" "(docs/${page##*/})"
	done
}

test_the_generated_pages_are_current() {
	echo "If not, run: make update-docs"
	"$BUILD_DIR/docs/reference" man | diff "$SOURCE_DIR/docs/perfsift.1" -
	"$BUILD_DIR/docs/reference" markdown | diff "$SOURCE_DIR/docs/commands.md" -
}

test_the_man_page_is_clean_and_has_every_option() {
	need groff
	groff -man -ww -Tascii -P-cbou "$SOURCE_DIR/docs/perfsift.1" >page 2>complaints
	expect_equal "$(<complaints)" ""
	for command in $(perfsift --help | sed -n '/^Patterns:/q; s/^  \([a-z][a-z-]*\)  .*/\1/p'); do
		for option in $(perfsift "$command" --help | sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p'); do
			grep -qE -- "^ +(-., )?$option\b" page
		done
	done
}

completed() {
	COMP_WORDS=("$PERFSIFT" "$@") COMP_CWORD=$#
	_perfsift
	echo "${COMPREPLY[*]}"
}

test_bash_completes_commands_options_and_values() {
	# shellcheck source=completion/perfsift
	source "$SOURCE_DIR/completion/perfsift"
	expect_equal "$(completed ow)" owners
	expect_equal "$(completed owners --no)" --no-default-skip
	expect_equal "$(completed top --format j)" json
}

zsh_completed() {
	# shellcheck disable=SC2016 # for zsh to expand
	zsh -fc '_describe() { print -l -- ${(P)2} }; words=("$@"); CURRENT=$#; PREFIX=$words[-1]
		source $SOURCE_DIR/completion/_perfsift' zsh "$PERFSIFT" "$@"
}

test_zsh_completes_commands_and_options() {
	need zsh
	expect_contains "$(zsh_completed '')" "callers:Who calls"
	expect_contains "$(zsh_completed split --)" "--depth:levels of callees"
}

run_tests
