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
	%D%/decompressor.c \
	%D%/decompressor.h \
	%D%/error.c \
	%D%/error.h \
	%D%/file.c \
	%D%/file.h \
	%D%/hash.c \
	%D%/hash.h \
	%D%/heap.c \
	%D%/heap.h \
	%D%/interner.c \
	%D%/interner.h \
	%D%/lock.h \
	%D%/map.c \
	%D%/map.h \
	%D%/memory.c \
	%D%/memory.h \
	%D%/numbers.h \
	%D%/once.h \
	%D%/prefetch.h \
	%D%/prefix_table.c \
	%D%/prefix_table.h \
	%D%/progress.h \
	%D%/protobuf.c \
	%D%/protobuf.h \
	%D%/shortage.c \
	%D%/shortage.h \
	%D%/str.h \
	%D%/text/csv.c \
	%D%/text/csv.h \
	%D%/text/suggest.c \
	%D%/text/suggest.h \
	%D%/text/text_file.c \
	%D%/text/text_file.h \
	%D%/text/utf8.c \
	%D%/text/utf8.h \
	%D%/text/width.c \
	%D%/text/width.h \
	%D%/time_range.h \
	%D%/warnings.c \
	%D%/warnings.h \
	%D%/workers.c \
	%D%/workers.h

EXTRA_DIST += \
	%D%/warning_kinds.def
