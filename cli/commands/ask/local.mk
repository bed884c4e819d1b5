libperfsift_a_SOURCES += \
	%D%/family.c \
	%D%/family.h \
	%D%/layers.c \
	%D%/paths.c \
	%D%/top.c \
	%D%/tree.c
