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
	%D%/tracks.c \
	%D%/tracks.h \
	%D%/writers.h
