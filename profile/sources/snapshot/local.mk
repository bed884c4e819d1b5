libperfsift_a_SOURCES += \
	%D%/chunk.c \
	%D%/chunk.h \
	%D%/names.c \
	%D%/names.h \
	%D%/section.c \
	%D%/section.h \
	%D%/snapshot_pass.c \
	%D%/snapshot_pass.h \
	%D%/snapshot_source.c \
	%D%/snapshot_source.h \
	%D%/summary.c \
	%D%/summary.h \
	%D%/writer.c \
	%D%/writer.h
