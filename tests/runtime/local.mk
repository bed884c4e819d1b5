UNIT_TESTS += \
	%D%/dex_test \
	%D%/jitdump_test \
	%D%/perf_map_test \
	%D%/proguard_test
