#include "symbolize/kernel/module.h"

#include "base/numbers.h"
#include "base/str.h"
#include "symbolize/elf/elf_symbols.h"

static bool is_resident_code(const struct elf_section *section)
{
	return (section->flags & SHF_ALLOC) && (section->flags & SHF_EXECINSTR) &&
	       !str_starts_with(section->name, ".init");
}

/* The loader sizes these as it needs, so the file does not say where what follows them lies. */
static bool is_sized_by_loader(const struct elf_section *section)
{
	return str_equal(section->name, ".plt") ||
	       str_equal(section->name, ".text.ftrace_trampoline");
}

/*
 * As the kernel does: the code comes first, in the file's order, each section at its alignment.
 * False if the very first of it has no known place.
 */
static bool place_sections(struct elf_section *sections, size_t count)
{
	bool is_known = true;
	uint64_t end = 0;

	for (struct elf_section *section = sections; section < sections + count; section++) {
		is_known = is_known && !is_sized_by_loader(section);
		if (is_known && is_resident_code(section)) {
			section->elf_vaddr = roundup(end, MAX(section->alignment, 1));
			end = section->elf_vaddr + section->size;
		} else {
			section->flags = 0;
		}
	}
	return is_known || end;
}

static bool add_symbols(struct symtab *tab, const struct elf_file *module, struct error *err)
{
	size_t count;
	const struct elf_section *sections = elf_file_sections(module, &count);
	AUTO_FREE struct elf_section *placed = mem_copy(sections, count * sizeof(*sections));

	if (elf_file_header(module)->e_type != ET_REL)
		return error_set(err, ERROR_UNSUPPORTED, "not a kernel module");
	if (!place_sections(placed, count))
		return error_set(err, ERROR_UNPLACED,
				 "its code follows a PLT whose size only the loader knew");
	return elf_symbols_add_placed(&(struct symbol_sink){ .code = tab }, module, placed, err);
}

struct symtab *kernel_module_read_symbols(const struct elf_file *module, struct error *err)
{
	struct symtab *tab = symtab_create();

	if (!add_symbols(tab, module, err)) {
		error_add_context(err, "%s", elf_file_path(module));
		symtab_destroy(tab);
		return NULL;
	}
	symtab_freeze(tab, SYMTAB_NESTED);
	elf_file_release_pages(module);
	return tab;
}
