libperfsift_a_SOURCES += \
	%D%/abi.c \
	%D%/abi.h \
	%D%/cfi.c \
	%D%/cfi.h \
	%D%/cfi_image.c \
	%D%/cfi_image.h \
	%D%/cfi_scan.c \
	%D%/cfi_scan.h \
	%D%/code.c \
	%D%/code.h \
	%D%/expression.c \
	%D%/expression.h \
	%D%/landmarks.c \
	%D%/landmarks.h \
	%D%/plt.c \
	%D%/plt.h \
	%D%/rule.c \
	%D%/rule.h \
	%D%/state.c \
	%D%/state.h \
	%D%/stitcher.c \
	%D%/table.c \
	%D%/table.h \
	%D%/unwind.h \
	%D%/unwinder.c \
	%D%/walk.c \
	%D%/walk.h
