check_PROGRAMS += %D%/lookup
tests_dwarf_lookup_LDADD = libperfsift.a $(DEPS_LIBS)
