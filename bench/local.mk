check_PROGRAMS += %D%/lengthen
bench_lengthen_LDADD = libperfsift.a $(DEPS_LIBS)
EXTRA_DIST += \
	%D%/agreement \
	%D%/gate \
	%D%/gate_workload.c \
	%D%/loaded.py \
	%D%/outliers \
	%D%/page \
	%D%/record \
	%D%/report_lib/baseline/simpleperf_report_lib.py \
	%D%/report_lib/baseline/structs.c \
	%D%/report_lib/callees.py \
	%D%/scale \
	%D%/schedstat \
	%D%/speed \
	%D%/timing.sh \
	%D%/trend \
	%D%/wait_workload.c

# Several gigabytes of recordings are made there, once.
BENCH_DIR = bench/recordings

.PHONY: bench
bench: all
	$(MAKE) %D%/lengthen tests/support/mkrec
	$(srcdir)/bench/record $(BENCH_DIR)
	export PERFSIFT=$(abs_builddir)/perfsift; status=0; \
	$(srcdir)/bench/speed $(BENCH_DIR) || status=$$?; \
	$(srcdir)/bench/schedstat || status=$$?; \
	$(srcdir)/bench/page $(BENCH_DIR)/wide.data || status=$$?; \
	$(srcdir)/bench/scale $(BENCH_DIR)/wide.data && exit $$status
