AC_INIT([perfsift], [0.1.0])
AC_CONFIG_SRCDIR([base/cursor.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-pax -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([static-binary],
              [AS_HELP_STRING([--enable-static-binary], [link perfsift with no shared libraries])],
              [], [enable_static_binary=no])
AS_IF([test "$enable_static_binary" = yes],
      [AS_IF([test "$with_debuginfod" = yes],
             [AC_MSG_ERROR([a static binary cannot load libdebuginfod])])
       with_debuginfod=no
       PKG_CONFIG="$PKG_CONFIG --static"
       STATIC_LDFLAGS=-static
       AC_DEFINE([STATIC_BINARY], [1], [Define if no library can be loaded at run time.])])
AC_SUBST([STATIC_LDFLAGS])
AM_CONDITIONAL([SHARED_LIBRARY], [test "$enable_static_binary" != yes])

PKG_CHECK_MODULES([DEPS], [libelf >= 0.186 libdw >= 0.186 zlib libzstd liblzma libpcre2-8
                           libdeflate minizip libmd libxxhash libtraceevent])
# Only a static binary links Capstone. Any other loads it when it first decodes an instruction.
PKG_CHECK_MODULES([CAPSTONE], [capstone >= 4])
DEPS_CFLAGS="$DEPS_CFLAGS $CAPSTONE_CFLAGS"
AS_IF([test "$enable_static_binary" = yes], [DEPS_LIBS="$DEPS_LIBS $CAPSTONE_LIBS"])
AC_SEARCH_LIBS([u16_to_u8], [unistring], [],
               [AC_MSG_ERROR([libunistring is missing (Debian: libunistring-dev)])])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([sqrt], [m])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([rust_demangle_callback], [iberty], [],
               [AC_MSG_ERROR([libiberty is missing (Debian: libiberty-dev)])])
AC_CHECK_HEADERS([libiberty/demangle.h demangle.h], [break], [], [#define HAVE_DECL_BASENAME 1])

AC_ARG_WITH([llvm-demangler],
            [AS_HELP_STRING([--with-llvm-demangler@<:@=ARCHIVE@:>@],
                            [read symbols of clang 18 and later with LLVM 19's libc++abi.a @<:@auto@:>@])],
            [], [with_llvm_demangler=auto])
AS_CASE([$with_llvm_demangler],
        [no], [archives=],
        [yes|auto], [archives="$srcdir/build/libc++abi.a /usr/lib/llvm-19/lib/libc++abi.a"],
        [archives=$with_llvm_demangler])
AS_IF([test "$cross_compiling$with_llvm_demangler" = yesauto], [archives=])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
LIBCXXABI=
for archive in $archives; do
  AS_IF([test -n "$OBJCOPY" && $AR t "$archive" 2>/dev/null | grep -qx cxa_demangle.cpp.o],
        [LIBCXXABI=$archive; break])
done
AS_IF([test -n "$LIBCXXABI"],
      [AC_DEFINE([HAVE_LLVM_DEMANGLER], [1], [Define if LLVM's demangler is there.])],
      [AS_CASE([$with_llvm_demangler], [no|auto], [],
               [AC_MSG_ERROR([objcopy or LLVM 19's libc++abi.a is missing; see docs/building.md])])])
AC_SUBST([LIBCXXABI])
AM_CONDITIONAL([HAVE_LLVM_DEMANGLER], [test -n "$LIBCXXABI"])

PERFSIFT_OPTIONAL([debuginfod], [DEBUGINFOD], [libdebuginfod], [fetch symbols from DEBUGINFOD_URLS])
PERFSIFT_OPTIONAL([cmocka], [CMOCKA], [cmocka], [build the unit tests])

PERFSIFT_ADD_CFLAGS([-Wall -Wextra -Wshadow -Wvla -Wmissing-prototypes -Wstrict-prototypes
                     -Wformat=2 -Wundef -Wwrite-strings -Wno-missing-field-initializers])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings fatal])])
AS_IF([test "$enable_werror" = yes], [PERFSIFT_ADD_CFLAGS([-Werror])])

AC_ARG_ENABLE([fuzzers],
              [AS_HELP_STRING([--enable-fuzzers],
                              [build the libFuzzer targets; needs clang, implies sanitizers])],
              [], [enable_fuzzers=no])
AM_CONDITIONAL([FUZZERS], [test "$enable_fuzzers" = yes])

AC_ARG_ENABLE([sanitizers],
              [AS_HELP_STRING([--enable-sanitizers@<:@=LIST@:>@],
                              [build with these sanitizers @<:@address,undefined@:>@])],
              [], [enable_sanitizers=$enable_fuzzers])
AS_IF([test "$enable_sanitizers" = yes], [enable_sanitizers=address,undefined])
AS_IF([test "$enable_sanitizers" != no],
      [SANITIZER_FLAGS="-fsanitize=$enable_sanitizers -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AS_IF([test "$enable_fuzzers" = yes],
      [AC_MSG_CHECKING([for libFuzzer])
       saved_cflags=$CFLAGS
       CFLAGS="$CFLAGS -fsanitize=fuzzer"
       AC_LINK_IFELSE([AC_LANG_SOURCE([[int LLVMFuzzerTestOneInput(void) { return 0; }]])],
                      [AC_MSG_RESULT([yes])],
                      [AC_MSG_ERROR([--enable-fuzzers needs CC=clang (Debian: clang, libclang-rt-dev)])])
       CFLAGS=$saved_cflags
       SANITIZER_FLAGS="$SANITIZER_FLAGS -fsanitize=fuzzer-no-link"])
AC_SUBST([SANITIZER_FLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([
  compiler:    $CC $CFLAGS
  static:      $enable_static_binary
  sanitizers:  $enable_sanitizers
  fuzzers:     $enable_fuzzers
  debuginfod:  $with_debuginfod
  libc++abi:   ${LIBCXXABI:-no}
  unit tests:  $with_cmocka])
