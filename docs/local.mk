dist_man_MANS = %D%/perfsift.1
dist_doc_DATA = README.md CHANGELOG.md LICENSE
manualdir = $(docdir)/docs
dist_manual_DATA = \
	%D%/allocations.md \
	%D%/android.md \
	%D%/annotate.md \
	%D%/architecture.md \
	%D%/batch.md \
	%D%/building.md \
	%D%/ci-gate.md \
	%D%/cluster.md \
	%D%/commands.md \
	%D%/comparing.md \
	%D%/exports.md \
	%D%/files.md \
	%D%/flame.png \
	%D%/inputs.md \
	%D%/library.md \
	%D%/migrating.md \
	%D%/other-profiles.md \
	%D%/patterns.md \
	%D%/performance.md \
	%D%/reports.md \
	%D%/rules.md \
	%D%/snapshots.md \
	%D%/spans.md \
	%D%/symbols.md \
	%D%/trend.md \
	%D%/unwinding.md \
	%D%/waits.md

check_PROGRAMS += %D%/reference
docs_reference_LDADD = libperfsift.a $(DEPS_LIBS)

# The two generated pages are committed, so that building needs no program to run.
.PHONY: update-docs
update-docs: %D%/reference
	docs/reference man >$(srcdir)/docs/perfsift.1
	docs/reference markdown >$(srcdir)/docs/commands.md

examplesdir = $(docdir)/examples
dist_examples_DATA = \
	examples/android-graphics.ini \
	examples/kernel_time.c \
	examples/linux-server.ini
