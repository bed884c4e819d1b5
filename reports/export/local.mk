libperfsift_a_SOURCES += \
	%D%/fold.c \
	%D%/fold.h \
	%D%/folded_lines.c \
	%D%/folded_lines.h \
	%D%/samples.c \
	%D%/samples.h
