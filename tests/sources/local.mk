SCRIPT_TESTS += %D%/folded_test.sh %D%/snapshot_test.sh %D%/trace_test.sh
UNIT_TESTS += %D%/snapshot_damage_test
EXTRA_DIST += fixtures/snapshots
