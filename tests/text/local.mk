UNIT_TESTS += \
	%D%/suggest_test \
	%D%/text_file_test \
	%D%/utf8_test
