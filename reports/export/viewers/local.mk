libperfsift_a_SOURCES += \
	%D%/export.c \
	%D%/export.h \
	%D%/firefox.c \
	%D%/gecko_tables.c \
	%D%/gecko_tables.h \
	%D%/pprof.c \
	%D%/proto_stream.c \
	%D%/proto_stream.h \
	%D%/speedscope.c \
	%D%/timeline.c \
	%D%/timeline.h \
	%D%/writers.h
