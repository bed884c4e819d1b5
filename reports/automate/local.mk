libperfsift_a_SOURCES += \
	%D%/callee_split.c \
	%D%/callee_split.h \
	%D%/manifest.c \
	%D%/manifest.h \
	%D%/summary.c \
	%D%/summary.h
