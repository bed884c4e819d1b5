libperfsift_a_SOURCES += \
	%D%/args.c \
	%D%/args.h \
	%D%/command.c \
	%D%/command.h \
	%D%/console.c \
	%D%/console.h \
	%D%/help.c \
	%D%/help.h \
	%D%/last_words.c \
	%D%/last_words.h \
	%D%/option_tables.c \
	%D%/output.c \
	%D%/output.h \
	%D%/run_report.c \
	%D%/run_report.h \
	%D%/shared_options.c \
	%D%/shared_options.h

bin_PROGRAMS += perfsift
perfsift_SOURCES = %D%/main.c
perfsift_LDFLAGS = $(STATIC_LDFLAGS)
perfsift_LDADD = libperfsift.a $(DEPS_LIBS)

include %D%/commands/local.mk
