#include "symbolize/elf/quality.h"

/* The size of what the file holds of a section. */
static uint64_t held_size(const struct elf_section *section)
{
	return section && section->bytes ? section->size : 0;
}

static uint64_t held_size_of(const struct elf_file *file, const char *name)
{
	return held_size(elf_file_section(file, name));
}

struct quality symbol_quality(const struct elf_file *file)
{
	if (!file)
		return (struct quality){ SYMBOLS_NONE, 0 };

	const struct elf_section *symtab = elf_file_section_of_type(file, SHT_SYMTAB);
	const struct elf_section *dynsym = elf_file_section_of_type(file, SHT_DYNSYM);
	if (held_size(symtab) > held_size(dynsym))
		return (struct quality){ SYMBOLS_FULL, symtab->size };
	if (!symtab &&
	    (held_size_of(file, ".gnu_debugdata") || held_size_of(file, ".gopclntab") ||
	     held_size_of(file, ".go.buildinfo") || held_size_of(file, ".note.go.buildid")))
		return (struct quality){ SYMBOLS_MINI, 0 };

	const struct elf_section *table = symtab ? symtab : dynsym;
	if (held_size(table))
		return (struct quality){ SYMBOLS_EXPORTED, table->size };
	return (struct quality){ table ? SYMBOLS_DAMAGED : SYMBOLS_NONE, 0 };
}

static bool describes_loaded_sections(const struct elf_file *file)
{
	size_t count;
	const struct elf_section *sections = elf_file_sections(file, &count);

	for (size_t i = 0; i < count; i++)
		if ((sections[i].flags & SHF_ALLOC) && sections[i].type != SHT_NOTE)
			return true;
	return false;
}

struct quality dwarf_quality(const struct elf_file *file)
{
	if (!file)
		return (struct quality){ DWARF_NONE, 0 };

	uint64_t units = held_size_of(file, ".debug_info") + held_size_of(file, ".zdebug_info");
	if ((units || held_size_of(file, ".debug_str")) && !describes_loaded_sections(file))
		return (struct quality){ DWARF_SHARED, 0 };
	if (units)
		return (struct quality){ DWARF_FULL, units };
	if (held_size_of(file, ".debug_frame") || held_size_of(file, ".zdebug_frame"))
		return (struct quality){ DWARF_FRAMES, 0 };
	return (struct quality){ DWARF_NONE, 0 };
}
