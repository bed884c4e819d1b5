SCRIPT_TESTS += %D%/batch_test.sh
