libperfsift_a_SOURCES += \
	%D%/diff.c \
	%D%/family.c \
	%D%/family.h \
	%D%/gate.c \
	%D%/outputs.c \
	%D%/outputs.h \
	%D%/sides.c \
	%D%/sides.h
