libperfsift_a_SOURCES += \
	%D%/family.c \
	%D%/family.h \
	%D%/pack.c
