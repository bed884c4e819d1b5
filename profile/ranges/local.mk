libperfsift_a_SOURCES += \
	%D%/decimal.c \
	%D%/decimal.h \
	%D%/hits.c \
	%D%/hits.h \
	%D%/markers.c \
	%D%/markers.h \
	%D%/range.h \
	%D%/range_file.c \
	%D%/range_file.h \
	%D%/range_header.c \
	%D%/range_header.h \
	%D%/range_index.c \
	%D%/range_index.h \
	%D%/within.c \
	%D%/within.h
