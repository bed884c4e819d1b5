libperfsift_a_SOURCES += \
	%D%/android.c \
	%D%/android.h \
	%D%/chain.c \
	%D%/chain.h \
	%D%/diagnosis.c \
	%D%/diagnosis.h \
	%D%/extent.c \
	%D%/extent.h \
	%D%/frame.h \
	%D%/frame_cache.c \
	%D%/frame_cache.h \
	%D%/frame_table.c \
	%D%/frame_table.h \
	%D%/image.c \
	%D%/image.h \
	%D%/locate.c \
	%D%/locate.h \
	%D%/page_cache.c \
	%D%/page_cache.h \
	%D%/regions.c \
	%D%/regions.h \
	%D%/resolver.c \
	%D%/resolver.h \
	%D%/symbolizer.c \
	%D%/symbolizer.h \
	%D%/user_stack.c \
	%D%/user_stack.h

include %D%/dwarf/local.mk
include %D%/elf/local.mk
include %D%/kernel/local.mk
include %D%/names/local.mk
include %D%/runtime/local.mk
include %D%/unwind/local.mk
