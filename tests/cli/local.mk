UNIT_TESTS += %D%/address_space_test
SCRIPT_TESTS += %D%/limits_test.sh %D%/live_test.sh %D%/reports_test.sh %D%/threads_test.sh %D%/usage_test.sh
