#include "symbolize/extent.h"

enum { EXTENT_PAGE = 4096 };

/* Narrows the extent to the symbol, or the gap, around the address. True for a symbol. */
static bool narrow(struct extent *extent, const struct symtab *table, uint64_t address)
{
	size_t count = 0;
	const struct symbol *symbols = table ? symtab_symbols(table, &count) : NULL;
	size_t begun = 0;

	for (size_t high = count; begun < high;) {
		size_t middle = begun + (high - begun) / 2;
		if (symbols[middle].start <= address)
			begun = middle + 1;
		else
			high = middle;
	}

	const struct symbol *last = begun ? &symbols[begun - 1] : NULL;
	uint64_t offset = last ? address - last->start : address;
	if (last && offset < last->size) {
		extent->before = MIN(extent->before, offset);
		extent->after = MIN(extent->after, last->size - 1 - offset);
		return *last->name;
	}
	extent->before = MIN(extent->before, offset - (last ? last->size : 0));
	if (begun < count)
		extent->after = MIN(extent->after, symbols[begun].start - 1 - address);
	return false;
}

static struct extent extent_in_tables(struct image *image, uint64_t address)
{
	struct extent extent = { UINT64_MAX, UINT64_MAX };

	if (!narrow(&extent, image_embedded_symbols(image), address))
		narrow(&extent, image_symbols(image), address);
	return extent;
}

static struct extent extent_in_kernel(const struct location *location, struct image *image,
				      uint64_t runtime_addr)
{
	if (image->embedded)
		return symtab_find(image_embedded_symbols(image), runtime_addr) &&
				       !image->symbolizer->options->vmlinux ?
			       extent_in_tables(image, runtime_addr) :
			       (struct extent){ 0 };

	const struct kernel *kernel = symbolizer_kernel(image->symbolizer);
	if (!kernel_symbols_path(kernel))
		return (struct extent){ UINT64_MAX, UINT64_MAX };

	struct kernel_symbol symbol = kernel_symbol_at(kernel, runtime_addr, location->symbol);
	if (!symbol.size)
		return (struct extent){ 0 };

	/* The last function of kallsyms reaches only to the end of a page. */
	uint64_t in_page = runtime_addr % EXTENT_PAGE;
	uint64_t offset = runtime_addr - symbol.runtime_start;
	return (struct extent){ offset, MIN(symbol.size - 1 - offset, EXTENT_PAGE - 1 - in_page) };
}

/* A segment can end inside a page, and what follows it there has other addresses or none. */
static struct extent extent_in_file(struct image *image, const struct mapping *mapping,
				    uint64_t runtime_addr)
{
	uint64_t elf_vaddr, edge;

	if (!locate_vaddr(image, mapping, runtime_addr, &elf_vaddr)) {
		const struct binary_files *files = image_files(image);
		bool is_missing = !files->runtime && !files->symbols && !files->debug;
		return is_missing ? (struct extent){ UINT64_MAX, UINT64_MAX } :
				    (struct extent){ 0 };
	}

	struct extent extent = extent_in_tables(image, elf_vaddr);
	extent.before = MIN(extent.before, runtime_addr % EXTENT_PAGE);
	extent.after = MIN(extent.after, EXTENT_PAGE - 1 - runtime_addr % EXTENT_PAGE);
	if (!locate_vaddr(image, mapping, runtime_addr - extent.before, &edge) ||
	    edge != elf_vaddr - extent.before)
		extent.before = 0;
	if (!locate_vaddr(image, mapping, runtime_addr + extent.after, &edge) ||
	    edge != elf_vaddr + extent.after)
		extent.after = 0;
	return extent;
}

static struct extent extent_of_nameless(const struct location *location, struct image *image,
					const struct mapping *mapping, uint64_t runtime_addr)
{
	uint64_t elf_vaddr;

	if (location->nameless_address || !location->nameless_start ||
	    !locate_vaddr(image, mapping, runtime_addr, &elf_vaddr))
		return (struct extent){ 0 };

	struct extent extent = extent_in_file(image, mapping, runtime_addr);
	extent.before = MIN(extent.before, elf_vaddr - location->nameless_start);
	extent.after = MIN(extent.after, location->nameless_end - 1 - elf_vaddr);
	return extent;
}

struct extent extent_of(const struct location *location, struct image *image,
			const struct mapping *mapping, uint64_t runtime_addr)
{
	if (!location->symbol && image->symbolizer->unresolved != NAMELESS_BY_BINARY)
		return extent_of_nameless(location, image, mapping, runtime_addr);
	switch (image->binary->kind) {
	case BINARY_FILE:
		return extent_in_file(image, mapping, runtime_addr);
	case BINARY_ANONYMOUS:
		return extent_in_tables(
			symbolizer_symbol_map(image->symbolizer, image->binary->pid), runtime_addr);
	case BINARY_KERNEL:
		return extent_in_kernel(location, image, runtime_addr);
	default:
		return (struct extent){ 0 };
	}
}
