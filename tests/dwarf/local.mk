check_PROGRAMS += %D%/lookup
tests_dwarf_lookup_LDADD = libperfsift.a $(DEPS_LIBS)

SCRIPT_TESTS += \
	%D%/companions_test.sh \
	%D%/damage_test.sh \
	%D%/forms_test.sh

EXTRA_DIST += \
	%D%/dwarf.sh \
	%D%/program/include/shapes.h \
	%D%/program/local_names.cc \
	%D%/program/main.cc \
	%D%/program/render.cc \
	%D%/program/shapes.go \
	%D%/program/shapes.rs
