SCRIPT_TESTS += %D%/mpi_test.sh %D%/outliers_test.sh
EXTRA_DIST += bench/outliers
