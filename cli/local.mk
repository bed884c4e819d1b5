libperfsift_a_SOURCES += \
	%D%/command.c \
	%D%/command.h \
	%D%/commands.c \
	%D%/commands.h \
	%D%/commands/annotate.c \
	%D%/commands/batch/batch.c \
	%D%/commands/batch/batch_file.c \
	%D%/commands/batch/batch_file.h \
	%D%/commands/batch/batch_folder.c \
	%D%/commands/batch/batch_folder.h \
	%D%/commands/batch/batch_job.c \
	%D%/commands/batch/batch_job.h \
	%D%/commands/batch/batch_names.c \
	%D%/commands/batch/batch_names.h \
	%D%/commands/batch/batch_run.c \
	%D%/commands/batch/batch_run.h \
	%D%/commands/batch/batch_sheet.c \
	%D%/commands/batch/batch_sheet.h \
	%D%/commands/batch/shell_words.c \
	%D%/commands/batch/shell_words.h \
	%D%/commands/binaries.c \
	%D%/commands/cache.c \
	%D%/commands/callee_split.c \
	%D%/commands/callers.c \
	%D%/commands/diff.c \
	%D%/commands/export.c \
	%D%/commands/flame.c \
	%D%/commands/fold.c \
	%D%/commands/gate.c \
	%D%/commands/info.c \
	%D%/commands/layers.c \
	%D%/commands/outliers.c \
	%D%/commands/owners.c \
	%D%/commands/pack.c \
	%D%/commands/record.c \
	%D%/commands/samples.c \
	%D%/commands/spans.c \
	%D%/commands/split.c \
	%D%/commands/top.c \
	%D%/commands/tree.c \
	%D%/commands/trend.c \
	%D%/commands/waits.c \
	%D%/console.c \
	%D%/console.h \
	%D%/destination.c \
	%D%/destination.h \
	%D%/draft.c \
	%D%/draft.h \
	%D%/help.c \
	%D%/help.h \
	%D%/option_groups.c \
	%D%/output.c \
	%D%/output.h \
	%D%/outputs.c \
	%D%/outputs.h \
	%D%/run.c \
	%D%/run.h \
	%D%/signals.c \
	%D%/signals.h

bin_PROGRAMS += perfsift
perfsift_SOURCES = %D%/main.c
perfsift_LDFLAGS = $(STATIC_LDFLAGS)
perfsift_LDADD = libperfsift.a $(DEPS_LIBS)
