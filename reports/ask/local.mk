libperfsift_a_SOURCES += \
	%D%/callers.c \
	%D%/layers.c \
	%D%/layers.h \
	%D%/outline.c \
	%D%/outline.h \
	%D%/owners.c \
	%D%/path_report.c \
	%D%/path_report.h \
	%D%/share.c \
	%D%/share.h \
	%D%/split.c \
	%D%/tally_rows.c \
	%D%/tally_rows.h \
	%D%/top.c \
	%D%/top.h \
	%D%/top_findings.h \
	%D%/top_json.c \
	%D%/top_table.c \
	%D%/tree.c \
	%D%/tree.h
