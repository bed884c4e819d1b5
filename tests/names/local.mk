UNIT_TESTS += \
	%D%/demangle_test \
	%D%/pattern_test \
	%D%/qualify_test \
	%D%/sets_test \
	%D%/stabilize_test

EXTRA_DIST += %D%/expect.h %D%/frames.h
