libperfsift_a_SOURCES += \
	%D%/callers.c \
	%D%/owners.c \
	%D%/path_report.c \
	%D%/path_report.h \
	%D%/split.c \
	%D%/top.c \
	%D%/top.h
