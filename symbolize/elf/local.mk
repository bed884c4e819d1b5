libperfsift_a_SOURCES += \
	%D%/elf_file.c \
	%D%/elf_file.h \
	%D%/file_image.c \
	%D%/file_image.h \
	%D%/finder.h \
	%D%/load_map.c \
	%D%/load_map.h \
	%D%/symbol_list.c \
	%D%/symbol_list.h \
	%D%/symtab.c \
	%D%/symtab.h \
	%D%/unpack.c \
	%D%/unpack.h \
	%D%/zip_entry.c \
	%D%/zip_entry.h
