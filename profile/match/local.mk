libperfsift_a_SOURCES += \
	%D%/pattern.c \
	%D%/pattern.h \
	%D%/plain_name.c \
	%D%/plain_name.h \
	%D%/regex.c \
	%D%/regex.h \
	%D%/set_members.c \
	%D%/set_members.h \
	%D%/sets.c \
	%D%/sets.h
