libperfsift_a_SOURCES += \
	%D%/binaries.c \
	%D%/binaries.h \
	%D%/binaries_print.c \
	%D%/binaries_print.h \
	%D%/binary_list.c \
	%D%/binary_list.h \
	%D%/cache.c \
	%D%/cache.h \
	%D%/cache_folder.c \
	%D%/cache_folder.h \
	%D%/expectation.c \
	%D%/expectation.h \
	%D%/gather.c \
	%D%/gather.h \
	%D%/info.c \
	%D%/info.h \
	%D%/info_findings.h \
	%D%/info_json.c \
	%D%/info_tables.c
