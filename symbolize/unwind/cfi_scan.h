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

typedef ARRAY(struct cfi_fde) cfi_fde_list;

/* Borrows from the section. */
struct cfi_listing {
	ARRAY(struct cfi_cie) cies;
	cfi_fde_list fdes; /* sorted, and none overlaps another */
};

/* Leaves out the entries that are damaged, and those of functions that the linker discarded. */
void cfi_listing_init(struct cfi_listing *listing, const struct cfi_section *section);
void cfi_listing_deinit(struct cfi_listing *listing);

/* The FDE that covers the address, or NULL. */
const struct cfi_fde *cfi_listing_find(const struct cfi_listing *listing, uint64_t elf_vaddr);
/* Makes a copy of an FDE safe to run. False if it would take unbounded time or memory. */
bool cfi_fde_bound(const struct cfi_listing *listing, struct cfi_fde *fde, bool swap);

/* An address in a DW_EH_PE_* encoding. `c` covers the section's bytes or a part of them. */
uint64_t cfi_read_address(const struct cfi_section *section, struct cursor *c, uint8_t encoding);
