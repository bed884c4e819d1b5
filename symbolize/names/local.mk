libperfsift_a_SOURCES += \
	%D%/demangle.c \
	%D%/effort.c \
	%D%/effort.h \
	%D%/names.h \
	%D%/outline.c \
	%D%/outline.h \
	%D%/qualify.c \
	%D%/slice.h \
	%D%/stabilize.c \
	%D%/suffix.c \
	%D%/suffix.h
