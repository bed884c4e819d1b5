EXTRA_DIST += bench/gate bench/gate_workload.c
