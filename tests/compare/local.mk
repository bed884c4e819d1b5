UNIT_TESTS += %D%/statistics_test

SCRIPT_TESTS += \
	%D%/diff_test.sh \
	%D%/gate_files_test.sh \
	%D%/gate_test.sh \
	%D%/recipe_test.sh

EXTRA_DIST += %D%/runs.sh bench/gate bench/gate_workload.c
