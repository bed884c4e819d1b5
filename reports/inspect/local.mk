libperfsift_a_SOURCES += \
	%D%/info.c \
	%D%/info.h \
	%D%/info_findings.h \
	%D%/info_json.c \
	%D%/info_tables.c
