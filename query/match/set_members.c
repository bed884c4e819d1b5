#include "query/match/set_members.h"

#include "base/memory.h"

const struct set_members set_members[] = {
	{ SET_ALLOC, MEMBER_BINARY,
	  "libjemalloc.*, libjemalloc-*, libjemalloc_*, libtcmalloc.*, libtcmalloc-*,"
	  "libtcmalloc_*, libmimalloc.*, libmimalloc-*, libscudo.*, libscudo_*,"
	  "libclang_rt.scudo-*, libclang_rt.scudo_*, libc_malloc_*," },
	/* C and C++ */
	{ SET_ALLOC, MEMBER_FUNCTION,
	  "malloc, calloc, realloc, reallocarray, free, cfree, free_sized, free_aligned_sized,"
	  "memalign, posix_memalign, aligned_alloc, valloc, pvalloc, malloc_usable_size,"
	  "malloc_trim, mallopt, mallinfo, mallinfo2, operator new, operator new[],"
	  "operator delete, operator delete[], std::allocator::allocate,"
	  "std::allocator::deallocate, std::allocator::allocate_at_least,"
	  "std::allocator_traits::allocate, std::allocator_traits::deallocate,"
	  "std::__new_allocator::allocate, std::__new_allocator::deallocate,"
	  "std::__libcpp_allocate, std::__libcpp_deallocate, std::__libcpp_operator_new,"
	  "std::__libcpp_operator_delete, std::__libcpp_aligned_alloc,"
	  "std::__libcpp_aligned_free, __gnu_cxx::new_allocator::allocate,"
	  "__gnu_cxx::new_allocator::deallocate, operator_new_impl," },
	/* glibc */
	{ SET_ALLOC, MEMBER_FUNCTION,
	  "_int_malloc, _int_free, _int_free_*, _int_realloc, _int_memalign, _int_new_arena,"
	  "_mid_memalign, __libc_malloc2, __libc_calloc2, __malloc_*, malloc_consolidate,"
	  "malloc_init_state, malloc_hook_ini, realloc_hook_ini, ptmalloc_init, sysmalloc,"
	  "sysmalloc_*, systrim, mtrim, unlink_chunk, munmap_chunk, mremap_chunk,"
	  "alloc_perturb, free_perturb, checked_request2size, arena_get2, arena_get_retry,"
	  "reused_arena, alloc_new_heap, heap_for_ptr, arena_for_chunk, tcache_init,"
	  "tcache_get, tcache_get_n, tcache_put, tcache_put_n, tcache_free, tcache_try_malloc,"
	  "tcache_thread_shutdown, __default_morecore, __glibc_morecore," },
	{ SET_ALLOC, MEMBER_LIBC_FUNCTION,
	  "new_heap, grow_heap, shrink_heap, heap_trim, get_free_list, detach_arena, tcache_*," },
	/* musl, and old versions of bionic */
	{ SET_ALLOC, MEMBER_FUNCTION,
	  "__libc_malloc_impl, __simple_malloc, __bin_chunk, __expand_heap, nontrivial_free,"
	  "enframe, dlmalloc, dlmalloc_*, dlcalloc, dlrealloc, dlfree, dlmemalign," },
	{ SET_ALLOC, MEMBER_LIBC_FUNCTION,
	  "default_malloc, alloc_slot, alloc_group, alloc_meta, free_group, free_meta,"
	  "get_meta, get_nominal_size, get_stride, size_to_class, try_avail, okay_to_free,"
	  "alloc_fwd, alloc_rev, unbin, BionicAllocator::*, BionicSmallObjectAllocator::*,"
	  "LinkerBlockAllocator::*," },
	/* scudo */
	{ SET_ALLOC, MEMBER_FUNCTION, "scudo::*, __scudo::*, scudo_*, gwp_asan::*," },
	/* jemalloc */
	{ SET_ALLOC, MEMBER_FUNCTION,
	  "je_*, _rjem_*, jemalloc_*, mallocx, rallocx, xallocx, sallocx, dallocx, sdallocx,"
	  "nallocx, mallctl, malloc_default, free_default, free_fastpath, malloc_init_hard,"
	  "malloc_mutex_*, malloc_tsd_*, imalloc, imalloc_*, ifree, isfree, iallocztm,"
	  "idalloctm, isdalloct, iralloct, ipallocztm, do_rallocx, arena_malloc_hard,"
	  "arena_malloc_small, arena_bin_*, arena_cache_bin_*, arena_tcache_*, arena_dalloc_*,"
	  "arena_sdalloc, arena_ralloc, arena_ralloc_*, arena_palloc, arena_slab_*,"
	  "arena_decay, arena_decay_*, arena_choose_*, arena_extent_*, tcache_alloc_*,"
	  "tcache_dalloc_*, tcache_bin_*, tcache_event_hard, tcache_gc_*, cache_bin_*,"
	  "rtree_leaf_elm_*, rtree_szind_*, extent_recycle, extent_recycle_*,"
	  "extent_try_coalesce, extent_try_coalesce_*, extent_record, extent_grow_retained,"
	  "extent_split_impl, extent_merge_impl, extent_register_impl, extent_dalloc_*,"
	  "extent_purge_*, extent_heap_*, edata_heap_*, edata_avail_*, edata_cache_*,"
	  "ecache_alloc, ecache_alloc_*, ecache_dalloc, ecache_evict, emap_alloc_ctx_*,"
	  "emap_edata_*, emap_register_*, emap_deregister_*, eset_fit, eset_insert,"
	  "eset_remove, pac_alloc_*, pac_dalloc_*, pac_decay_*, tsd_fetch_slow,"
	  "te_event_trigger, large_palloc, large_ralloc, large_dalloc," },
	{ SET_ALLOC, MEMBER_LIBC_FUNCTION,
	  "arena_*, extent_*, extents_*, chunk_*, huge_*, large_*, base_alloc_*, rtree_*,"
	  "tsd_*, emap_*, pages_*," },
	/* tcmalloc */
	{ SET_ALLOC, MEMBER_FUNCTION,
	  "tcmalloc::*, TCMalloc_*, TcmallocSlab_*, MallocExtension::*, MallocHook::*,"
	  "tc_malloc, tc_malloc_*, tc_calloc, tc_realloc, tc_free, tc_free_sized, tc_cfree,"
	  "tc_memalign, tc_posix_memalign, tc_valloc, tc_pvalloc, tc_new, tc_new_*,"
	  "tc_newarray, tc_newarray_*, tc_delete, tc_delete_*, tc_deletearray,"
	  "tc_deletearray_*, TCMallocInternalMalloc, TCMallocInternalCalloc,"
	  "TCMallocInternalRealloc, TCMallocInternalFree, TCMallocInternalFreeSized,"
	  "TCMallocInternalMemalign, TCMallocInternalNew, TCMallocInternalNewNothrow,"
	  "TCMallocInternalNewAligned, TCMallocInternalNewArray, TCMallocInternalDelete,"
	  "TCMallocInternalDeleteSized, TCMallocInternalDeleteAligned,"
	  "TCMallocInternalDeleteArray, TCMallocInternalDeleteArraySized," },
	/* mimalloc. MyISAM and gdb have "mi_" names too. */
	{ SET_ALLOC, MEMBER_FUNCTION,
	  "mi_malloc, mi_malloc_*, mi_mallocn, mi_zalloc, mi_zalloc_*, mi_calloc, mi_calloc_*,"
	  "mi_realloc, mi_realloc_*, mi_reallocn, mi_rezalloc, mi_free, mi_free_size,"
	  "mi_free_size_aligned, mi_free_aligned, mi_free_generic, mi_free_generic_*,"
	  "mi_free_block_*, mi_usable_size, mi_posix_memalign, mi_memalign, mi_aligned_alloc,"
	  "mi_new, mi_new_aligned, mi_new_nothrow, mi_new_n, mi_collect, mi_heap_*, mi_theap_*,"
	  "mi_page_*, mi_pages_*, mi_segment_*, mi_segments_*, mi_span_*, mi_arena_*,"
	  "mi_arenas_*, mi_os_*, mi_bitmap_*, mi_bbitmap_*, mi_find_page, mi_find_free_page,"
	  "mi_large_huge_page_alloc, _mi_malloc_*, _mi_free_*, _mi_heap_*, _mi_theap_*,"
	  "_mi_page_*, _mi_segment_*, _mi_arena_*, _mi_arenas_*, _mi_os_*, _mi_prim_*,"
	  "_mi_bitmap_*, _mi_deferred_free, _mi_bin," },
	{ SET_ALLOC, MEMBER_RUST_FUNCTION,
	  "__rust_alloc, __rust_alloc_zeroed, __rust_dealloc, __rust_realloc,"
	  "__rust_no_alloc_shim_*, __rdl_*, __rg_*, alloc::alloc::*, std::alloc::*,"
	  "std::sys::alloc::*, std::sys::unix::alloc::*, std::sys::pal::unix::alloc::*,"
	  "mimalloc::*, tikv_jemallocator::*, jemallocator::*," },

	/* Go */
	{ SET_ALLOC, MEMBER_FUNCTION,
	  "runtime.mallocgc, runtime.mallocgc*, runtime.newobject, runtime.newarray,"
	  "runtime.makeslice, runtime.makeslice64, runtime.makeslicecopy, runtime.growslice,"
	  "runtime.rawstring, runtime.rawbyteslice, runtime.rawruneslice, runtime.nextFreeFast,"
	  "runtime.persistentalloc, runtime.(*mcache).nextFree, runtime.(*mcache).refill,"
	  "runtime.(*mcache).allocLarge, runtime.(*mcentral).cacheSpan,"
	  "runtime.(*mcentral).grow, runtime.(*mheap).alloc, runtime.(*mheap).alloc.*,"
	  "runtime.(*mheap).allocSpan," },
	/* HotSpot */
	{ SET_ALLOC, MEMBER_MANAGED,
	  "_new_instance_Java, _new_array_Java, _new_array_nozero_Java, _multianewarray2_Java,"
	  "_multianewarray3_Java, _multianewarray4_Java, _multianewarray5_Java,"
	  "_multianewarrayN_Java," },
	{ SET_ALLOC, MEMBER_FUNCTION,
	  "OptoRuntime::new_*, OptoRuntime::multianewarray2_C, OptoRuntime::multianewarray3_C,"
	  "OptoRuntime::multianewarray4_C, OptoRuntime::multianewarray5_C,"
	  "OptoRuntime::multianewarrayN_C, Runtime1::new_*, JVMCIRuntime::new_*,"
	  "InterpreterRuntime::_new, InterpreterRuntime::newarray, InterpreterRuntime::anewarray,"
	  "InterpreterRuntime::multianewarray, MemAllocator::Allocation::*,"
	  "MemAllocator::allocate, MemAllocator::allocate_inside_tlab_slow,"
	  "MemAllocator::allocate_outside_tlab, MemAllocator::mem_*, ObjAllocator::initialize,"
	  "ObjArrayAllocator::*, InstanceKlass::allocate_*, TypeArrayKlass::allocate_*,"
	  "AllocateHeap, TypeArrayKlass::multi_allocate, ObjArrayKlass::allocate,"
	  "ObjArrayKlass::multi_allocate, oopFactory::new_*, ThreadLocalAllocBuffer::fill,"
	  "CollectedHeap::obj_allocate, CollectedHeap::array_allocate,"
	  "G1CollectedHeap::allocate_new_tlab, G1CollectedHeap::mem_allocate,"
	  "G1CollectedHeap::attempt_allocation_*, os::malloc, os::realloc, os::free," },
	/* ART */
	{ SET_ALLOC, MEMBER_FUNCTION,
	  "art_quick_alloc_*, artAlloc*, nterp_op_new_*, art::NterpAllocate*,"
	  "NterpAllocate*, art::AllocObject*, art::AllocArray*, art::gc::Heap::Alloc*,"
	  "art::gc::Heap::Allocate*, art::gc::Heap::TryToAllocate, art::gc::allocator::*,"
	  "art::gc::space::RegionSpace::Alloc*, art::mirror::Array::Alloc,"
	  "art::mirror::Class::Alloc, art::mirror::Class::AllocObject,"
	  "art::mirror::String::Alloc, art::mirror::String::Alloc*," },
	/* CPython */
	{ SET_ALLOC, MEMBER_FUNCTION,
	  "PyObject_Malloc, PyObject_Calloc, PyObject_Realloc, PyObject_Free, _PyObject_Malloc,"
	  "_PyObject_Calloc, _PyObject_Realloc, _PyObject_Free, _PyObject_Mi*, PyMem_*, _PyMem_*,"
	  "pymalloc_*, allocate_from_new_pool, PyType_GenericAlloc, _PyType_AllocNoTrack,"
	  "_PyObject_New, _PyObject_NewVar, _PyObject_GC_New, _PyObject_GC_NewVar,"
	  "_PyObject_GC_Alloc, _PyObject_GC_Malloc, _PyObject_GC_Resize, PyObject_GC_Del," },

	/* With the loader, the vDSO and the support code of compilers */
	{ SET_LIBC, MEMBER_BINARY,
	  "libc.*, libc-2.*, libm.*, libm-2.*, libmvec.*, libpthread.*, libpthread-2.*,"
	  "libdl.*, libdl-2.*, libdl_android.*, librt.*, librt-2.*, ld-linux.*, ld-linux-*,"
	  "ld-2.*, ld-musl-*, ld-android.*, ld.so.*, ld64.so.*, linker, linker64, libgcc_s.*,"
	  "libgcc_s-*, [vdso], [vdso32], [vdsox32], [vsyscall], [vectors], [sigpage]," },
	/* Names find the C library in static programs and PLT stubs. Memory and strings: */
	{ SET_LIBC, MEMBER_FUNCTION,
	  "memcpy, memmove, memset, memcmp, memcmpeq, memchr, memrchr, rawmemchr, memmem,"
	  "mempcpy, memccpy, bcopy, bzero, bcmp, explicit_bzero, strlen, strnlen, strcmp,"
	  "strncmp, strcasecmp, strncasecmp, strcasecmp_l, strncasecmp_l, strcoll, strcpy,"
	  "strncpy, stpcpy, stpncpy, strlcpy, strlcat, strcat, strncat, strchr, strchrnul,"
	  "strrchr, strstr, strcasestr, strspn, strcspn, strpbrk, strtok, strtok_r, strsep,"
	  "strdup, strndup, strerror, wcslen, wcsnlen, wcscmp, wcsncmp, wcschr, wcscpy,"
	  "wmemcpy, wmemmove, wmemset, wmemcmp, wmemchr, mbrtowc, wcrtomb, tolower, toupper,"
	  "__ctype_*," },
	/* Conversion and stdio: */
	{ SET_LIBC, MEMBER_FUNCTION,
	  "atoi, atol, atoll, atof, strtol, strtoul, strtoll, strtoull, strtod, strtof,"
	  "strtold, strtol_l, strtoul_l, strtod_l, strtof_l, printf, fprintf, sprintf,"
	  "snprintf, dprintf, asprintf, vprintf, vfprintf, vsprintf, vsnprintf, vasprintf,"
	  "scanf, fscanf, sscanf, vfscanf, vsscanf, puts, putc, putchar, fputs, fputc, fwrite,"
	  "getc, getchar, fgetc, fgets, fread, getline, getdelim, fopen, fdopen, fclose,"
	  "fflush, fseek, ftell, _IO_*, __printf_*, __isoc99_*, __isoc23_*, __mpn_*,"
	  "_itoa_word, __find_specmb, __parse_one_specmb, __overflow, __uflow, __underflow,"
	  "new_do_write, printf_core, __fwritex, __stdio_*, __sfvwrite, __sflush, __swrite,"
	  "__sread, __srefill, __dtoa," },
	/* Sorting, time and mathematics: */
	{ SET_LIBC, MEMBER_FUNCTION,
	  "qsort, qsort_r, msort_with_tmp, bsearch, rand, rand_r, random, random_r, getenv,"
	  "clock_gettime, gettimeofday, time, localtime_r, gmtime_r, mktime, strftime,"
	  "__vdso_*, __kernel_*, __ieee754_*, sin, sinf, cos, cosf, tan, tanf, asin, asinf,"
	  "acos, acosf, atan, atanf, atan2, atan2f, sincos, sincosf, sinh, sinhf, cosh, coshf,"
	  "tanh, tanhf, exp, expf, exp2, exp2f, expm1, expm1f, log, logf, log2, log2f, log10,"
	  "log10f, log1p, log1pf, pow, powf, sqrt, sqrtf, cbrt, cbrtf, hypot, hypotf, fmod,"
	  "fmodf, floor, floorf, ceil, ceilf, round, roundf, trunc, truncf, rint, rintf, lrint,"
	  "lrintf, lround, lroundf, ldexp, ldexpf, frexp, frexpf, modf, modff," },
	/* System calls: */
	{ SET_LIBC, MEMBER_FUNCTION,
	  "syscall, __syscall, __syscall_*, __internal_syscall_cancel, read, write, readv,"
	  "writev, pread, pwrite, pread64, pwrite64, open, open64, openat, close, lseek,"
	  "lseek64, stat, fstat, lstat, fstatat, stat64, fstat64, fstatat64, fsync, fdatasync,"
	  "fcntl, ioctl, mmap, mmap64, munmap, mremap, mprotect, madvise, brk, sbrk, poll,"
	  "ppoll, select, pselect, epoll_wait, epoll_pwait, epoll_ctl, send, sendto, sendmsg,"
	  "recv, recvfrom, recvmsg, accept, accept4, connect, nanosleep, clock_nanosleep,"
	  "usleep, sleep, sched_yield, sched_getcpu, getpid, gettid, getrandom, prctl,"
	  "sigaction, sigprocmask, fork, vfork, _Fork, execve, waitpid, wait4, clone, clone3," },
	/* Processes, threads and the loader: */
	{ SET_LIBC, MEMBER_FUNCTION,
	  "_start, _start_main, __libc_*, libc_start_main_stage2, __bionic_*, start_thread,"
	  "__start_thread, pthread_*, exit, _exit, __run_exit_handlers, __restore_rt, setjmp,"
	  "_setjmp, longjmp, sigsetjmp, siglongjmp, __errno, __errno_location,"
	  "__set_errno_internal, __tls_get_addr, tlsdesc_resolver_*, _dl_*, do_lookup_x,"
	  "dlopen, dlsym, dlclose, dl_iterate_phdr," },
	/* What compilers call: */
	{ SET_LIBC, MEMBER_FUNCTION,
	  "__emutls_*, __aeabi_*, __stack_chk_fail, __cfi_check, __cfi_slowpath,"
	  "__x86.get_pc_thunk.*, __divsi3, __udivsi3, __modsi3, __umodsi3, __divdi3, __udivdi3,"
	  "__moddi3, __umoddi3, __udivmoddi4, __divti3, __udivti3, __modti3, __umodti3,"
	  "__udivmodti4, __multi3, __addtf3, __subtf3, __multf3, __divtf3, __muldc3, __mulsc3,"
	  "__divdc3, __popcountsi2, __popcountdi2," },

	{ SET_STL, MEMBER_BINARY,
	  "libstdc++.*, libstdc++-*, libc++.*, libc++_shared.*, libc++abi.*, libstd-*," },
	/* C++ with its run-time support. Rust shares "std". */
	{ SET_STL, MEMBER_FUNCTION,
	  "std::*, __gnu_cxx::*, __gnu_debug::*, __gnu_pbds::*, __pstl::*, __cxxabiv1::*,"
	  "__cxa_*, __dynamic_cast, __gxx_personality_v0, __gthread_*, __once_proxy,"
	  "execute_native_thread_routine, _Unwind_*, libunwind::*, uw_frame_state_for,"
	  "uw_update_context, uw_update_context_1, execute_cfa_program," },
	/* Rust is listed by module, since "core" and "alloc" are common namespaces in C++ too. */
	{ SET_STL, MEMBER_RUST_FUNCTION,
	  "core::alloc::*, core::any::*, core::arch::*, core::array::*, core::ascii::*,"
	  "core::bool::*, core::borrow::*, core::cell::*, core::char::*, core::clone::*,"
	  "core::cmp::*, core::convert::*, core::core_arch::*, core::default::*,"
	  "core::error::*, core::escape::*, core::f32::*, core::f64::*, core::ffi::*,"
	  "core::fmt::*, core::future::*, core::hash::*, core::hint::*, core::intrinsics::*,"
	  "core::io::*, core::iter::*, core::marker::*, core::mem::*, core::net::*,"
	  "core::num::*, core::ops::*, core::option::*, core::panic::*, core::panicking::*,"
	  "core::pin::*, core::ptr::*, core::range::*, core::result::*, core::slice::*,"
	  "core::str::*, core::sync::*, core::task::*, core::time::*, core::tuple::*,"
	  "core::unicode::*, core::wtf8::*, core::bstr::*, alloc::alloc::*, alloc::borrow::*,"
	  "alloc::boxed::*, alloc::collections::*, alloc::ffi::*, alloc::fmt::*,"
	  "alloc::raw_vec::*, alloc::rc::*, alloc::slice::*, alloc::str::*, alloc::string::*,"
	  "alloc::sync::*, alloc::task::*, alloc::vec::*, alloc::wtf8::*, hashbrown::*,"
	  "compiler_builtins::*, panic_unwind::*, __rust_*, rust_begin_unwind, rust_panic,"
	  "rust_eh_personality," },

	{ SET_ATOMICS, MEMBER_BINARY, "libatomic.*," },
	/* Dropping a shared_ptr is left out: it also runs destructors and frees. */
	{ SET_ATOMICS, MEMBER_FUNCTION,
	  "__aarch64_*, __atomic_*, __sync_*, __kuser_*, libat_*, android_atomic_*,"
	  "std::atomic::*, std::atomic_*, std::__atomic_*, std::__cxx_atomic_*,"
	  "std::__libcpp_atomic_*, std::_Sp_counted_base::_M_add_ref_*,"
	  "std::__shared_count::__add_shared, std::__shared_weak_count::__add_*,"
	  "std::__shared_weak_count::lock, __gnu_cxx::__exchange_and_add,"
	  "__gnu_cxx::__exchange_and_add_*, __gnu_cxx::__atomic_add, __gnu_cxx::__atomic_add_*," },
	{ SET_ATOMICS, MEMBER_RUST_FUNCTION, "core::sync::atomic::*," },

	/* C libraries */
	{ SET_LOCKS, MEMBER_FUNCTION,
	  "pthread_mutex_*, pthread_rwlock_*, pthread_spin_*, pthread_cond_*,"
	  "pthread_barrier_*, pthread_once, pthread_once_slow, sem_wait, sem_wait_slow,"
	  "sem_trywait, sem_timedwait, sem_clockwait, sem_post, mtx_lock, mtx_trylock,"
	  "mtx_timedlock, mtx_unlock, cnd_wait, cnd_timedwait, cnd_signal, cnd_broadcast,"
	  "flockfile, funlockfile, lll_*, __futex_*, futex_wait, futex_wake, do_futex_wait,"
	  "__condvar_*, __lock, __unlock, __lockfile, __unlockfile, __timedwait,"
	  "__timedwait_cp, __private_cond_signal, NonPI::*, PIMutexTimedLock, PIMutexUnlock," },
	{ SET_LOCKS, MEMBER_LIBC_FUNCTION, "Lock::*, __wait, __wake," },
	/* The locks of allocators */
	{ SET_LOCKS, MEMBER_FUNCTION,
	  "scudo::HybridMutex::*, scudo::ScopedLock::*, malloc_mutex_*, je_malloc_mutex_*,"
	  "_rjem_je_malloc_mutex_*," },
	/* C++ */
	{ SET_LOCKS, MEMBER_FUNCTION,
	  "std::mutex::*, std::recursive_mutex::*, std::timed_mutex::*,"
	  "std::recursive_timed_mutex::*, std::shared_mutex::*, std::shared_timed_mutex::*,"
	  "std::__shared_mutex_base::*, std::__shared_mutex_pthread::*, std::lock_guard::*,"
	  "std::unique_lock::*, std::shared_lock::*, std::scoped_lock::*,"
	  "std::condition_variable::*, std::condition_variable_any::*, std::__condvar::*,"
	  "std::counting_semaphore::*, std::latch::*, std::barrier::*,"
	  "std::__atomic_futex_unsigned_base::*, std::_Sp_locker::*, std::__sp_mut::*,"
	  "std::lock, std::try_lock, std::call_once, std::__call_once, std::__libcpp_mutex_*,"
	  "std::__libcpp_recursive_mutex_*, std::__libcpp_condvar_*, std::__glibcxx_rwlock_*,"
	  "__gthread_mutex_*, __gthread_recursive_mutex_*, __gthread_cond_*, __cxa_guard_*," },
	{ SET_LOCKS, MEMBER_RUST_FUNCTION,
	  "std::sync::mutex::*, std::sync::rwlock::*, std::sync::condvar::*,"
	  "std::sync::barrier::*, std::sync::once::*, std::sync::poison::*,"
	  "std::sync::nonpoison::*, std::sync::reentrant_lock::*, std::sync::remutex::*,"
	  "std::sys::sync::*, std::sys::locks::*, std::sys::unix::locks::*,"
	  "std::sys::unix::futex::*, std::sys::pal::unix::locks::*,"
	  "std::sys::pal::unix::futex::*," },

	/* Besides every name that ends in "@plt": whole sections, and the long jumps of lld */
	{ SET_PLT, MEMBER_FUNCTION,
	  ".plt, .plt.*, __AArch64ADRPThunk_*, __AArch64AbsLongThunk_*, __ARMV7PILongThunk_*,"
	  "__ARMv7ABSLongThunk_*, __ThumbV7PILongThunk_*, __Thumbv7ABSLongThunk_*," },

	{ SET_RUNTIME, MEMBER_BINARY,
	  "libjvm.*, libjava.*, libjli.*, libnio.*, libart.*, libartd.*, libartbase.*,"
	  "libopenjdk.*, libopenjdkjvm.*, libjavacore.*, libpython3.*, libpython2.*, python,"
	  "python2, python3, python2.*, python3.*," },
	{ SET_RUNTIME, MEMBER_GO_FUNCTION,
	  "runtime.*, runtime/*, internal/abi.*, internal/bytealg.*, internal/chacha8rand.*,"
	  "internal/filepathlite.*, internal/fmtsort.*, internal/poll.*, internal/reflectlite.*,"
	  "internal/runtime/*, internal/strconv.*, internal/stringslite.*, internal/sync.*,"
	  "internal/syscall/*, vendor/golang.*, aeshashbody, cmpbody, countbody, gcWriteBarrier,"
	  "gogo, indexbody, indexbytebody, memeqbody, archive/*, bufio.*, bytes.*, cmp.*,"
	  "compress/*, container/*, context.*, crypto.*, crypto/*, database/sql.*,"
	  "database/sql/*, encoding/*, errors.*, fmt.*, hash/*, html.*, html/*, image.*, image/*,"
	  "io.*, io/*, iter.*, log.*, log/*, maps.*, math.*, math/*, mime.*, mime/*, net.*, net/*,"
	  "os.*, os/*, path.*, path/*, reflect.*, regexp.*, regexp/*, slices.*, sort.*,"
	  "strconv.*, strings.*, sync.*, sync/*, syscall.*, text/*, time.*, unicode.*,"
	  "unicode/*, unique.*," },
	/* Java's class library as each tool spells it, and HotSpot's stubs */
	{ SET_RUNTIME, MEMBER_MANAGED,
	  "java.*, java/*, Ljava/*, javax.*, javax/*, Ljavax/*, jdk.*, jdk/*, Ljdk/*, sun.*, sun/*,"
	  "Lsun/*, dalvik.*, libcore.*, kotlin.*, kotlin/*, Lkotlin/*, call_stub," },
	{ SET_RUNTIME, MEMBER_FUNCTION,
	  "art::*, art_quick_*, art_jni_*, nterp_*, ExecuteNterpImpl, ExecuteMterpImpl," },
	{ SET_RUNTIME, MEMBER_BARE_FUNCTION,
	  "OptoRuntime::*, Runtime1::*, InterpreterRuntime::*, SharedRuntime::*, JavaCalls::*,"
	  "JVM_*, Py*, Py_*, _Py*, _Py_*, py_trampoline_evaluator," },
};

const size_t set_members_count = COUNT_OF(set_members);
