UNIT_TESTS += \
	%D%/json_test \
	%D%/markup_test \
	%D%/name_fit_test \
	%D%/table_test \
	%D%/units_test

EXTRA_DIST += %D%/capture.h
