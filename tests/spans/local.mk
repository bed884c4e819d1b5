UNIT_TESTS += \
	%D%/range_file_test \
	%D%/range_index_test

SCRIPT_TESTS += \
	%D%/markers_test.sh \
	%D%/spans_test.sh
