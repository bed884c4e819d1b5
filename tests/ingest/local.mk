UNIT_TESTS += \
	%D%/generations_test

SCRIPT_TESTS += \
	%D%/bad_input_test.sh \
	%D%/chains_test.sh \
	%D%/container_test.sh \
	%D%/event_identity_test.sh \
	%D%/events_test.sh \
	%D%/odd_names_test.sh \
	%D%/off_cpu_test.sh \
	%D%/processes_test.sh \
	%D%/property_test.sh \
	%D%/recorded_test.sh \
	%D%/simpleperf_test.sh \
	%D%/tracepoints_test.sh \
	%D%/waits_property_test.sh

EXTRA_DIST += \
	%D%/common.sh \
	%D%/reference.jq

check_PROGRAMS += %D%/random_story
tests_ingest_random_story_LDADD = libperfsift.a $(DEPS_LIBS)
