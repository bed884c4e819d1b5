EXTRA_DIST += %D%/run-cmocka %D%/tap.sh
LOG_COMPILER = bash $(srcdir)/%D%/run-cmocka
SCRIPT_TESTS += %D%/tap_test.sh

if HAVE_CMOCKA
tests_libsupport_a_SOURCES += \
	%D%/scratch.c \
	%D%/scratch.h
endif
