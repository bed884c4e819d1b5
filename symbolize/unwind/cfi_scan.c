#include "symbolize/unwind/cfi_scan.h"

#include <dwarf.h>

#include "base/map.h"
#include "base/numbers.h"

/* libdw runs a program from its start for each address, and allocates what the program asks for. */
enum {
	MAX_PROGRAM_SIZE = 1 << 20,
	MAX_REGISTER_NUMBER = 511,
	MAX_REMEMBERED_STATES = 1024,
	MAX_AUGMENTATION_LENGTH = 16,
};

enum { FORMAT_BITS = 0x0f, PRIMARY_OPCODE_BITS = 0xc0 };

/* LEB128 operands. r: a register, n: any number, b: the size of a block that follows. */
static const char *const operands_of[DW_CFA_high_user + 1] = {
	[DW_CFA_nop] = "",
	[DW_CFA_advance_loc1] = "",
	[DW_CFA_advance_loc2] = "",
	[DW_CFA_advance_loc4] = "",
	[DW_CFA_offset_extended] = "rn",
	[DW_CFA_restore_extended] = "r",
	[DW_CFA_undefined] = "r",
	[DW_CFA_same_value] = "r",
	[DW_CFA_register] = "rr",
	[DW_CFA_remember_state] = "",
	[DW_CFA_restore_state] = "",
	[DW_CFA_def_cfa] = "rn",
	[DW_CFA_def_cfa_register] = "r",
	[DW_CFA_def_cfa_offset] = "n",
	[DW_CFA_def_cfa_expression] = "b",
	[DW_CFA_expression] = "rb",
	[DW_CFA_offset_extended_sf] = "rn",
	[DW_CFA_def_cfa_sf] = "rn",
	[DW_CFA_def_cfa_offset_sf] = "n",
	[DW_CFA_val_offset] = "rn",
	[DW_CFA_val_offset_sf] = "rn",
	[DW_CFA_val_expression] = "rb",
	[DW_CFA_AARCH64_negate_ra_state] = "",
	[DW_CFA_GNU_args_size] = "n",
	[DW_CFA_GNU_negative_offset_extended] = "rn",
};

static bool skip_operands(struct cursor *c, const char *operands)
{
	for (; *operands; operands++) {
		uint64_t number = cursor_varint(c);
		if (*operands == 'b')
			cursor_skip(c, number);
		else if (*operands == 'r' && number > MAX_REGISTER_NUMBER)
			return false;
	}
	return true;
}

/* Reads how many code units the instruction advances by; 0 if it is no advance. */
static uint32_t read_advance(struct cursor *program, uint8_t opcode)
{
	switch (opcode) {
	case DW_CFA_advance_loc ... DW_CFA_offset - 1:
		return opcode - DW_CFA_advance_loc;
	case DW_CFA_advance_loc1:
		return cursor_u8(program);
	case DW_CFA_advance_loc2:
		return cursor_u16(program);
	case DW_CFA_advance_loc4:
		return cursor_u32(program);
	default:
		return 0;
	}
}

/*
 * Whether libdw can run the program in bounded time and memory. Also cuts it where it advances past
 * its function, because libdw would let the last row reach beyond.
 */
static bool is_bounded(struct cursor *program, uint64_t code_size, uint64_t unit)
{
	uint64_t units_left = unit ? (code_size - 1) / unit : 0;
	int remembered = 0;

	if (cursor_left(program) > MAX_PROGRAM_SIZE)
		return false;
	while (cursor_left(program)) {
		size_t start = program->pos;
		uint8_t opcode = cursor_u8(program);

		if (__builtin_sub_overflow(units_left, read_advance(program, opcode),
					   &units_left)) {
			program->size = start;
			return true;
		}
		if ((opcode & PRIMARY_OPCODE_BITS) == DW_CFA_offset)
			cursor_varint(program);
		if (opcode & PRIMARY_OPCODE_BITS)
			continue;
		remembered += (opcode == DW_CFA_remember_state) - (opcode == DW_CFA_restore_state);
		if (remembered < 0 || remembered > MAX_REMEMBERED_STATES || !operands_of[opcode] ||
		    !skip_operands(program, operands_of[opcode]))
			return false;
	}
	return !program->failed;
}

static uint64_t read_number(const struct cfi_section *section, struct cursor *c, uint8_t encoding)
{
	switch (encoding & FORMAT_BITS) {
	case DW_EH_PE_absptr:
		return section->header->e_ident[EI_CLASS] == ELFCLASS64 ? cursor_u64(c) :
									  cursor_u32(c);
	case DW_EH_PE_udata4:
		return cursor_u32(c);
	case DW_EH_PE_sdata4:
		return (uint64_t)(int32_t)cursor_u32(c);
	case DW_EH_PE_udata8:
	case DW_EH_PE_sdata8:
		return cursor_u64(c);
	default:
		c->failed = true;
		return 0;
	}
}

uint64_t cfi_read_address(const struct cfi_section *section, struct cursor *c, uint8_t encoding)
{
	uint64_t here = section->elf_vaddr + (uint64_t)(c->data + c->pos - section->bytes.data);
	uint64_t address = read_number(section, c, encoding);

	if ((encoding & ~FORMAT_BITS) == DW_EH_PE_pcrel)
		address += here;
	else if (encoding & ~FORMAT_BITS)
		c->failed = true;
	return section->header->e_ident[EI_CLASS] == ELFCLASS64 ? address : (uint32_t)address;
}

static struct cursor bytes_between(const struct cfi_section *section, const uint8_t *start,
				   const uint8_t *end)
{
	struct cursor c =
		cursor_over(start, start < end ? (size_t)(end - start) : 0, section->bytes.swap);
	c.failed = start > end;
	return c;
}

static bool read_cie(const struct cfi_section *section, const Dwarf_CIE *entry, struct cfi_cie *cie)
{
	struct cursor data =
		bytes_between(section, entry->augmentation_data,
			      entry->augmentation_data ? entry->initial_instructions : NULL);

	*cie = (struct cfi_cie){ .entry = *entry, .address_encoding = DW_EH_PE_absptr };
	if (strlen(entry->augmentation) > MAX_AUGMENTATION_LENGTH)
		return false;
	for (const char *letter = entry->augmentation; *letter; letter++) {
		if (*letter == 'R')
			cie->address_encoding = cursor_u8(&data);
		else if (*letter == 'L')
			cursor_u8(&data);
		else if (*letter == 'P')
			read_number(section, &data, cursor_u8(&data));
	}
	struct cursor program = bytes_between(section, entry->initial_instructions,
					      entry->initial_instructions_end);
	if (data.failed || entry->return_address_register > MAX_REGISTER_NUMBER ||
	    !is_bounded(&program, 1, 1))
		return false;
	cie->entry.initial_instructions_end = program.data + program.size;
	return true;
}

static void add_fde(struct cfi_listing *listing, const struct cfi_section *section,
		    const Dwarf_FDE *fde, uint32_t cie_index)
{
	const struct cfi_cie *cie = &listing->cies.items[cie_index];
	struct cursor c = bytes_between(section, fde->start, fde->end);
	uint64_t start = cfi_read_address(section, &c, cie->address_encoding);
	uint64_t end = start + read_number(section, &c, cie->address_encoding);

	cursor_skip(&c, cie->entry.augmentation[0] == 'z' ? cursor_varint(&c) :
							    cie->entry.fde_augmentation_data_size);
	/* A discarded function is left at address 0, or at the very end. */
	if (start && start < end && !c.failed)
		array_push(&listing->fdes,
			   (struct cfi_fde){ .start = start,
					     .end = end,
					     .program = c.data + c.pos,
					     .program_size = (uint32_t)cursor_left(&c),
					     .cie = cie_index });
}

static void add_entries(struct cfi_listing *listing, const struct cfi_section *section)
{
	Elf_Data data = { .d_buf = (void *)section->bytes.data, .d_size = section->bytes.size };
	struct map cie_at = { 0 }; /* offset to index + 1 */
	struct cfi_cie cie;
	Dwarf_CFI_Entry entry;

	for (Dwarf_Off offset = 0, next = 0; offset < data.d_size; offset = next) {
		int status = dwarf_next_cfi(section->header->e_ident, &data, section->is_eh_frame,
					    offset, &next, &entry);
		if (next <= offset)
			break;
		if (status != 0)
			continue;
		if (!dwarf_cfi_cie_p(&entry)) {
			uint64_t found = map_get(&cie_at, entry.fde.CIE_pointer);
			if (found && listing->cies.items)
				add_fde(listing, section, &entry.fde, (uint32_t)found - 1);
		} else if (read_cie(section, &entry.cie, &cie)) {
			array_push(&listing->cies, cie);
			*map_at(&cie_at, offset) = listing->cies.count;
		}
	}
	map_deinit(&cie_at);
}

static int compare_fdes(const void *first, const void *second)
{
	const struct cfi_fde *a = first, *b = second;
	return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->program, b->program);
}

static void end_overlaps(struct cfi_listing *listing)
{
	struct cfi_fde *fdes = listing->fdes.items;
	size_t kept = 0;

	for (size_t i = 0; i < listing->fdes.count; i++) {
		if (kept && fdes[kept - 1].start == fdes[i].start)
			continue;
		if (kept)
			fdes[kept - 1].end = MIN(fdes[kept - 1].end, fdes[i].start);
		fdes[kept++] = fdes[i];
	}
	listing->fdes.count = kept;
}

bool cfi_fde_bound(const struct cfi_listing *listing, struct cfi_fde *fde, bool swap)
{
	const Dwarf_CIE *cie = &listing->cies.items[fde->cie].entry;
	struct cursor program = cursor_over(fde->program, fde->program_size, swap);

	if (!is_bounded(&program, fde->end - fde->start, cie->code_alignment_factor))
		return false;
	fde->program_size = (uint32_t)program.size;
	return true;
}

void cfi_listing_init(struct cfi_listing *listing, const struct cfi_section *section)
{
	*listing = (struct cfi_listing){ 0 };
	add_entries(listing, section);
	array_sort(&listing->fdes, compare_fdes);
	end_overlaps(listing);
}

void cfi_listing_deinit(struct cfi_listing *listing)
{
	array_free(&listing->cies);
	array_free(&listing->fdes);
}

const struct cfi_fde *cfi_listing_find(const struct cfi_listing *listing, uint64_t elf_vaddr)
{
	const struct cfi_fde *nearest = listing->fdes.items;

	if (!listing->fdes.count)
		return NULL;
	for (size_t span = listing->fdes.count; span > 1; span -= span / 2)
		nearest += nearest[span / 2].start <= elf_vaddr ? span / 2 : 0;
	return nearest->start <= elf_vaddr && elf_vaddr < nearest->end ? nearest : NULL;
}
