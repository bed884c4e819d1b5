/* The MD5 sums that a line table of DWARF 5 may have for its files. libdw does not give them. */
#pragma once

#include "base/cursor.h"

struct source_checksum {
	bool is_known;
	uint8_t md5[16];
};

/* `header` is that of a line table, from its version on. */
struct source_checksum line_checksum_of(struct cursor header, bool has_64_bit_offsets,
					uint64_t file_number);
