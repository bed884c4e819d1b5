libperfsift_a_SOURCES += \
	%D%/brief_names.c \
	%D%/brief_names.h \
	%D%/report.c \
	%D%/report.h \
	%D%/rounding.c \
	%D%/rounding.h

include %D%/format/local.mk
include %D%/ask/local.mk
include %D%/automate/local.mk
include %D%/compare/local.mk
include %D%/export/local.mk
include %D%/fleet/local.mk
include %D%/inspect/local.mk
include %D%/spans/local.mk
