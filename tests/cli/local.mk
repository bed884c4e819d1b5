UNIT_TESTS += \
	%D%/address_space_test

SCRIPT_TESTS += \
	%D%/batch_folder_test.sh \
	%D%/batch_test.sh \
	%D%/files_test.sh \
	%D%/limits_test.sh \
	%D%/live_test.sh \
	%D%/mpi_test.sh \
	%D%/outputs_test.sh \
	%D%/threads_test.sh \
	%D%/usage_test.sh
