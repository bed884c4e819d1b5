/* DWARF call frame information, read by libdw and turned into rules. Not thread-safe. */
#pragma once

#include "symbolize/unwind/code.h"
#include "symbolize/unwind/rule.h"

struct cfi;

/* NULL when the file has none that can be read. `code` finds .eh_frame without section headers. */
struct cfi *cfi_from_eh_frame(const struct elf_file *file, const struct code *code);
struct cfi *cfi_from_debug_frame(const struct elf_file *file);
/* The .debug_frame inside .gnu_debugdata, where Android keeps it. */
struct cfi *cfi_from_mini_debug_info(const struct elf_file *file);
struct cfi *cfi_from_generated(const struct abi *abi, const struct generated_cfi *generated);
void cfi_destroy(struct cfi *cfi);

/*
 * Returns how many bytes from the address on the rule holds for: 0 when nothing usable covers it,
 * as always for a NULL cfi. The rule's expressions belong to the cfi, and any thread may read them.
 */
uint64_t cfi_find_rule(struct cfi *cfi, uint64_t elf_vaddr, struct unwind_rule *rule);

/* Finds the range [start, end) of the function around the address. A NULL cfi has none. */
bool cfi_find_function(const struct cfi *cfi, uint64_t elf_vaddr, uint64_t *start, uint64_t *end);
