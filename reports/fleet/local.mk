libperfsift_a_SOURCES += \
	%D%/classes.c \
	%D%/classes.h \
	%D%/contrast.c \
	%D%/contrast.h \
	%D%/labels.c \
	%D%/labels.h \
	%D%/members.c \
	%D%/members.h \
	%D%/outliers.c \
	%D%/outliers.h \
	%D%/outliers_findings.h \
	%D%/outliers_json.c \
	%D%/outliers_tables.c \
	%D%/pack.c \
	%D%/pack.h
