#include "symbolize/elf/relocations.h"

#include <limits.h>

#include "base/cursor.h"
#include "base/numbers.h"

/* A file has two or three tables, near its start; its data is a few dozen sections further on. */
enum { MAX_TABLES = 16, MAX_SECTIONS_SEARCHED = 256 };

static const struct relocation_types {
	uint32_t jump_slot;
	uint32_t global_data;
	uint32_t relative;
	uint32_t indirect;
} types_by_arch[] = {
	[ARCH_X86_64] = { R_X86_64_JUMP_SLOT, R_X86_64_GLOB_DAT, R_X86_64_RELATIVE,
			  R_X86_64_IRELATIVE },
	[ARCH_I386] = { R_386_JMP_SLOT, R_386_GLOB_DAT, R_386_RELATIVE, R_386_IRELATIVE },
	[ARCH_ARM64] = { R_AARCH64_JUMP_SLOT, R_AARCH64_GLOB_DAT, R_AARCH64_RELATIVE,
			 R_AARCH64_IRELATIVE },
	[ARCH_ARM] = { R_ARM_JUMP_SLOT, R_ARM_GLOB_DAT, R_ARM_RELATIVE, R_ARM_IRELATIVE },
};

static enum relocation_kind kind_of(enum arch arch, uint64_t type)
{
	const struct relocation_types *types = &types_by_arch[arch];

	if (arch == ARCH_UNKNOWN)
		return RELOCATION_OTHER;
	if (type == types->jump_slot || type == types->global_data)
		return RELOCATION_SYMBOL;
	if (type == types->relative)
		return RELOCATION_RELATIVE;
	return type == types->indirect ? RELOCATION_INDIRECT : RELOCATION_OTHER;
}

static bool read_entry(Elf_Data *table, int index, GElf_Rela *entry)
{
	GElf_Rel plain;

	if (table->d_type == ELF_T_RELA)
		return gelf_getrela(table, index, entry);
	if (!gelf_getrel(table, index, &plain))
		return false;
	*entry = (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
	return true;
}

static void visit_table(Elf *elf, size_t section, enum arch arch, relocation_visitor *visit,
			void *context)
{
	Elf_Data *table = elf_getdata(elf_getscn(elf, section), NULL);
	GElf_Rela entry;

	if (!table)
		return;
	size_t count = table->d_size / gelf_fsize(elf, table->d_type, 1, EV_CURRENT);
	for (int i = (int)MIN(count, (size_t)INT_MAX); i-- > 0 && read_entry(table, i, &entry);) {
		struct relocation relocation = {
			.kind = kind_of(arch, GELF_R_TYPE(entry.r_info)),
			.slot = entry.r_offset,
			.symbol = (uint32_t)GELF_R_SYM(entry.r_info),
			.addend = (uint64_t)entry.r_addend,
		};
		if (!visit(context, &relocation))
			return;
	}
}

void relocations_visit(const struct elf_file *file, relocation_visitor *visit, void *context)
{
	size_t count;
	const struct elf_section *sections = elf_file_sections(file, &count);
	Elf *elf = elf_file_new_handle(file);

	for (size_t i = 0, tables = 0; i < count && tables < MAX_TABLES; i++) {
		if ((sections[i].type == SHT_RELA || sections[i].type == SHT_REL) &&
		    (sections[i].flags & SHF_ALLOC)) {
			visit_table(elf, i, elf_file_arch(file), visit, context);
			tables++;
		}
	}
	elf_end(elf);
}

uint64_t relocations_stored_pointer(const struct elf_file *file, uint64_t elf_vaddr)
{
	size_t count;
	const struct elf_section *sections = elf_file_sections(file, &count);

	for (size_t i = 0; i < MIN(count, (size_t)MAX_SECTIONS_SEARCHED); i++) {
		const struct elf_section *section = &sections[i];
		if (!(section->flags & SHF_ALLOC) || !section->bytes ||
		    elf_vaddr - section->elf_vaddr >= section->size)
			continue;
		struct cursor c =
			cursor_over(section->bytes, section->size, elf_file_is_swapped(file));
		cursor_seek(&c, elf_vaddr - section->elf_vaddr);
		return elf_file_header(file)->e_ident[EI_CLASS] == ELFCLASS64 ? cursor_u64(&c) :
										cursor_u32(&c);
	}
	return 0;
}

static bool take_addend(void *context, const struct relocation *relocation)
{
	struct relocation *wanted = context;

	if (relocation->kind != RELOCATION_RELATIVE || relocation->slot != wanted->slot)
		return true;
	wanted->addend = relocation->addend;
	return false;
}

/* lld leaves 0 in a slot whose table has addends. */
uint64_t relocations_loaded_pointer(const struct elf_file *file, uint64_t elf_vaddr)
{
	struct relocation wanted = { .slot = elf_vaddr };

	wanted.addend = relocations_stored_pointer(file, elf_vaddr);
	if (!wanted.addend)
		relocations_visit(file, take_addend, &wanted);
	return wanted.addend;
}
