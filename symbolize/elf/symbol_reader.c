#include "symbolize/elf/symbol_reader.h"

#include <limits.h>

#include "base/numbers.h"

static bool is_string_table(const struct elf_section *section)
{
	return section->type == SHT_STRTAB && !(section->flags & SHF_COMPRESSED) &&
	       section->bytes && section->size && !section->bytes[section->size - 1];
}

bool symbol_reader_init(struct symbol_reader *reader, const struct elf_file *file,
			const struct elf_section *table, struct error *err)
{
	size_t count;
	const struct elf_section *sections = elf_file_sections(file, &count);
	const struct elf_section *indexes = elf_file_section_of_type(file, SHT_SYMTAB_SHNDX);

	*reader = (struct symbol_reader){ .has_thumb_bit = elf_file_arch(file) == ARCH_ARM };
	if (table->link >= count || !is_string_table(&sections[table->link]))
		return error_set(err, ERROR_CORRUPT, "the names of its symbols are damaged");
	reader->names = (const char *)sections[table->link].bytes;
	reader->names_size = sections[table->link].size;

	reader->elf = elf_file_new_handle(file);
	reader->entries = elf_getdata(elf_getscn(reader->elf, (size_t)(table - sections)), NULL);
	if (!reader->entries || reader->entries->d_type != ELF_T_SYM) {
		symbol_reader_deinit(reader);
		return error_set(err, ERROR_CORRUPT, "its symbol table is damaged");
	}
	if (indexes && indexes->link == (size_t)(table - sections))
		reader->large_indexes =
			elf_getdata(elf_getscn(reader->elf, (size_t)(indexes - sections)), NULL);
	size_t entry_size = gelf_fsize(reader->elf, ELF_T_SYM, 1, EV_CURRENT);
	reader->count = MIN(reader->entries->d_size / entry_size, (size_t)INT_MAX);
	return true;
}

void symbol_reader_deinit(struct symbol_reader *reader)
{
	elf_end(reader->elf);
	*reader = (struct symbol_reader){ 0 };
}

bool symbol_reader_get(const struct symbol_reader *reader, size_t index, struct elf_symbol *symbol)
{
	Elf32_Word large_index = SHN_UNDEF;
	GElf_Sym entry;

	if (index >= reader->count ||
	    !gelf_getsymshndx(reader->entries, reader->large_indexes, (int)index, &entry,
			      &large_index) ||
	    !entry.st_name || entry.st_name >= reader->names_size)
		return false;
	*symbol = (struct elf_symbol){
		.name = reader->names + entry.st_name,
		.value = entry.st_value,
		.size = entry.st_size,
		.section = entry.st_shndx < SHN_LORESERVE ? entry.st_shndx : SHN_UNDEF,
		.type = GELF_ST_TYPE(entry.st_info),
		.binding = GELF_ST_BIND(entry.st_info),
	};
	if (entry.st_shndx == SHN_XINDEX)
		symbol->section = large_index;
	if (reader->has_thumb_bit && (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC))
		symbol->value &= ~(uint64_t)1;
	return true;
}
