libperfsift_a_SOURCES += \
	%D%/code_history.c \
	%D%/code_history.h \
	%D%/dex.c \
	%D%/jitdump.c \
	%D%/perf_map.c \
	%D%/proguard.c \
	%D%/runtime.h
