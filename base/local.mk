libperfsift_a_SOURCES += \
	%D%/arch.h \
	%D%/arena.c \
	%D%/arena.h \
	%D%/array.c \
	%D%/array.h \
	%D%/buffer.c \
	%D%/buffer.h \
	%D%/build_id.c \
	%D%/build_id.h \
	%D%/cursor.c \
	%D%/cursor.h \
	%D%/error.c \
	%D%/error.h \
	%D%/file.c \
	%D%/file.h \
	%D%/hash.c \
	%D%/hash.h \
	%D%/interner.c \
	%D%/interner.h \
	%D%/map.c \
	%D%/map.h \
	%D%/memory.c \
	%D%/memory.h \
	%D%/numbers.h \
	%D%/protobuf.c \
	%D%/protobuf.h \
	%D%/str.h \
	%D%/warnings.c \
	%D%/warnings.h

include %D%/text/local.mk
