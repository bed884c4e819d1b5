/*
 * Rewrites a CFI section as a small ELF file with a search table, for libdw to read. Given the
 * original file, libdw would decompress every debug section to reach .debug_frame. It would also
 * cache every entry that it passes when there is no search table (gold, mold and gcc -static write
 * none that it finds), and choose among overlapping entries by the order of lookups.
 */
#pragma once

#include "base/buffer.h"
#include "symbolize/unwind/cfi_scan.h"

/* The caller releases the buffer, which is empty if the section describes nothing. */
struct buffer cfi_image_build(const struct cfi_section *section);

/* Finds the range [start, end) of the FDE that covers the address. */
bool cfi_image_find_fde(struct cursor image, uint64_t elf_vaddr, uint64_t *start, uint64_t *end);
