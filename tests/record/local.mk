SCRIPT_TESTS += \
	%D%/cache_test.sh \
	%D%/record_test.sh
