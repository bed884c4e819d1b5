/*
 * Rewrites a CFI section as a small ELF file of its own, with a search table, for libdw to read.
 *
 * Given the original, libdw unpacks every debug section to reach .debug_frame, keeps all entries
 * that it passes when it finds no search table (it finds none after gold, mold or gcc -static), and
 * among entries that overlap believes the one it happened to see first.
 */
#pragma once

#include "base/buffer.h"
#include "symbolize/unwind/cfi_scan.h"

/* The caller releases the buffer, which is empty if the section describes nothing. */
struct buffer cfi_image_build(const struct cfi_section *section);
