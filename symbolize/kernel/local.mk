libperfsift_a_SOURCES += \
	%D%/kallsyms.c \
	%D%/kallsyms.h \
	%D%/kallsyms_search.c \
	%D%/kallsyms_search.h \
	%D%/kernel.c \
	%D%/kernel.h \
	%D%/module.c \
	%D%/request.h \
	%D%/running.c \
	%D%/running.h \
	%D%/vmlinux.c \
	%D%/vmlinux.h
