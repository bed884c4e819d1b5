UNIT_TESTS += \
	%D%/captures_test \
	%D%/cfi_test \
	%D%/damage_test \
	%D%/exidx_test \
	%D%/expression_test \
	%D%/no_cfi_test \
	%D%/stitcher_test

if HAVE_CMOCKA
tests_libsupport_a_SOURCES += \
	%D%/captures.c \
	%D%/captures.h \
	%D%/process.c \
	%D%/process.h \
	%D%/toy_binary.c \
	%D%/toy_binary.h
endif

SCRIPT_TESTS += %D%/unwind_test.sh
EXTRA_DIST += %D%/live.c fixtures/unwind
