# Unit tests are cmocka programs and script tests are bash; both speak TAP.
check_LIBRARIES += %D%/libsupport.a
tests_libsupport_a_SOURCES =
LDADD = %D%/libsupport.a libperfsift.a $(DEPS_LIBS) $(CMOCKA_LIBS)

TESTS = $(SCRIPT_TESTS)
EXTRA_DIST += $(SCRIPT_TESTS)
if HAVE_CMOCKA
check_PROGRAMS += $(UNIT_TESTS)
TESTS += $(UNIT_TESTS)
endif

TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(LOG_DRIVER)
# A make in the background ignores SIGINT, and so would the programs that tests interrupt.
SH_LOG_COMPILER = env --default-signal bash
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP PERFSIFT='$(abs_builddir)/perfsift' \
	SOURCE_DIR='$(abs_srcdir)' BUILD_DIR='$(abs_builddir)';

include %D%/support/local.mk
include %D%/base/local.mk
include %D%/ingest/local.mk
include %D%/symbolize/local.mk
include %D%/profile/local.mk
include %D%/query/local.mk
include %D%/record/local.mk
include %D%/reports/local.mk
include %D%/cli/local.mk
include %D%/lib/local.mk
include %D%/python/local.mk
include %D%/fuzz/local.mk
include %D%/docs/local.mk
