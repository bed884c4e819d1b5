#!/usr/bin/env bash
# Runs the tests of the Python package, and the examples of its page.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=tests/support/python.sh
source "$SOURCE_DIR/tests/support/python.sh"
# shellcheck source=tests/support/scheduler.sh
source "$SOURCE_DIR/tests/support/scheduler.sh"

{
	server
	echo "sample main serve tid=100 time=500"
	leaves 100 1000 S main serve futex_wait
	wakes 101 2000 100 main worker release
	resumes 100 3000
	echo "sample main serve tid=100 time=3500"
	echo "sample main commit tid=100 time=4000"
} | mkrec "$SCRATCH/waits.data"

mkrec "$SCRATCH/unnamed.data" <<-EOF
	binary /bin/app main work
	binary /lib/libgone.so helper
	mmap /bin/app
	mmap /lib/libgone.so
	sample main work tid=100 times=5
	sample main helper tid=101 times=5
EOF
find "$SCRATCH" -name libgone.so -delete

for file in "$SOURCE_DIR"/tests/python/test_*.py; do
	run_test "${file##*/}" "$PYTHON" -m unittest discover -s "${file%/*}" -p "${file##*/}"
done

test_the_examples_of_the_manual_run() {
	"$PYTHON" -c 'import pandas' || skip "needs pandas"
	ln -s "$SOURCE_DIR/fixtures" .
	awk '/^```/ { inside = $0 == "```python"; next } inside' "$SOURCE_DIR/docs/library.md" >page.py
	run "$PYTHON" page.py
	expect_status 0
	expect_contains "$stdout" RenderThread
}

run_tests
