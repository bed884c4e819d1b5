libperfsift_a_SOURCES += \
	%D%/flame/graph.h \
	%D%/fold.c \
	%D%/fold.h \
	%D%/folded_lines.c \
	%D%/folded_lines.h \
	%D%/samples.c \
	%D%/samples.h
