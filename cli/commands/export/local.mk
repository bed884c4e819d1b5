libperfsift_a_SOURCES += \
	%D%/export.c \
	%D%/family.c \
	%D%/family.h \
	%D%/file_output.c \
	%D%/file_output.h \
	%D%/flame.c \
	%D%/fold.c \
	%D%/samples.c
