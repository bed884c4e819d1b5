libperfsift_a_SOURCES += \
	%D%/family.c \
	%D%/family.h \
	%D%/paths.c \
	%D%/top.c
