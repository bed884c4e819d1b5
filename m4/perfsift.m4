# PERFSIFT_ADD_CFLAGS(FLAGS): append to WARNING_FLAGS those that the compiler takes.
AC_DEFUN([PERFSIFT_ADD_CFLAGS], [
  for flag in m4_normalize([$1]); do
    AC_MSG_CHECKING([whether $CC accepts $flag])
    saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -Werror $flag"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([int main(void) { return 0; }])],
                      [AC_MSG_RESULT([yes]); WARNING_FLAGS="$WARNING_FLAGS $flag"],
                      [AC_MSG_RESULT([no])])
    CFLAGS=$saved_CFLAGS
  done
  AC_SUBST([WARNING_FLAGS])
])

# PERFSIFT_OPTIONAL(NAME, PREFIX, MODULES, HELP): --with-NAME takes yes, no or auto.
# Sets HAVE_PREFIX for C and for Automake. An explicit yes fails if the library is absent.
AC_DEFUN([PERFSIFT_OPTIONAL], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1], [$4 @<:@auto@:>@])], [], [with_$1=auto])
  AS_IF([test "$with_$1" != no],
        [PKG_CHECK_MODULES([$2], [$3],
                           [with_$1=yes; AC_DEFINE([HAVE_$2], [1], [Define if $3 is there.])],
                           [AS_IF([test "$with_$1" = yes], [AC_MSG_ERROR([$3 is missing])])
                            with_$1=no])])
  AM_CONDITIONAL([HAVE_$2], [test "$with_$1" = yes])
])
