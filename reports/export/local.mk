libperfsift_a_SOURCES += \
	%D%/flame.c \
	%D%/flame.h \
	%D%/fold.c \
	%D%/fold.h \
	%D%/folded_lines.c \
	%D%/folded_lines.h \
	%D%/samples.c \
	%D%/samples.h \
	%D%/stack_log.c \
	%D%/stack_log.h

include %D%/flame/local.mk
include %D%/viewers/local.mk
