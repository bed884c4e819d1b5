#include "symbolize/unwind/cfi.h"

#include <dwarf.h>

#include "base/numbers.h"
#include "symbolize/dwarf/sections.h"
#include "symbolize/unwind/cfi_image.h"
#include "symbolize/unwind/expression.h"

enum { MAX_SECTION_SIZE = 512 << 20, FDES_PER_PART = 128 };

/* libdw gets a section's FDEs a part at a time, since most of a large program never runs. */
struct cfi_part {
	bool is_opened;
	struct buffer image;
	Elf *elf;
	Dwarf_CFI *handle; /* NULL if the part has nothing usable */
};

struct cfi {
	const struct abi *abi;
	bool swap;
	uint8_t *copy; /* of the section, unless that lies in a file that outlives this */
	struct cfi_listing listing;
	struct cfi_part *parts;
	struct cfi *original; /* from before BOLT, for the code that it did not move; or NULL */
};

static size_t part_count(const struct cfi *cfi)
{
	return howmany(cfi->listing.fdes.count, FDES_PER_PART);
}

static struct cfi *open_bytes(const struct abi *abi, struct cfi_section section, bool copies)
{
	if (!abi || section.bytes.size > MAX_SECTION_SIZE)
		return NULL;

	struct cfi *cfi = mem_zeroed(1, sizeof(*cfi));
	cfi->abi = abi;
	cfi->swap = section.bytes.swap;
	if (copies)
		section.bytes.data = cfi->copy = mem_copy(section.bytes.data, section.bytes.size);
	cfi_listing_init(&cfi->listing, &section);
	cfi->parts = mem_zeroed(part_count(cfi), sizeof(*cfi->parts));
	if (cfi->listing.fdes.count)
		return cfi;
	cfi_destroy(cfi);
	return NULL;
}

/* NULL if nothing usable covers the address. */
static Dwarf_CFI *handle_at(struct cfi *cfi, uint64_t elf_vaddr)
{
	const struct cfi_fde *fde = cfi_listing_find(&cfi->listing, elf_vaddr);

	if (!fde)
		return NULL;

	size_t index = (size_t)(fde - cfi->listing.fdes.items) / FDES_PER_PART;
	size_t first = index * FDES_PER_PART;
	struct cfi_part *part = &cfi->parts[index];

	if (part->is_opened)
		return part->handle;
	part->is_opened = true;
	part->image = cfi_image_build(&cfi->listing, first,
				      MIN(cfi->listing.fdes.count - first, (size_t)FDES_PER_PART),
				      cfi->abi->elf_machine, cfi->swap);
	part->elf = part->image.size ? elf_memory(part->image.data, part->image.size) : NULL;
	part->handle = part->elf ? dwarf_getcfi_elf(part->elf) : NULL;
	return part->handle;
}

static struct cfi *open_section(const struct elf_file *file, struct cfi_section section)
{
	section.header = elf_file_header(file);
	section.bytes.swap = elf_file_is_swapped(file);
	return open_bytes(abi_of(elf_file_arch(file)), section, !section.is_eh_frame);
}

struct cfi *cfi_from_generated(const struct abi *abi, const struct generated_cfi *generated)
{
	bool is_big_endian = generated->swap != HOST_IS_BIG_ENDIAN;
	GElf_Ehdr header = {
		.e_ident = { [EI_CLASS] = abi->word_size == 8 ? ELFCLASS64 : ELFCLASS32,
			     [EI_DATA] = is_big_endian ? ELFDATA2MSB : ELFDATA2LSB },
		.e_machine = abi->elf_machine,
	};
	struct cfi_section section = {
		.header = &header,
		.bytes =
			cursor_over(generated->eh_frame, generated->eh_frame_size, generated->swap),
		.elf_vaddr = GENERATED_CODE_VADDR + ((generated->code_size + 7) & ~UINT64_C(7)),
		.is_eh_frame = true,
	};

	elf_version(EV_CURRENT);
	return open_bytes(abi, section, true);
}

void cfi_destroy(struct cfi *cfi)
{
	if (!cfi)
		return;
	cfi_destroy(cfi->original);
	for (struct cfi_part *part = cfi->parts; part < cfi->parts + part_count(cfi); part++) {
		dwarf_cfi_end(part->handle);
		elf_end(part->elf);
		buffer_deinit(&part->image);
	}
	free(cfi->parts);
	cfi_listing_deinit(&cfi->listing);
	free(cfi->copy);
	free(cfi);
}

/* Without section headers, .eh_frame_hdr says where .eh_frame starts and a terminator ends it. */
static struct cfi_section eh_frame_by_segment(const struct elf_file *file, const struct code *code)
{
	const struct code_segment *segment = &code->eh_frame_header;
	struct cfi_section header = {
		.header = elf_file_header(file),
		.bytes = cursor_over(segment->bytes, segment->size, code->swap),
		.elf_vaddr = segment->elf_vaddr,
	};
	struct cursor c = header.bytes;

	cursor_skip(&c, 1); /* the version */
	uint8_t encoding = cursor_u8(&c);
	cursor_skip(&c, 2); /* the encodings of the search table */
	uint64_t start = cfi_read_address(&header, &c, encoding);
	return (struct cfi_section){ .bytes = c.failed ? cursor_over(NULL, 0, false) :
							 code_data_at(code, start),
				     .elf_vaddr = start,
				     .is_eh_frame = true };
}

static struct cfi *open_eh_frame(const struct elf_file *file, const struct elf_section *section)
{
	return open_section(file, (struct cfi_section){ .bytes = cursor_over(section->bytes,
									     section->size, false),
							.elf_vaddr = section->elf_vaddr,
							.is_eh_frame = true });
}

struct cfi *cfi_from_eh_frame(const struct elf_file *file, const struct code *code)
{
	const struct elf_section *section = elf_file_section(file, ".eh_frame");
	const struct elf_section *before_bolt = elf_file_section(file, ".bolt.org.eh_frame");
	struct cfi *cfi = section ? open_eh_frame(file, section) :
				    open_section(file, eh_frame_by_segment(file, code));
	struct cfi *original = before_bolt ? open_eh_frame(file, before_bolt) : NULL;

	if (!cfi)
		return original;
	cfi->original = original;
	return cfi;
}

struct cfi *cfi_from_debug_frame(const struct elf_file *file)
{
	struct sections sections;
	struct error ignored; /* the stacks that need it are counted as having no CFI */

	if (!sections_init_one(&sections, file, SECTION_FRAME, MAX_SECTION_SIZE, &ignored))
		return NULL;
	struct cfi *cfi = open_section(
		file, (struct cfi_section){ .bytes = section_at(&sections.set, SECTION_FRAME, 0) });
	sections_deinit(&sections);
	return cfi;
}

struct cfi *cfi_from_mini_debug_info(const struct elf_file *file)
{
	const struct elf_section *section = elf_file_section(file, ".gnu_debugdata");
	struct error ignored; /* reading the file's symbols reports it */

	if (!section || !section->bytes)
		return NULL;
	struct elf_file *mini =
		elf_file_from_memory(section->name, section->bytes, section->size, &ignored);
	struct cfi *cfi = mini && elf_file_arch(mini) == elf_file_arch(file) ?
				  cfi_from_debug_frame(mini) :
				  NULL;
	elf_file_close(mini);
	return cfi;
}

static bool fits_offset(Dwarf_Word number)
{
	return (int64_t)number == (int32_t)number;
}

static struct value_location location_of_expression(const Dwarf_Op *ops, size_t count)
{
	if (count > MAX_EXPRESSION_OPS)
		return (struct value_location){ .kind = LOCATION_NOWHERE };
	return (struct value_location){ .kind = LOCATION_EXPRESSION,
					.ops = ops,
					.op_count = (uint8_t)count };
}

static struct value_location location_of_cfa(Dwarf_Frame *frame)
{
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_frame_cfa(frame, &ops, &count) != 0 || !count)
		return (struct value_location){ .kind = LOCATION_NOWHERE };
	if (count > 1 || ops->atom != DW_OP_bregx)
		return location_of_expression(ops, count);
	if (ops->number >= MAX_REGISTERS || !fits_offset(ops->number2))
		return (struct value_location){ .kind = LOCATION_NOWHERE };
	return location_in_register((unsigned)ops->number, (int32_t)ops->number2);
}

/* libdw spells plain rules as "regx N" and "call_frame_cfa [plus_uconst N] [stack_value]". */
static struct value_location location_of_plain_rule(const Dwarf_Op *ops, size_t count)
{
	Dwarf_Word offset = count > 1 && ops[1].atom == DW_OP_plus_uconst ? ops[1].number : 0;
	bool is_value = ops[count - 1].atom == DW_OP_stack_value;

	if (ops->atom == DW_OP_regx && ops->number < MAX_REGISTERS)
		return location_in_register((unsigned)ops->number, 0);
	if (ops->atom != DW_OP_call_frame_cfa || !fits_offset(offset))
		return (struct value_location){ .kind = LOCATION_NOWHERE };
	return (struct value_location){ .kind = is_value ? LOCATION_CFA : LOCATION_SLOT,
					.offset = (int32_t)offset };
}

enum register_rule { REGISTER_UNDEFINED, REGISTER_UNCHANGED, REGISTER_MOVED };

static enum register_rule read_register(Dwarf_Frame *frame, int number,
					struct value_location *location)
{
	Dwarf_Op plain[3], *ops;
	size_t count;

	if (dwarf_frame_register(frame, number, plain, &ops, &count) != 0)
		*location = (struct value_location){ .kind = LOCATION_NOWHERE };
	else if (!count)
		return ops ? REGISTER_UNDEFINED : REGISTER_UNCHANGED;
	else if (ops == plain)
		*location = location_of_plain_rule(ops, count);
	else
		*location = location_of_expression(ops, count);
	return REGISTER_MOVED;
}

/*
 * libdw reports a register as undefined when the CFI does not mention it and libdw's list of
 * callee-saved registers lacks it, as it wrongly lacks rbx. So "undefined" is trusted only for the
 * return address.
 */
static bool read_frame(const struct abi *abi, Dwarf_Frame *frame, struct unwind_rule *rule)
{
	bool is_signal;
	int column = dwarf_frame_info(frame, NULL, NULL, &is_signal);
	struct value_location location;

	if (column < 0 || column >= MAX_REGISTERS)
		return false;
	enum register_rule return_rule = read_register(frame, column, &location);
	if (return_rule == REGISTER_UNDEFINED && (column == abi->pc || column == abi->lr)) {
		*rule = (struct unwind_rule){ .kind = RULE_OUTERMOST };
		return true;
	}
	if (return_rule != REGISTER_MOVED) {
		if (column == abi->pc)
			return false;
		location = location_in_register((unsigned)column, 0);
	}

	rule_init(rule, is_signal ? RULE_SIGNAL : RULE_CALL, location_of_cfa(frame), location);
	for (int number = 0; number < abi->pc; number++) {
		if (number == column || read_register(frame, number, &location) != REGISTER_MOVED)
			continue;
		if (number != abi->sp || location.kind != LOCATION_CFA || location.offset)
			rule_restore(rule, (unsigned)number, location);
	}
	return rule->cfa.kind != LOCATION_NOWHERE;
}

uint64_t cfi_find_rule(struct cfi *cfi, uint64_t elf_vaddr, struct unwind_rule *rule)
{
	AUTO_FREE Dwarf_Frame *frame = NULL;
	Dwarf_Addr end;

	if (!cfi)
		return 0;

	Dwarf_CFI *handle = handle_at(cfi, elf_vaddr);
	/* New code may overlap an original row, so that is trusted only for this address. */
	if (!handle || dwarf_cfi_addrframe(handle, elf_vaddr, &frame) != 0)
		return cfi_find_rule(cfi->original, elf_vaddr, rule) ? 1 : 0;
	if (!read_frame(cfi->abi, frame, rule))
		return 0;
	/* The row's start is useless: after DW_CFA_restore_state, libdw gives an earlier row's. */
	dwarf_frame_info(frame, NULL, &end, NULL);
	return end - elf_vaddr;
}

bool cfi_find_function(const struct cfi *cfi, uint64_t elf_vaddr, uint64_t *start, uint64_t *end)
{
	const struct cfi_fde *fde = cfi ? cfi_listing_find(&cfi->listing, elf_vaddr) : NULL;

	if (!fde)
		return false;
	*start = fde->start;
	*end = fde->end;
	return true;
}
