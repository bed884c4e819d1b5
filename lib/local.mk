libperfsift_a_SOURCES += \
	%D%/handle.c \
	%D%/handle.h \
	%D%/loading.c \
	%D%/loading.h \
	%D%/question.c \
	%D%/question.h \
	%D%/reporting.c \
	%D%/sample_list.c \
	%D%/sample_list.h \
	%D%/samples.c \
	%D%/simpleperf/file_order.c \
	%D%/simpleperf/file_order.h \
	%D%/simpleperf/frame_maker.c \
	%D%/simpleperf/frame_maker.h \
	%D%/simpleperf/from_recording.c \
	%D%/simpleperf/from_recording.h \
	%D%/simpleperf/from_trace.c \
	%D%/simpleperf/from_trace.h \
	%D%/simpleperf/placement.c \
	%D%/simpleperf/placement.h \
	%D%/simpleperf/reader.c \
	%D%/simpleperf/reader.h \
	%D%/simpleperf/recording_facts.c \
	%D%/simpleperf/recording_facts.h \
	%D%/simpleperf/source.h \
	%D%/simpleperf/spelling.c \
	%D%/simpleperf/spelling.h \
	%D%/simpleperf/stack_reader.c \
	%D%/simpleperf/stack_reader.h \
	%D%/simpleperf/tables.c \
	%D%/simpleperf/tables.h \
	%D%/simpleperf/types.h

# The shared library is linked from the program's own objects, on Linux only, so libtool would add
# nothing but a second compilation.
EXTRA_DIST += %D%/exports.map %D%/perfsift.pc.in
EXTRA_DIST += %D%/perfsift.h
if SHARED_LIBRARY
SONAME = libperfsift.so.0
pkgconfigdir = $(libdir)/pkgconfig
include_HEADERS = %D%/perfsift.h
pkgconfig_DATA = perfsift.pc
noinst_DATA = libperfsift.so
CLEANFILES += libperfsift.so perfsift.pc

libperfsift.so: libperfsift.a %D%/exports.map
	$(AM_V_CCLD)$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--gc-sections \
		-Wl,--version-script=$(srcdir)/%D%/exports.map \
		-Wl,--whole-archive libperfsift.a -Wl,--no-whole-archive $(DEPS_LIBS) $(LIBS)

perfsift.pc: %D%/perfsift.pc.in Makefile
	$(AM_V_GEN)sed -e 's|@prefix[@]|$(prefix)|' -e 's|@libdir[@]|$(libdir)|' \
		-e 's|@includedir[@]|$(includedir)|' -e 's|@version[@]|$(VERSION)|' \
		$(srcdir)/%D%/perfsift.pc.in >$@

install-exec-local: libperfsift.so
	$(MKDIR_P) '$(DESTDIR)$(libdir)'
	$(INSTALL_PROGRAM) libperfsift.so '$(DESTDIR)$(libdir)/$(SONAME)'
	ln -sf $(SONAME) '$(DESTDIR)$(libdir)/libperfsift.so'

uninstall-local:
	rm -f '$(DESTDIR)$(libdir)/$(SONAME)' '$(DESTDIR)$(libdir)/libperfsift.so'
endif
