/*
 * A pclntab is a header, a sorted list of (entry, offset of the function's record) with one last
 * entry for the end of the code, and the records, which begin with the entry and a name's offset.
 */
#include "symbolize/elf/go_symbols.h"

#include "base/cursor.h"
#include "base/numbers.h"
#include "symbolize/elf/relocations.h"

enum {
	FIXED_HEADER_SIZE = 8, /* magic, two zeros, instruction size, pointer size; then words */
	TEXT_START_WORD = 2,
	MODULE_TEXT_WORD = 22, /* of runtime.moduledata */
};

static const struct pclntab_layout {
	uint32_t magic;
	/* The header's words that give the offsets of these parts; 0 where there are none. */
	uint8_t names_word;
	uint8_t list_word;
	bool is_relative; /* entries are 32-bit offsets from the start of Go's code */
} layouts[] = {
	{ 0xfffffffb, 0, 0, false }, /* Go 1.2 */
	{ 0xfffffffa, 2, 6, false }, /* 1.16 */
	{ 0xfffffff0, 3, 7, true },  /* 1.18 */
	{ 0xfffffff1, 3, 7, true },  /* 1.20 */
};

struct pclntab {
	const struct pclntab_layout *layout;
	struct cursor bytes; /* from the header on */
	uint64_t elf_vaddr;
	uint8_t pointer_size;
};

static bool read_header(const struct elf_file *file, const struct elf_section *section,
			uint64_t offset, struct pclntab *table)
{
	struct cursor c = cursor_over(section->bytes + offset, section->size - offset,
				      elf_file_is_swapped(file));
	*table = (struct pclntab){ .bytes = c, .elf_vaddr = section->elf_vaddr + offset };

	uint32_t magic = cursor_u32(&c);
	uint16_t zeros = cursor_u16(&c);
	uint8_t instruction_size = cursor_u8(&c);
	table->pointer_size = cursor_u8(&c);
	for (size_t i = 0; i < COUNT_OF(layouts); i++)
		if (layouts[i].magic == magic)
			table->layout = &layouts[i];
	return table->layout && !zeros &&
	       (instruction_size == 1 || instruction_size == 2 || instruction_size == 4) &&
	       (table->pointer_size == 4 || table->pointer_size == 8);
}

static uint64_t read_number(struct cursor *c, size_t size)
{
	return size == 8 ? cursor_u64(c) : cursor_u32(c);
}

static struct cursor rest_from(struct cursor c, uint64_t offset)
{
	cursor_seek(&c, offset);
	return cursor_take(&c, cursor_left(&c));
}

static uint64_t word_offset(const struct pclntab *table, size_t word)
{
	return FIXED_HEADER_SIZE + word * table->pointer_size;
}

static uint64_t header_word(const struct pclntab *table, size_t word)
{
	struct cursor c = rest_from(table->bytes, word_offset(table, word));
	return read_number(&c, table->pointer_size);
}

static struct cursor part_at(const struct pclntab *table, size_t word)
{
	return rest_from(table->bytes, word ? header_word(table, word) : 0);
}

/* Not the start of .text, where an external linker puts C code. Since Go 1.26 the header has 0. */
static uint64_t text_start(const struct elf_file *file, const struct pclntab *table)
{
	const struct elf_section *module = elf_file_section(file, ".go.module");

	if (module)
		return relocations_loaded_pointer(
			file, module->elf_vaddr + MODULE_TEXT_WORD * table->pointer_size);
	return relocations_loaded_pointer(file,
					  table->elf_vaddr + word_offset(table, TEXT_START_WORD));
}

static bool add_functions(struct symtab *tab, const struct pclntab *table, uint64_t base)
{
	const struct pclntab_layout *layout = table->layout;
	size_t field_size = layout->is_relative ? sizeof(uint32_t) : table->pointer_size;
	struct cursor names = part_at(table, layout->names_word);
	struct cursor records = part_at(table, layout->list_word);
	struct cursor list =
		layout->list_word ? records : rest_from(table->bytes, word_offset(table, 1));
	const uint8_t *last_nul = memrchr(names.data, 0, names.size);

	uint64_t entry = read_number(&list, field_size);
	for (uint64_t left = header_word(table, 0); left; left--) {
		struct cursor record = rest_from(records, read_number(&list, field_size));
		uint64_t end = read_number(&list, field_size);
		uint64_t entry_again = read_number(&record, field_size);
		uint32_t name = cursor_u32(&record);
		if (list.failed || record.failed || entry_again != entry || end < entry ||
		    !last_nul || name > (size_t)(last_nul - names.data))
			return false;
		if (end > entry)
			symtab_add(tab,
				   (struct symbol){ base + entry, (const char *)names.data + name,
						    (uint32_t)MIN(end - entry, UINT32_MAX),
						    RANK_SIZED + RANK_TYPED });
		entry = end;
	}
	return true;
}

/* In a position-independent file, an external linker merges the table into another section. */
static bool find_merged_table(const struct elf_file *file, struct pclntab *table)
{
	const struct elf_section *section = elf_file_section(file, ".data.rel.ro");

	if (!section || !section->bytes ||
	    (!elf_file_section(file, ".go.buildinfo") &&
	     !elf_file_section(file, ".note.go.buildid")))
		return false;
	for (uint64_t offset = 0; offset < section->size; offset += sizeof(uint32_t))
		if (read_header(file, section, offset, table))
			return true;
	return false;
}

bool go_symbols_add(struct symtab *tab, const struct elf_file *file, struct error *err)
{
	const struct elf_section *section = elf_file_section(file, ".gopclntab");
	struct pclntab table;

	if (!section)
		section = elf_file_section(file, ".data.rel.ro.gopclntab");
	if (!section || !section->bytes || !section->size) {
		if (!find_merged_table(file, &table))
			return true;
	} else if (!read_header(file, section, 0, &table)) {
		return error_set(err, ERROR_UNSUPPORTED,
				 "Go's function table has an unknown layout");
	}

	uint64_t base = table.layout->is_relative ? text_start(file, &table) : 0;
	if (table.layout->is_relative && !base)
		return error_set(err, ERROR_UNSUPPORTED,
				 "the start of its Go code is not recorded");
	return add_functions(tab, &table, base) ||
	       error_set(err, ERROR_CORRUPT, "Go's function table is damaged");
}
