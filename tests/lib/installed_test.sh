#!/usr/bin/env bash
# What `make install` gives a C program. A build with sanitizers runs the example under them.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"

[[ -f $BUILD_DIR/libperfsift.so ]] || skip_all "this build has no shared library"

setting() {
	sed -n "s/^$1 = //p" "$BUILD_DIR/Makefile"
}

test_the_example_links_through_pkg_config_and_runs() {
	MAKEFLAGS='' make --silent -C "$BUILD_DIR" DESTDIR="$PWD" \
		install-exec-local install-includeHEADERS install-pkgconfigDATA
	folder=$(dirname "$(find "$PWD" -name libperfsift.so)")
	flags=$(PKG_CONFIG_SYSROOT_DIR=$PWD PKG_CONFIG_PATH=$folder/pkgconfig \
		PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1 pkg-config --cflags --libs perfsift)
	# shellcheck disable=SC2046,SC2086 # lists of words
	$(setting CC) $(setting SANITIZER_FLAGS) -std=c99 -pedantic -Wall -Wextra -Werror \
		"$SOURCE_DIR/examples/kernel_time.c" $flags -o example

	run env LD_LIBRARY_PATH="$folder" ./example "$FIXTURES/fp.data" main
	expect_status 0
	expect_equal "$(head -1 "$stdout_file")" "$(perfsift split main "$FIXTURES/fp.data" --depth 2 --format json -q)"
	expect_match "$stdout" "RenderThread: [0-9]+ in the kernel"
	expect_equal "$stderr" ""

	run env LD_LIBRARY_PATH="$folder" ./example nowhere.data main
	expect_status 1
	expect_match "$stderr" "^nowhere.data: cannot open"
}

test_it_exports_its_own_functions_and_nothing_else() {
	need nm
	nm --dynamic --defined-only "$BUILD_DIR/libperfsift.so" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' |
		sort >exported
	grep -oE '\bperfsift_[a-z_]+\(' "$SOURCE_DIR/lib/perfsift.h" | tr -d '(' | sort -u >declared
	expect_equal "$(comm -13 exported declared)" ""
	expect_equal "$(sed /^perfsift_/d exported)" ""
}

run_tests
