dist_man_MANS = %D%/perfsift.1
dist_doc_DATA = README.md LICENSE
manualdir = $(docdir)/docs
dist_manual_DATA = \
	%D%/allocations.md \
	%D%/android.md \
	%D%/architecture.md \
	%D%/building.md \
	%D%/commands.md \
	%D%/inputs.md \
	%D%/migrating.md \
	%D%/patterns.md \
	%D%/reports.md \
	%D%/symbols.md \
	%D%/unwinding.md

check_PROGRAMS += %D%/reference
docs_reference_LDADD = libperfsift.a $(DEPS_LIBS)

# The two generated pages are committed, so that building needs no program to run.
.PHONY: update-docs
update-docs: %D%/reference
	docs/reference man >$(srcdir)/docs/perfsift.1
	docs/reference markdown >$(srcdir)/docs/commands.md
