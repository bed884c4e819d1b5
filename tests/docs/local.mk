SCRIPT_TESTS += %D%/docs_test.sh
