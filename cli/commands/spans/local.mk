libperfsift_a_SOURCES += \
	%D%/family.c \
	%D%/family.h \
	%D%/range_options.c \
	%D%/range_options.h \
	%D%/spans.c
