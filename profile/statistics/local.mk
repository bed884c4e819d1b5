libperfsift_a_SOURCES += \
	%D%/contrast.c \
	%D%/contrast.h \
	%D%/corrections.c \
	%D%/corrections.h \
	%D%/estimate.c \
	%D%/estimate.h \
	%D%/student.c \
	%D%/student.h \
	%D%/sums.c \
	%D%/sums.h
