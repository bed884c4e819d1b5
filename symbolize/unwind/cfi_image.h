/*
 * Rewrites FDEs as a small ELF file with a search table, for libdw to read. Given the
 * original file, libdw would decompress every debug section to reach .debug_frame. It would also
 * cache every entry that it passes when there is no search table (gold, mold and gcc -static write
 * none that it finds), and choose among overlapping entries by the order of lookups.
 */
#pragma once

#include "base/buffer.h"
#include "symbolize/unwind/cfi_scan.h"

/* Has `count` FDEs from `first` on. The caller releases it. Empty if none of them is safe to run.
 */
struct buffer cfi_image_build(const struct cfi_listing *listing, size_t first, size_t count,
			      unsigned machine, bool swap);
