SCRIPT_TESTS += %D%/package_test.sh

EXTRA_DIST += \
	%D%/support.py \
	%D%/test_host.py \
	%D%/test_report_lib.py \
	%D%/test_reports.py \
	%D%/test_samples.py
