#!/usr/bin/env bash
# A function is the same function in every build.
source "$(dirname "$0")/../support/made_up.sh"

# build NAME HOW: sort_rows and merge_rows both use compare, and HOW is for the first of these calls.
# DWARF gives a static function of C++ no parameters, and its symbol does.
build() {
	need g++ readelf
	cat >a.cc <<-'EOF'
		#define APART extern "C" __attribute__((noinline))
		static inline void compare(int n) { asm volatile("in_compare_%=: nop; nop" ::"r"(n)); }
		void (*volatile call)(int) = compare;
		APART __attribute__((flatten)) void sort_rows(int n) { asm("in_sort: nop; nop"); HOW(n); }
		APART void merge_rows(int n) { asm("in_merge: nop; nop"); call(n); }
		int main(int n, char **) { asm("in_main: nop; nop"); sort_rows(n); merge_rows(n); }
	EOF
	g++ -O1 -g -Wl,--build-id -DHOW="$2" a.cc -o "$1"
}

# The labels of the called copy and of the inlined one, which follows it.
copies() {
	nm -n "$1" | awk '/in_compare/ { printf "%s ", $3 }'
}

# record_both [MERGE_SAMPLES]: the same work, as inlined.data and called.data.
record_both() {
	local real inlined
	build inlined compare && build called call
	read -r real inlined <<<"$(copies inlined)"
	make_up inlined.data inlined <<-EOF
		300 in_main in_sort
		600 in_main $inlined
		${1:-400} in_main in_merge $real
	EOF
	read -r real <<<"$(copies called)"
	make_up called.data called <<-EOF
		300 in_main in_sort
		600 in_main in_sort $real
		${1:-400} in_main in_merge $real
	EOF
}

test_outliers_sees_through_inlining() {
	record_both
	run perfsift outliers called.data called.data inlined.data --format json
	expect_json '.outliers, (.classes | length)' '[]' 1
	strip --strip-debug inlined
	run perfsift outliers called.data called.data inlined.data --format json
	expect_json '.outliers[].member' inlined.data
}

test_diff_gate_and_trend_see_through_inlining() {
	record_both
	perfsift pack -q inlined.data -o inlined.sift
	printf '%s\n' '[compare]' 'match = compare' 'max-increase = 60%' \
		'[sort]' 'match = sort_rows' 'measure = self' 'max-increase = 60%' >rules.ini
	local base
	for base in inlined.data inlined.sift; do
		run perfsift diff "$base" called.data --format json
		expect_json '[.rows[].self.status] | unique[]' same
		expect_json '.rows[] | select(.name | test("compare")) | .name, .self.before / .self.after' \
			'compare(int)' 1
		run perfsift diff "$base" called.data --callers compare --format json
		expect_json '.rows[] | [.path[], .status]' '["merge_rows","same"]' '["sort_rows","same"]'
		run perfsift gate --rules rules.ini "$base" --vs called.data
		expect_status 0
		run perfsift gate --rules rules.ini called.data --vs "$base"
		expect_status 0
		run perfsift trend --rules rules.ini "$base" called.data --format json
		expect_json '.rules[].values | unique | length' 1 1
	done
}

# The head's inlined calls would look like growth.
test_a_base_without_dwarf_is_compared_by_real_calls() {
	record_both
	strip --strip-debug inlined && perfsift pack -q inlined.data -o base.sift
	record_both 800
	run perfsift diff base.sift inlined.data --format json
	expect_json '.rows[0] | .name, .self.percent' 'compare(int)' 100
}

test_lines_and_tiers_of_scripts_are_ignored() {
	local run
	for run in 1 2 3; do
		printf '%s\n' "<module> (w.py:10);enc (w.py:4) 80$run" \
			"node;JS:~sum /ci/base/app.js:1:18 10$run" \
			"node;JS:*sum /ci/base/app.js:1:18 700" >"base$run"
		printf '%s\n' "<module> (w.py:11);enc (w.py:5) 80$run" \
			"node;JS:^sum /ci/head/app.js:2:18 80$run" >"head$run"
	done
	run perfsift diff base? --vs head? --format json
	expect_json '[.rows[].name] | sort[]' '<module> (w.py)' 'JS:sum app.js' 'enc (w.py)' node
	expect_json '[.rows[].total.status] | unique[]' same
	run perfsift outliers base? head1 --format json
	expect_json .outliers '[]'
	expect_matched 801 split =enc base1
	expect_matched 801 split =sum base1
	expect_matched 801 split '=JS:sum app.js' head1
}

run_tests
