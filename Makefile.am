# One make for the whole tree: each folder's local.mk adds to these lists.
noinst_LIBRARIES = libperfsift.a
libperfsift_a_SOURCES =
bin_PROGRAMS =
check_PROGRAMS =
check_LIBRARIES =
UNIT_TESTS =
SCRIPT_TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = action/action.yml action/gate .ci/lint-action
EXTRA_DIST += .ci/lint .ci/lint-python .ci/run .clang-format .clang-tidy .shellcheckrc bootstrap

ARFLAGS = cr
AM_CPPFLAGS = -include config.h -I$(srcdir) $(DEPS_CFLAGS) $(DEBUGINFOD_CFLAGS) $(CMOCKA_CFLAGS)
# One set of objects serves the program and the shared library. What is hidden is called directly.
AM_CFLAGS = -std=gnu11 -pthread -fPIC -fvisibility=hidden $(WARNING_FLAGS) $(SANITIZER_FLAGS)

include base/local.mk
include ingest/local.mk
include symbolize/local.mk
include profile/local.mk
include query/local.mk
include record/local.mk
include reports/local.mk
include cli/local.mk
include lib/local.mk
include python/local.mk
include bench/local.mk
include completion/local.mk
include docs/local.mk
include scripts/local.mk
include fixtures/local.mk
include tests/local.mk
