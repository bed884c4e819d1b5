libperfsift_a_SOURCES += \
	%D%/contrast.c \
	%D%/contrast.h \
	%D%/findings.h \
	%D%/range_scope.c \
	%D%/range_scope.h \
	%D%/spans.c \
	%D%/spans.h \
	%D%/spans_json.c \
	%D%/spans_tables.c \
	%D%/summary.c \
	%D%/summary.h
