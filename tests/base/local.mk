UNIT_TESTS += \
	%D%/containers_test \
	%D%/file_test \
	%D%/messages_test \
	%D%/reading_test
