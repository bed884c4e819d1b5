libperfsift_a_SOURCES += \
	%D%/csv.c \
	%D%/csv.h \
	%D%/suggest.c \
	%D%/suggest.h \
	%D%/text_file.c \
	%D%/text_file.h \
	%D%/utf8.c \
	%D%/utf8.h \
	%D%/width.c \
	%D%/width.h
