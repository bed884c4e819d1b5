UNIT_TESTS += \
	%D%/debug_files_test \
	%D%/debuginfod_test \
	%D%/elf_file_test \
	%D%/finder_test \
	%D%/go_test \
	%D%/kallsyms_test \
	%D%/plt_test \
	%D%/symbols_test \
	%D%/symtab_test \
	%D%/vmlinux_test

if HAVE_CMOCKA
tests_libsupport_a_SOURCES += \
	%D%/binaries.c \
	%D%/binaries.h \
	%D%/kernels.c \
	%D%/kernels.h
endif
