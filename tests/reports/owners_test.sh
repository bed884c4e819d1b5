#!/usr/bin/env bash
# The owner is the user's code.
source "$(dirname "$0")/../support/made_up.sh"

# expect_owners ARGUMENT... <<-EOF: each line is an owner and its weight.
expect_owners() {
	local want
	want=$(cat)
	run perfsift owners "$@" --format json
	expect_status 0
	expect_equal "$(json '.rows[] | "\(.path[0]) \(.weight)"')" "$want"
}

test_an_allocator_covers_its_helpers() {
	cat >stacks <<-EOF
		app;main;churn;malloc;fxp_mul 1
		app;main;churn;free;flush_bin;je_arena_dalloc_bin 2
		app;main;grow;realloc;move_extent;memcpy 4
	EOF
	expect_owners @alloc stacks <<<$'grow 4\nchurn 3'
	expect_owners memcpy stacks <<<'grow 4'
	expect_owners memcpy stacks --no-default-skip <<<'move_extent 4'
	expect_owners @alloc stacks --leaf-only <<<'churn 2'
}

test_with_callees_and_the_pointer_to_it() {
	cat >stacks <<-EOF
		app;main;parse;pool_take 1
		app;main;parse;pool_take;refill 9
	EOF
	expect_owners '=pool_take' stacks <<<'parse 1'
	expect_contains "$stderr" '90% of the cost'
	expect_contains "$stderr" --with-callees
	expect_owners '=pool_take' stacks --with-callees <<<'parse 10'
	expect_lacks "$stderr" --with-callees
	run perfsift owners '=pool_take' stacks --with-callees --leaf-only
	expect_status 2
}

test_the_allocators_of_runtimes() {
	cat >stacks <<-EOF
		go;runtime.main;main.build;fmt.Sprintf;runtime.slicebytetostring;runtime.mallocgc;runtime.memclrNoHeapPointers 64
		java;App.boxes;java.lang.Integer.valueOf;_new_instance_Java;OptoRuntime::new_instance_C;memset 32
		java;io.netty.buffer.Pool.grow;new_type_array Runtime1 stub 16
		art;App.draw;art_quick_alloc_object_initialized_region_tlab;art::gc::Heap::AllocWithNewTLAB 8
		art;App.list;nterp_helper;artAllocArrayFromCodeResolvedRegionTLAB 4
		python;py::boxes:/app.py;py::dumps:/usr/lib/python3.13/json/__init__.py;PyUnicode_New;PyObject_Malloc 2
		app;work 1
	EOF
	expect_owners @alloc stacks <<-EOF
		main.build 64
		App.boxes 32
		io.netty.buffer.Pool.grow 16
		App.draw 8
		App.list 4
		py::boxes:/app.py 2
	EOF
}

test_a_runtime_owns_what_no_code_of_the_program_caused() {
	mkrec perf.data <<-EOF
		binary /usr/bin/python3.11 _start _PyEval_EvalFrameDefault list_resize PyMem_Realloc
		binary /opt/libfast.so convert
		mmap /usr/bin/python3.11
		mmap /opt/libfast.so
		sample _start _PyEval_EvalFrameDefault list_resize PyMem_Realloc period=2
		sample _start _PyEval_EvalFrameDefault convert list_resize PyMem_Realloc period=1
	EOF
	expect_owners @alloc <<<$'list_resize 2\nconvert 1'
}

# The compiler inlines the program's visit, and a bare name of the library, into std::each.
test_own_code_that_is_inlined_into_the_library() {
	need g++ readelf
	mkdir -p include/c++/12
	cat >include/c++/12/each <<-'EOF'
		#define INLINE static inline __attribute__((always_inline))
		extern "C" { INLINE void grow_in_place() { asm("in_grow: nop; nop"); } }
		namespace std {
		template <class F> __attribute__((noinline)) void each(F f) { asm("in_each: nop; nop"); f(); }
		}
	EOF
	cat >a.cc <<-'EOF'
		#include "include/c++/12/each"
		extern "C" void mallocx() { asm("nop"); }
		struct Visit { __attribute__((always_inline)) void operator()() { grow_in_place(); } };
		INLINE void prepare() { asm("in_prepare: nop; nop"); }
		int main() { asm("in_main: nop; nop"); prepare(); std::each(Visit()); }
	EOF
	g++ -O1 -g a.cc -o app
	make_up perf.data app <<-EOF
		4 in_main in_each mallocx
		2 in_main in_grow mallocx
		1 in_prepare mallocx
	EOF
	expect_owners @alloc --weight samples --names short <<<$'main 5\nVisit::operator() 2'
	expect_owners @alloc --weight samples --names short --inline <<<$'main 4\nVisit::operator() 2\nprepare 1'

	perfsift pack -q --inline perf.data -o packed.sift
	rm app
	expect_owners @alloc packed.sift --weight samples --names short <<<$'main 5\nVisit::operator() 2'
}

test_the_helpers_of_a_static_unwinder_and_printf_own_nothing() {
	cat >stacks <<-EOF
		app;main;parse;__cxa_throw;_Unwind_RaiseException;uw_frame_state_for;search_object;malloc 2
		app;main;report;printf;__vfprintf_internal;group_number;malloc 1
	EOF
	expect_owners @alloc stacks <<<$'parse 2\nreport 1'
}

run_tests
