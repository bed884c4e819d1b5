libperfsift_a_SOURCES += \
	%D%/callee_split.c \
	%D%/callee_split.h
