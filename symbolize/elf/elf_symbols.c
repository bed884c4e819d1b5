#include "symbolize/elf/elf_symbols.h"

#include "base/numbers.h"
#include "base/str.h"
#include "symbolize/elf/go_symbols.h"
#include "symbolize/elf/symbol_reader.h"
#include "symbolize/elf/unpack.h"

struct table_walk {
	const struct symbol_sink *sink;
	const struct elf_file *file;
	const struct elf_section *sections;
	size_t section_count;
	bool values_are_offsets; /* into the symbol's section */
	bool names_have_versions;
	bool copies_names;
};

static struct table_walk walk_over(const struct symbol_sink *sink, const struct elf_file *file)
{
	struct table_walk walk = { .sink = sink, .file = file };

	walk.sections = elf_file_sections(file, &walk.section_count);
	return walk;
}

/* Not ARM's and RISC-V's $a, $d, $t and $x, which mark the kind of bytes, nor a compiler's .L1. */
static bool is_meaningful_label(const char *name)
{
	return name[0] && name[0] != '$' && !str_starts_with(name, ".L");
}

static bool names_code(const struct elf_symbol *symbol, const struct elf_section *section)
{
	if (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC)
		return section->flags & SHF_ALLOC;
	return symbol->type == STT_NOTYPE && (section->flags & SHF_EXECINSTR) &&
	       is_meaningful_label(symbol->name);
}

/* When its address is taken, lld turns an IFUNC into a plain function that starts at its stub. */
static bool is_indirect(const struct elf_symbol *symbol, const struct elf_section *section)
{
	return symbol->type == STT_GNU_IFUNC ||
	       (!symbol->size && str_equal(section->name, ".iplt"));
}

static uint32_t rank_of(const struct elf_symbol *symbol)
{
	return (symbol->size ? RANK_SIZED : 0) + (symbol->type != STT_NOTYPE ? RANK_TYPED : 0) +
	       (symbol->binding != STB_WEAK ? RANK_NOT_WEAK : 0) +
	       (symbol->binding == STB_GLOBAL ? RANK_GLOBAL : 0);
}

/* "memcpy@@GLIBC_2.14" is memcpy. */
static const char *without_version(struct symtab *tab, const char *name)
{
	const char *at = memchr(name, '@', strnlen(name, MAX_REWRITTEN_NAME));

	return at && at > name ? symtab_keep_name(tab, name, (size_t)(at - name)) : name;
}

static void add_symbol(const struct table_walk *walk, const struct elf_symbol *symbol)
{
	const struct elf_section *section = &walk->sections[symbol->section];
	uint64_t start = symbol->value + (walk->values_are_offsets ? section->elf_vaddr : 0);
	uint64_t offset = start - section->elf_vaddr;

	if (offset >= section->size)
		return;
	if (symbol->type == STT_OBJECT && (section->flags & SHF_EXECINSTR))
		symtab_add_boundary(walk->sink->code, start);
	if (!names_code(symbol, section))
		return;

	struct symbol added = {
		.start = start,
		.name = symbol->name,
		.size = (uint32_t)MIN(MIN(symbol->size, section->size - offset), UINT32_MAX),
		.rank = rank_of(symbol),
	};
	if (walk->names_have_versions)
		added.name = without_version(walk->sink->code, added.name);
	symtab_add(walk->sink->code, added);
	if (is_indirect(symbol, section) && walk->sink->ifuncs) {
		/* A stub is best known by a public name, even a weak one. */
		added.rank = symbol->binding != STB_LOCAL;
		symtab_add(walk->sink->ifuncs, added);
	}
}

static bool add_table(struct table_walk walk, uint32_t type, struct error *err)
{
	const struct elf_section *table = elf_file_section_of_type(walk.file, type);
	struct symbol_reader reader;
	struct elf_symbol symbol;

	if (!table)
		return true;
	if (!symbol_reader_init(&reader, walk.file, table, err))
		return false;
	if (walk.copies_names)
		reader.names = symtab_keep_name(walk.sink->code, reader.names, reader.names_size);
	/* Looking for a version reads the name, so it is done only where there can be one. */
	walk.names_have_versions =
		type == SHT_SYMTAB && elf_file_section(walk.file, ".gnu.version_d");

	for (size_t i = 0; i < reader.count; i++)
		if (symbol_reader_get(&reader, i, &symbol) && symbol.section != SHN_UNDEF &&
		    symbol.section < walk.section_count)
			add_symbol(&walk, &symbol);
	symbol_reader_deinit(&reader);

	for (size_t i = 0; i < walk.section_count; i++)
		if ((walk.sections[i].flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC)
			symtab_add_boundary(walk.sink->code,
					    walk.sections[i].elf_vaddr + walk.sections[i].size);
	return true;
}

/* .gnu_debugdata is a compressed ELF file with the symbols that .dynsym lacks. */
static bool add_mini_debug_info(const struct symbol_sink *sink, const struct elf_file *file,
				struct error *err)
{
	const struct elf_section *section = elf_file_section(file, ".gnu_debugdata");

	if (!section || section->type == SHT_NOBITS)
		return true;
	if (!section->bytes || !is_packed(section->bytes, section->size))
		return error_set(err, ERROR_CORRUPT, ".gnu_debugdata is damaged");
	struct elf_file *mini =
		elf_file_from_memory(section->name, section->bytes, section->size, err);
	if (!mini)
		return error_wrap(err, ".gnu_debugdata");

	struct table_walk walk = walk_over(sink, mini);
	walk.copies_names = true;
	bool added = add_table(walk, SHT_SYMTAB, err);
	elf_file_close(mini);
	return added || error_wrap(err, ".gnu_debugdata");
}

bool elf_symbols_add(const struct symbol_sink *sink, const struct elf_file *file, struct error *err)
{
	if (elf_file_section_of_type(file, SHT_SYMTAB))
		return add_table(walk_over(sink, file), SHT_SYMTAB, err);
	return add_table(walk_over(sink, file), SHT_DYNSYM, err) &&
	       add_mini_debug_info(sink, file, err) && go_symbols_add(sink->code, file, err);
}

bool elf_symbols_add_placed(const struct symbol_sink *sink, const struct elf_file *file,
			    const struct elf_section *placed, struct error *err)
{
	struct table_walk walk = walk_over(sink, file);

	walk.sections = placed;
	walk.values_are_offsets = true;
	return add_table(walk, SHT_SYMTAB, err);
}

bool elf_symbols_value_of(const struct elf_file *file, const char *name, uint64_t *value)
{
	const struct elf_section *table = elf_file_section_of_type(file, SHT_SYMTAB);
	struct symbol_reader reader;
	struct elf_symbol symbol;
	struct error ignored;
	bool found = false;

	if (!table || !symbol_reader_init(&reader, file, table, &ignored))
		return false;
	/* From the end, where the global symbols are. */
	for (size_t i = reader.count; !found && i-- > 0;)
		found = symbol_reader_get(&reader, i, &symbol) && str_equal(symbol.name, name);
	if (found)
		*value = symbol.value;
	symbol_reader_deinit(&reader);
	return found;
}
