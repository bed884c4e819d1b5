libperfsift_a_SOURCES += \
	%D%/batch.c \
	%D%/batch_file.c \
	%D%/batch_file.h \
	%D%/batch_folder.c \
	%D%/batch_folder.h \
	%D%/batch_job.c \
	%D%/batch_job.h \
	%D%/callee_split.c \
	%D%/family.c \
	%D%/family.h \
	%D%/shell_words.c \
	%D%/shell_words.h
