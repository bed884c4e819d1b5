SCRIPT_TESTS += \
	%D%/binaries_test.sh \
	%D%/cache_test.sh \
	%D%/finding_test.sh \
	%D%/kernel_test.sh \
	%D%/languages_test.sh \
	%D%/outputs_test.sh \
	%D%/record_test.sh \
	%D%/stacks_test.sh

EXTRA_DIST += \
	%D%/live.sh \
	%D%/programs/jit.c \
	%D%/programs/names.cc \
	%D%/programs/plugin.c \
	%D%/programs/spin.h \
	%D%/programs/work.c
