examplesdir = $(docdir)/examples
dist_examples_DATA = \
	examples/android-graphics.ini \
	examples/linux-server.ini

SCRIPT_TESTS += \
	%D%/counters_test.sh \
	%D%/layers_test.sh \
	%D%/tree_test.sh
