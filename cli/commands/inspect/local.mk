libperfsift_a_SOURCES += \
	%D%/binaries.c \
	%D%/cache.c \
	%D%/child.c \
	%D%/child.h \
	%D%/family.c \
	%D%/family.h \
	%D%/info.c \
	%D%/perf_command.c \
	%D%/perf_command.h \
	%D%/record.c
