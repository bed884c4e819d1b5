UNIT_TESTS += \
	%D%/binary_store_test \
	%D%/code/decoder_test \
	%D%/elf/debug_files_test \
	%D%/elf/debuginfod_test \
	%D%/elf/elf_file_test \
	%D%/elf/finder_test \
	%D%/elf/go_test \
	%D%/elf/plt_test \
	%D%/elf/symbols_test \
	%D%/elf/symtab_test \
	%D%/kernel/kallsyms_test \
	%D%/kernel/vmlinux_test \
	%D%/names/demangle_test \
	%D%/names/qualify_test \
	%D%/names/stabilize_test \
	%D%/runtime/dex_test \
	%D%/runtime/jitdump_test \
	%D%/runtime/perf_map_test \
	%D%/runtime/proguard_test \
	%D%/unwind/captures_test \
	%D%/unwind/cfi_test \
	%D%/unwind/damage_test \
	%D%/unwind/exidx_test \
	%D%/unwind/expression_test \
	%D%/unwind/lookahead_survey_test \
	%D%/unwind/lookahead_test \
	%D%/unwind/no_cfi_test \
	%D%/unwind/stitcher_test

SCRIPT_TESTS += \
	%D%/dwarf/companions_test.sh \
	%D%/dwarf/damage_test.sh \
	%D%/dwarf/forms_test.sh \
	%D%/faults_test.sh \
	%D%/finding_test.sh \
	%D%/generated_code_test.sh \
	%D%/kernel/kernel_test.sh \
	%D%/languages_test.sh \
	%D%/layout_test.sh \
	%D%/stacks_test.sh \
	%D%/unwind/unwind_test.sh \
	%D%/whole_stacks_test.sh

EXTRA_DIST += \
	%D%/dwarf/dwarf.sh \
	%D%/dwarf/program/include/shapes.h \
	%D%/dwarf/program/local_names.cc \
	%D%/dwarf/program/main.cc \
	%D%/dwarf/program/render.cc \
	%D%/dwarf/program/shapes.go \
	%D%/dwarf/program/shapes.rs \
	%D%/elf/binaries.h \
	%D%/kernel/kernels.h \
	%D%/names/expect.h \
	%D%/unwind/captures.h \
	%D%/unwind/live.c \
	%D%/unwind/process.h \
	%D%/unwind/toy_binary.h

check_PROGRAMS += %D%/dwarf/lookup
tests_symbolize_dwarf_lookup_LDADD = libperfsift.a $(DEPS_LIBS)
EXTRA_DIST += fixtures/unwind

if HAVE_CMOCKA
tests_libsupport_a_SOURCES += \
	%D%/elf/binaries.c \
	%D%/kernel/kernels.c \
	%D%/unwind/captures.c \
	%D%/unwind/process.c \
	%D%/unwind/toy_binary.c
endif
