#include "symbolize/unwind/cfi_image.h"

#include <dwarf.h>

#include "base/map.h"

/* The image is its headers, an .eh_frame and an .eh_frame_hdr. Addresses in it are offsets. */
struct headers {
	Elf64_Ehdr file;
	Elf64_Phdr search_table;
};

struct image_writer {
	struct buffer bytes;
	bool swap;
};

/* Version 3 is the first in which the return address register is a LEB128 number. */
enum { CIE_VERSION = 3, SEARCH_TABLE_VERSION = 1 };

static void put_u32(struct image_writer *w, uint64_t value)
{
	uint32_t stored = w->swap ? bswap_32((uint32_t)value) : (uint32_t)value;
	buffer_append(&w->bytes, &stored, sizeof(stored));
}

static void put_u64(struct image_writer *w, uint64_t value)
{
	uint64_t stored = w->swap ? bswap_64(value) : value;
	buffer_append(&w->bytes, &stored, sizeof(stored));
}

static void put_signed_varint(struct buffer *bytes, int64_t value)
{
	for (; value < -64 || value >= 64; value >>= 7)
		buffer_putc(bytes, (char)(value | 0x80));
	buffer_putc(bytes, (char)(value & 0x7f));
}

static void put_cie(struct image_writer *w, const Dwarf_CIE *cie)
{
	const char *augmentation = strchr(cie->augmentation, 'S') ? "zS" : "z";
	AUTO_BUFFER struct buffer body = { 0 };

	buffer_putc(&body, CIE_VERSION);
	buffer_append(&body, augmentation, strlen(augmentation) + 1);
	buffer_put_varint(&body, cie->code_alignment_factor);
	put_signed_varint(&body, cie->data_alignment_factor);
	buffer_put_varint(&body, cie->return_address_register);
	buffer_putc(&body, 0); /* no augmentation data */
	buffer_append(&body, cie->initial_instructions,
		      (size_t)(cie->initial_instructions_end - cie->initial_instructions));

	put_u32(w, sizeof(uint32_t) + body.size);
	put_u32(w, 0);
	buffer_append(&w->bytes, body.data, body.size);
}

static size_t fde_length(const struct cfi_fde *fde)
{
	return sizeof(uint32_t) + 2 * sizeof(uint64_t) + 1 + fde->program_size;
}

static void put_fde(struct image_writer *w, const struct cfi_fde *fde, size_t cie_at)
{
	put_u32(w, fde_length(fde));
	put_u32(w, w->bytes.size - cie_at);
	put_u64(w, fde->start);
	put_u64(w, fde->end - fde->start);
	buffer_putc(&w->bytes, 0); /* no augmentation data */
	buffer_append(&w->bytes, fde->program, fde->program_size);
}

/* Of the section's CIEs, the image has only those that it uses. Returns the first FDE's offset. */
static size_t put_entries(struct image_writer *w, const struct cfi_listing *listing,
			  const cfi_fde_list *fdes)
{
	struct map cie_at = { 0 };

	array_for_each (fde, fdes) {
		uint64_t *offset = map_at(&cie_at, fde->cie);

		if (*offset)
			continue;
		*offset = w->bytes.size;
		put_cie(w, &listing->cies.items[fde->cie].entry);
	}

	size_t first_fde_at = w->bytes.size;
	array_for_each (fde, fdes)
		put_fde(w, fde, map_get(&cie_at, fde->cie));
	map_deinit(&cie_at);
	return first_fde_at;
}

static void put_search_table(struct image_writer *w, const cfi_fde_list *fdes, size_t fde_at)
{
	const uint8_t format[] = { SEARCH_TABLE_VERSION, DW_EH_PE_udata8, DW_EH_PE_udata8,
				   DW_EH_PE_udata8 };

	buffer_append(&w->bytes, format, sizeof(format));
	put_u64(w, sizeof(struct headers));
	put_u64(w, fdes->count);
	array_for_each (fde, fdes) {
		put_u64(w, fde->start);
		put_u64(w, fde_at);
		fde_at += sizeof(uint32_t) + fde_length(fde);
	}
}

static void store_in_byte_order(void *header, size_t size, Elf_Type type, unsigned byte_order)
{
	Elf_Data data = {
		.d_buf = header, .d_size = size, .d_type = type, .d_version = EV_CURRENT
	};
	elf64_xlatetof(&data, &data, byte_order);
}

static void fill_headers(struct image_writer *w, unsigned machine, size_t table_at)
{
	struct buffer *image = &w->bytes;
	uint8_t byte_order = w->swap == HOST_IS_BIG_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB;
	struct headers headers = {
		.file = { .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, byte_order,
				       EV_CURRENT },
			  .e_type = ET_DYN,
			  .e_machine = (Elf64_Half)machine,
			  .e_version = EV_CURRENT,
			  .e_phoff = offsetof(struct headers, search_table),
			  .e_ehsize = sizeof(Elf64_Ehdr),
			  .e_phentsize = sizeof(Elf64_Phdr),
			  .e_phnum = 1 },
		.search_table = { .p_type = PT_GNU_EH_FRAME,
				  .p_offset = table_at,
				  .p_vaddr = table_at,
				  .p_filesz = image->size - table_at },
	};

	store_in_byte_order(&headers.file, sizeof(Elf64_Ehdr), ELF_T_EHDR, byte_order);
	store_in_byte_order(&headers.search_table, sizeof(Elf64_Phdr), ELF_T_PHDR, byte_order);
	memcpy(image->data, &headers, sizeof(headers));
}

struct buffer cfi_image_build(const struct cfi_listing *listing, size_t first, size_t count,
			      unsigned machine, bool swap)
{
	struct image_writer w = { .swap = swap };
	cfi_fde_list fdes = { 0 };

	for (size_t i = first; i < first + count; i++) {
		struct cfi_fde fde = listing->fdes.items[i];

		if (cfi_fde_bound(listing, &fde, swap))
			array_push(&fdes, fde);
	}
	if (fdes.count) {
		buffer_append(&w.bytes, &(struct headers){ 0 }, sizeof(struct headers));
		size_t first_fde_at = put_entries(&w, listing, &fdes);
		size_t table_at = w.bytes.size;
		put_search_table(&w, &fdes, first_fde_at);
		fill_headers(&w, machine, table_at);
	}
	array_free(&fdes);
	return w.bytes;
}
