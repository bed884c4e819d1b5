UNIT_TESTS += \
	%D%/snapshot_damage_test \
	%D%/snapshot_stacks_test \
	%D%/stack_table_test

SCRIPT_TESTS += \
	%D%/folded_test.sh \
	%D%/pprof_test.sh \
	%D%/runs_test.sh \
	%D%/script_test.sh \
	%D%/snapshot_test.sh \
	%D%/trace_test.sh

EXTRA_DIST += \
	%D%/protobuf.sh

EXTRA_DIST += fixtures/snapshots
