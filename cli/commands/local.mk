libperfsift_a_SOURCES += \
	%D%/families.c

include %D%/ask/local.mk
include %D%/automate/local.mk
include %D%/compare/local.mk
include %D%/export/local.mk
include %D%/fleet/local.mk
include %D%/inspect/local.mk
include %D%/spans/local.mk
