libperfsift_a_SOURCES += \
	%D%/cache_folder.c \
	%D%/cache_folder.h \
	%D%/child.c \
	%D%/child.h \
	%D%/gather.c \
	%D%/gather.h \
	%D%/perf_command.c \
	%D%/perf_command.h
