UNIT_TESTS += \
	%D%/containers_test \
	%D%/file_test \
	%D%/messages_test \
	%D%/reading_test
UNIT_TESTS += %D%/heap_test %D%/workers_test
