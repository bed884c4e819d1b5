UNIT_TESTS += \
	%D%/host_test

SCRIPT_TESTS += \
	%D%/installed_test.sh
