libperfsift_a_SOURCES += \
	%D%/callee_split.c \
	%D%/family.c \
	%D%/family.h
