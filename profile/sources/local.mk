libperfsift_a_SOURCES += \
	%D%/recording_pass.c \
	%D%/recording_pass.h \
	%D%/recording_source.c \
	%D%/recording_source.h \
	%D%/source.c \
	%D%/source.h
