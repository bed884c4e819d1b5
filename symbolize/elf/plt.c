/*
 * The order of stubs need not be that of their relocations, and their size depends on the linker.
 * So each stub is decoded, and named by the relocation of the GOT slot that it jumps through.
 */
#include "symbolize/elf/plt.h"

#include <string.h>

#include "base/array.h"
#include "base/map.h"
#include "symbolize/elf/plt_stub.h"
#include "symbolize/elf/relocations.h"
#include "symbolize/elf/symbol_reader.h"

static const char *const stub_sections[] = { ".plt", ".plt.sec", ".plt.got", ".plt.bnd", ".iplt" };
static const char suffix[] = "@plt";

struct plt {
	struct symtab *tab;
	const struct elf_file *file;
	const struct symtab *ifuncs;
	struct symbol_reader dynamic_symbols;
	ARRAY(struct plt_stub) stubs;
	struct map unnamed; /* slot to 1 + index of its stub */
};

/* What i386 code keeps in %ebx: .got.plt, but .got for mold, whose header has endbr32; push %ecx.
 */
static uint64_t got_address(const struct elf_file *file)
{
	static const char mold_header[] = "\xf3\x0f\x1e\xfb\x51";
	const struct elf_section *stubs = elf_file_section(file, ".plt");
	const struct elf_section *got = elf_file_section(file, ".got.plt");

	if (!got || (stubs && stubs->bytes && stubs->size >= strlen(mold_header) &&
		     memcmp(stubs->bytes, mold_header, strlen(mold_header)) == 0))
		got = elf_file_section(file, ".got");
	return got ? got->elf_vaddr : 0;
}

static void decode_stubs(struct plt *plt, const struct elf_section *section)
{
	enum arch arch = elf_file_arch(plt->file);
	uint64_t got = got_address(plt->file);
	struct plt_stub stub;

	for (uint64_t at = 0; at < section->size;) {
		struct cursor code = cursor_little_endian(section->bytes + at, section->size - at);
		if (plt_stub_decode(arch, code, section->elf_vaddr + at, got, &stub)) {
			array_push(&plt->stubs, stub);
			*map_at(&plt->unnamed, stub.slot) = plt->stubs.count;
			at += stub.size;
		} else {
			at += PLT_STUB_ALIGNMENT;
		}
	}
}

static const char *ifunc_at(const struct plt *plt, uint64_t elf_vaddr)
{
	const struct symbol *ifunc = symtab_find(plt->ifuncs, elf_vaddr);
	return ifunc && ifunc->start == elf_vaddr ? ifunc->name : NULL;
}

static const char *indirect_target(const struct plt *plt, const struct plt_stub *stub,
				   const struct relocation *relocation)
{
	uint64_t resolver = relocation->addend;

	if (!resolver)
		resolver = relocations_stored_pointer(plt->file, relocation->slot);
	if (elf_file_arch(plt->file) == ARCH_ARM)
		resolver &= ~(uint64_t)1;
	const char *name = ifunc_at(plt, resolver);
	return name ? name : ifunc_at(plt, stub->start);
}

static const char *target_of(const struct plt *plt, const struct plt_stub *stub,
			     const struct relocation *relocation)
{
	struct elf_symbol symbol;

	if (relocation->kind == RELOCATION_INDIRECT)
		return indirect_target(plt, stub, relocation);
	if (relocation->kind == RELOCATION_SYMBOL &&
	    symbol_reader_get(&plt->dynamic_symbols, relocation->symbol, &symbol))
		return symbol.name;
	return NULL;
}

static void add_stub(struct symtab *tab, const struct plt_stub *stub, const char *target)
{
	char name[MAX_REWRITTEN_NAME + sizeof(suffix)];
	size_t length = strnlen(target, MAX_REWRITTEN_NAME + 1);

	if (length > MAX_REWRITTEN_NAME)
		return;
	memcpy(mempcpy(name, target, length), suffix, sizeof(suffix));
	symtab_add(tab, (struct symbol){ stub->start, symtab_keep_name(tab, name, strlen(name)),
					 stub->size, RANK_SIZED + RANK_TYPED });
}

static bool name_stub(void *context, const struct relocation *relocation)
{
	struct plt *plt = context;
	uint64_t position = map_get(&plt->unnamed, relocation->slot);
	const struct plt_stub *stub = position ? &plt->stubs.items[position - 1] : NULL;
	const char *target = stub ? target_of(plt, stub, relocation) : NULL;

	if (target) {
		add_stub(plt->tab, stub, target);
		*map_at(&plt->unnamed, relocation->slot) = 0;
	}
	return relocation->kind != RELOCATION_RELATIVE;
}

static void name_stubs(struct plt *plt)
{
	const struct elf_section *table = elf_file_section_of_type(plt->file, SHT_DYNSYM);
	struct error ignored;

	/* Without dynamic symbols the reader stays empty, and IFUNCs can still be named. */
	if (table)
		symbol_reader_init(&plt->dynamic_symbols, plt->file, table, &ignored);
	relocations_visit(plt->file, name_stub, plt);
	symbol_reader_deinit(&plt->dynamic_symbols);
}

void plt_add_symbols(struct symtab *tab, const struct elf_file *file, const struct symtab *ifuncs)
{
	struct plt plt = { .tab = tab, .file = file, .ifuncs = ifuncs };

	for (size_t i = 0; i < COUNT_OF(stub_sections); i++) {
		const struct elf_section *section = elf_file_section(file, stub_sections[i]);
		if (!section || !(section->flags & SHF_EXECINSTR) || !section->size ||
		    section->size > UINT32_MAX)
			continue;
		symtab_add(tab, (struct symbol){ section->elf_vaddr, suffix,
						 (uint32_t)section->size, RANK_SIZED });
		if (section->bytes)
			decode_stubs(&plt, section);
	}
	if (plt.stubs.count)
		name_stubs(&plt);
	array_free(&plt.stubs);
	map_deinit(&plt.unnamed);
}
