fuzz_sources = \
	%D%/sandbox.c \
	%D%/sandbox.h \
	%D%/snapshot_mutator.c \
	%D%/snapshot_mutator.h \
	%D%/sources.c \
	%D%/symbols.c \
	%D%/target.c \
	%D%/target.h \
	%D%/texts.c
fuzz_flags = -Wl,--wrap=file_open_regular

check_PROGRAMS += %D%/replay
tests_fuzz_replay_SOURCES = %D%/replay.c $(fuzz_sources)
tests_fuzz_replay_LDFLAGS = $(fuzz_flags)
tests_fuzz_replay_LDADD = libperfsift.a $(DEPS_LIBS)

if FUZZERS
check_PROGRAMS += %D%/fuzzer
tests_fuzz_fuzzer_SOURCES = %D%/fuzzer.c $(fuzz_sources)
tests_fuzz_fuzzer_LDFLAGS = $(fuzz_flags) -fsanitize=fuzzer
tests_fuzz_fuzzer_LDADD = libperfsift.a $(DEPS_LIBS)
endif

SCRIPT_TESTS += %D%/replay_test.sh
EXTRA_DIST += %D%/edges.dict %D%/inputs %D%/run %D%/seeds
