/* Lists the valid CIEs and FDEs of an .eh_frame or .debug_frame section. */
#pragma once

#include <elfutils/libdw.h>

#include "base/array.h"
#include "base/cursor.h"

struct cfi_section {
	const GElf_Ehdr *header; /* of its file */
	struct cursor bytes;
	uint64_t elf_vaddr;
	bool is_eh_frame;
};

struct cfi_cie {
	Dwarf_CIE entry;
	uint8_t address_encoding; /* DW_EH_PE_* */
};

struct cfi_fde {
	uint64_t start;
	uint64_t end;
	const uint8_t *program;
	uint32_t program_size;
	uint32_t cie; /* an index */
};

/* Borrows from the section. */
struct cfi_listing {
	ARRAY(struct cfi_cie) cies;
	ARRAY(struct cfi_fde) fdes; /* sorted, and none overlaps another */
};

/*
 * Leaves out the entries of functions that the linker discarded, and those that are damaged or
 * would take unbounded time or memory to run.
 */
void cfi_listing_init(struct cfi_listing *listing, const struct cfi_section *section);
void cfi_listing_deinit(struct cfi_listing *listing);

/* An address in a DW_EH_PE_* encoding. `c` covers the section's bytes or a part of them. */
uint64_t cfi_read_address(const struct cfi_section *section, struct cursor *c, uint8_t encoding);
