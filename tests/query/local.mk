UNIT_TESTS += \
	%D%/pattern_test \
	%D%/range_file_test \
	%D%/range_index_test \
	%D%/run_test \
	%D%/sets_test \
	%D%/statistics_test

SCRIPT_TESTS += \
	%D%/inlined_test.sh \
	%D%/markers_test.sh \
	%D%/other_names_test.sh

EXTRA_DIST += \
	%D%/frames.h
