libperfsift_a_SOURCES += \
	%D%/cache_folder.c \
	%D%/cache_folder.h \
	%D%/child.c \
	%D%/child.h \
	%D%/gather.c \
	%D%/gather.h \
	%D%/perf_command.c \
	%D%/perf_command.h \
	%D%/perf_probe.c \
	%D%/perf_probe.h \
	%D%/process_tree.c \
	%D%/process_tree.h \
	%D%/recorder.c \
	%D%/recorder.h \
	%D%/recording_bounds.c \
	%D%/recording_bounds.h \
	%D%/shell_run.c \
	%D%/shell_run.h
