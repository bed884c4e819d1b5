libperfsift_a_SOURCES += \
	%D%/family.c \
	%D%/family.h \
	%D%/outliers.c \
	%D%/pack.c
