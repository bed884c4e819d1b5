libperfsift_a_SOURCES += \
	%D%/capture.c \
	%D%/capture.h \
	%D%/digits.c \
	%D%/digits.h \
	%D%/grid.h \
	%D%/grid_csv.c \
	%D%/grid_markdown.c \
	%D%/grid_text.c \
	%D%/json.c \
	%D%/json.h \
	%D%/markdown.c \
	%D%/markdown.h \
	%D%/name_fit.c \
	%D%/name_fit.h \
	%D%/name_ranks.c \
	%D%/name_ranks.h \
	%D%/table.c \
	%D%/table.h \
	%D%/terminal.c \
	%D%/terminal.h \
	%D%/units.c \
	%D%/units.h \
	%D%/view.c \
	%D%/xml.c \
	%D%/xml.h
