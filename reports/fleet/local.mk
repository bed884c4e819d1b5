libperfsift_a_SOURCES += \
	%D%/pack.c \
	%D%/pack.h
