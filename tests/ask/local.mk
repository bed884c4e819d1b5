examplesdir = $(docdir)/examples
dist_examples_DATA = \
	examples/android-graphics.ini \
	examples/linux-server.ini
