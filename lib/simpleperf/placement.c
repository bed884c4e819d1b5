#include "lib/simpleperf/placement.h"

#include "symbolize/android.h"
#include "symbolize/locate.h"

static bool take_symbol(struct placement *placement, const char *name, uint64_t start,
			uint64_t size)
{
	if (placement->vaddr_in_file - start >= size || !*name)
		return false;
	placement->location.symbol = name;
	placement->symbol_addr = start;
	placement->symbol_len = size;
	return true;
}

/* The list as recorded: a symbol table would cut the lengths, and choose among aliases. */
static bool find_embedded(struct placement *placement)
{
	const struct embedded_file *file = placement->location.image->embedded;
	size_t begun = 0;

	for (size_t high = file ? file->symbols.count : 0; begun < high;) {
		size_t middle = begun + (high - begun) / 2;
		if (file->symbols.items[middle].vaddr <= placement->vaddr_in_file)
			begun = middle + 1;
		else
			high = middle;
	}

	const struct embedded_symbol *last = begun ? &file->symbols.items[begun - 1] : NULL;
	return last && take_symbol(placement, last->name, last->vaddr, last->size);
}

static bool find_in_table(struct placement *placement, const struct symtab *table)
{
	const struct symbol *symbol = symtab_find(table, placement->vaddr_in_file);

	return symbol && take_symbol(placement, symbol->name, symbol->start, symbol->size);
}

static struct placement place_in_image(struct image *image, uint64_t vaddr_in_file)
{
	struct placement placement = {
		.location = { .image = image, .frame_flags = image->frame_flags },
		.vaddr_in_file = vaddr_in_file,
	};

	if (!find_embedded(&placement) && !find_in_table(&placement, image_embedded_symbols(image)))
		find_in_table(&placement, image_symbols(image));
	return placement;
}

/* With a vmlinux, the addresses are that file's, and its symbols replace the embedded ones. */
static struct placement place_in_kernel(struct symbolizer *symbolizer, uint64_t runtime_addr,
					const char *module)
{
	const struct kernel *kernel = symbolizer_kernel(symbolizer);
	struct placement placement = {
		.location = { .image = symbolizer_kernel_image(symbolizer),
			      .frame_flags = FRAME_KERNEL },
		.vaddr_in_file = runtime_addr,
	};
	bool has_vmlinux =
		!module && kernel_address_to_vaddr(kernel, runtime_addr, &placement.vaddr_in_file);

	if (!has_vmlinux && find_embedded(&placement))
		return placement;

	const char *name =
		kernel_function_at(kernel, runtime_addr, module, &placement.location.module);
	if (!name)
		return placement;

	struct kernel_symbol symbol = kernel_symbol_at(kernel, runtime_addr, name);
	uint64_t offset = symbol.size ? runtime_addr - symbol.runtime_start : 0;
	take_symbol(&placement, name, placement.vaddr_in_file - offset,
		    symbol.size ? symbol.size : 1);
	return placement;
}

static struct placement place_in_module(struct image *image, const struct mapping *mapping,
					uint64_t runtime_addr)
{
	const struct embedded_file *file = image->embedded;
	uint64_t offset = runtime_addr - mapping->start;

	if (file && file->offset_of_min_vaddr != EMBEDDED_NO_OFFSET) {
		struct placement embedded =
			place_in_image(image, offset - file->offset_of_min_vaddr + file->min_vaddr);
		if (embedded.location.symbol)
			return embedded;
	}

	struct placement listed =
		place_in_kernel(image->symbolizer, runtime_addr, image->binary->path);
	struct placement own = listed.location.symbol ? listed : place_in_image(image, offset);
	return own.location.symbol ? own : listed;
}

static struct placement place_in_file(struct image *image, const struct map_segment *segment,
				      uint64_t runtime_addr)
{
	const struct mapping *mapping = segment->mapping;
	uint64_t vaddr;

	if (locate_vaddr(image, mapping, runtime_addr, &vaddr))
		return place_in_image(image, vaddr);
	/* Without the file, simpleperf counts from the start of the map, and perf of the file. */
	return (struct placement){
		.location = { .image = image, .frame_flags = image->frame_flags },
		.vaddr_in_file = image->symbolizer->header->facts.by_simpleperf ?
					 runtime_addr - segment->start :
					 runtime_addr - mapping->start + mapping->file_offset,
	};
}

static struct placement place_in_anonymous(struct image *image, const struct map_segment *segment,
					   uint64_t runtime_addr)
{
	struct placement named = place_in_image(
		symbolizer_symbol_map(image->symbolizer, image->binary->pid), runtime_addr);

	if (named.location.symbol)
		return named;
	return place_in_image(image,
			      runtime_addr - segment->start +
				      (image_is_dex(image) ? segment->mapping->file_offset : 0));
}

struct placement placement_of(struct symbolizer *symbolizer, const struct map_segment *segment,
			      uint64_t runtime_addr)
{
	const struct mapping *mapping = segment->mapping;
	if (!mapping)
		return (struct placement){ .vaddr_in_file = runtime_addr };

	struct image *image = symbolizer_image(symbolizer, mapping->binary);
	switch (mapping->binary->kind) {
	case BINARY_KERNEL:
		return place_in_kernel(symbolizer, runtime_addr, NULL);
	case BINARY_MODULE:
		return place_in_module(image, mapping, runtime_addr);
	case BINARY_ANONYMOUS:
		return place_in_anonymous(image, segment, runtime_addr);
	case BINARY_KERNEL_SYMBOL:
		return (struct placement){ .location = locate(image, mapping, runtime_addr),
					   .vaddr_in_file = runtime_addr,
					   .symbol_addr = mapping->start,
					   .symbol_len = mapping->end - mapping->start };
	case BINARY_SYMBOL_MAP:
	case BINARY_FILE:
		break;
	}
	return place_in_file(image, segment, runtime_addr);
}

bool placement_map_of_symbols(struct symbolizer *symbolizer, int32_t pid, uint64_t runtime_addr,
			      struct mapping *mapping)
{
	const uint64_t in_page = 4096 - 1;
	struct image *image = symbolizer_symbol_map(symbolizer, pid);
	struct placement named = place_in_image(image, runtime_addr);

	*mapping = (struct mapping){
		.start = named.symbol_addr & ~in_page,
		.end = (named.symbol_addr + named.symbol_len + in_page) & ~in_page,
		.file_offset = named.symbol_addr & ~in_page,
		.binary = image->binary,
	};
	return named.location.symbol != NULL;
}

void placement_merge_java_method(struct placement *placement)
{
	const struct symbol *method = android_move_to_dex(&placement->location);

	if (method) {
		placement->vaddr_in_file = placement->symbol_addr = method->start;
		placement->symbol_len = method->size;
	}
}
