libperfsift_a_SOURCES += \
	%D%/folded_line.c \
	%D%/folded_line.h \
	%D%/folded_source.c \
	%D%/folded_source.h \
	%D%/line_stream.c \
	%D%/line_stream.h \
	%D%/named.c \
	%D%/named.h \
	%D%/recording_pass.c \
	%D%/recording_pass.h \
	%D%/recording_source.c \
	%D%/recording_source.h \
	%D%/source.c \
	%D%/source.h \
	%D%/trace_file.c \
	%D%/trace_file.h \
	%D%/trace_source.c \
	%D%/trace_source.h

include %D%/snapshot/local.mk
