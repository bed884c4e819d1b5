UNIT_TESTS += \
	%D%/containers_test \
	%D%/file_test \
	%D%/heap_test \
	%D%/messages_test \
	%D%/reading_test \
	%D%/text/suggest_test \
	%D%/text/text_file_test \
	%D%/text/utf8_test \
	%D%/workers_test
