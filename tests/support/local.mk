EXTRA_DIST += %D%/made_up.sh %D%/odd_names.sh %D%/run-cmocka %D%/tap.sh
LOG_COMPILER = bash $(srcdir)/%D%/run-cmocka
SCRIPT_TESTS += %D%/mkrec_test.sh %D%/tap_test.sh

if HAVE_CMOCKA
tests_libsupport_a_SOURCES += \
	%D%/scratch.c \
	%D%/scratch.h
endif

check_PROGRAMS += %D%/mkrec
tests_support_mkrec_LDADD = libperfsift.a $(DEPS_LIBS)
tests_support_mkrec_SOURCES = \
	%D%/builder/binaries.c \
	%D%/builder/builder.c \
	%D%/builder/builder.h \
	%D%/builder/bytes.c \
	%D%/builder/bytes.h \
	%D%/builder/container.c \
	%D%/builder/events.c \
	%D%/builder/features.c \
	%D%/builder/line.c \
	%D%/builder/line.h \
	%D%/builder/mkrec.c \
	%D%/builder/records.c \
	%D%/builder/sample.c \
	%D%/builder/simpleperf.c \
	%D%/builder/stream.c \
	%D%/builder/stream.h \
	%D%/builder/symfs.c \
	%D%/builder/tracepoints.c

EXTRA_DIST += %D%/live.sh %D%/programs %D%/python.sh %D%/scheduler.sh
