libperfsift_a_SOURCES += \
	%D%/layers.c \
	%D%/layers.h \
	%D%/rule_file.c \
	%D%/rule_file.h \
	%D%/trim.c \
	%D%/trim.h
