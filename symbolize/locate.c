#include "symbolize/locate.h"

#include "symbolize/android.h"
#include "symbolize/build_paths.h"

static bool is_named_by_runtime_address(const struct image *image, const struct mapping *mapping)
{
	return image->binary->kind != BINARY_FILE || mapping->is_jit_symfile ||
	       (image->embedded && image->embedded->kind >= EMBEDDED_SYMBOL_MAP);
}

/* Old simpleperf took a map to start at the lowest code address, whatever its offset. */
static bool ignores_file_offset(const struct image *image)
{
	return image->embedded && image->embedded->kind == EMBEDDED_ELF &&
	       image->embedded->offset_of_min_vaddr == EMBEDDED_NO_OFFSET;
}

/* simpleperf does not say which maps are code, and embeds the layout of the file that ran. */
static uint64_t offset_in_file(struct image *image, const struct mapping *mapping)
{
	struct code_mapping code = { .start = mapping->start,
				     .size = mapping->end - mapping->start,
				     .file_offset = mapping->file_offset };

	if (ignores_file_offset(image))
		return 0;
	if (mapping->is_data || image->embedded || image->symbolizer->header->facts.by_simpleperf)
		return mapping->file_offset;
	return binary_files_find_mapping(image_files(image), &code);
}

uint64_t locate_bias(struct image *image, const struct mapping *mapping)
{
	if (is_named_by_runtime_address(image, mapping))
		return 0;
	return mapping->start - offset_in_file(image, mapping);
}

static uint64_t embedded_vaddr(const struct embedded_file *embedded, uint64_t offset)
{
	if (embedded->offset_of_min_vaddr != EMBEDDED_NO_OFFSET)
		offset -= embedded->offset_of_min_vaddr;
	return offset + embedded->min_vaddr;
}

bool locate_vaddr(struct image *image, const struct mapping *mapping, uint64_t runtime_addr,
		  uint64_t *elf_vaddr)
{
	uint64_t offset = runtime_addr - locate_bias(image, mapping);

	if (image->binary->kind == BINARY_KERNEL)
		return kernel_address_to_vaddr(symbolizer_kernel(image->symbolizer), runtime_addr,
					       elf_vaddr);
	if (is_named_by_runtime_address(image, mapping) || image_is_dex(image))
		*elf_vaddr = offset;
	else if (image->embedded)
		*elf_vaddr = embedded_vaddr(image->embedded, offset);
	else
		return binary_files_offset_to_vaddr(image_files(image), offset, elf_vaddr);
	return true;
}

static const char *name_in(const struct symtab *symbols, uint64_t address)
{
	const struct symbol *symbol = symtab_find(symbols, address);
	return symbol && *symbol->name ? symbol->name : NULL;
}

/* Symbols embedded in the recording come first, so the file need not be opened. */
static const char *name_at(struct image *image, uint64_t elf_vaddr)
{
	const char *name = name_in(image_embedded_symbols(image), elf_vaddr);
	return name ? name : name_in(image_symbols(image), elf_vaddr);
}

/* A recorder embeds one name for each function. The user's own files may have more. */
static void find_all_names(struct location *location, uint64_t elf_vaddr)
{
	struct image *image = location->image;
	const struct finder_options *places = &image->symbolizer->finder_options;

	if (image->embedded && !places->symfs && !places->symdirs.count)
		return;

	const struct symbol *symbol = symtab_find(image_symbols(image), elf_vaddr);
	if (symbol) {
		location->all_names = symtab_all_names(image_symbols(image), symbol);
		location->elf_start = symbol->start;
	}
}

static struct location locate_in_kernel(struct image *kernel_image, uint64_t runtime_addr,
					const char *module)
{
	struct symbolizer *symbolizer = kernel_image->symbolizer;
	struct location location = { kernel_image, .frame_flags = FRAME_KERNEL };
	const char *owner = NULL;
	uint64_t unused;

	bool has_vmlinux =
		symbolizer->options->vmlinux &&
		kernel_address_to_vaddr(symbolizer_kernel(symbolizer), runtime_addr, &unused);
	if (!has_vmlinux || module)
		location.symbol = name_in(image_embedded_symbols(kernel_image), runtime_addr);
	if (!location.symbol) {
		const struct kernel *kernel = symbolizer_kernel(symbolizer);

		location.symbol = kernel_function_at(kernel, runtime_addr, module, &owner);
		location.all_names =
			kernel_symbol_at(kernel, runtime_addr, location.symbol).all_names;
	}
	if (symbolizer->header->facts.by_simpleperf)
		location.module = owner;
	return location;
}

static struct location locate_in_module(struct image *image, const struct mapping *mapping,
					uint64_t runtime_addr)
{
	struct symbolizer *symbolizer = image->symbolizer;
	uint64_t offset = runtime_addr - mapping->start;
	struct location location = { image, .frame_flags = FRAME_KERNEL };

	if (image->embedded)
		location.symbol = name_in(image_embedded_symbols(image),
					  embedded_vaddr(image->embedded, offset));
	if (location.symbol)
		return location;

	/* kallsyms knows where the loader put each section; the file only suggests it. */
	struct location in_kernel = locate_in_kernel(symbolizer_kernel_image(symbolizer),
						     runtime_addr, image->binary->path);
	if (in_kernel.symbol && symbolizer->header->facts.by_simpleperf)
		return in_kernel;
	location.symbol =
		in_kernel.symbol ? in_kernel.symbol : name_in(image_symbols(image), offset);
	return location;
}

static struct location locate_in_anonymous(struct image *image, uint64_t runtime_addr)
{
	struct image *map = symbolizer_symbol_map(image->symbolizer, image->binary->pid);
	const char *symbol = name_at(map, runtime_addr);

	return (struct location){ symbol ? map : image, symbol, NULL, FRAME_JIT };
}

static struct location locate_name(struct image *image, const struct mapping *mapping,
				   uint64_t runtime_addr)
{
	struct location location = { image, .frame_flags = image->frame_flags };
	uint64_t elf_vaddr;

	switch (image->binary->kind) {
	case BINARY_KERNEL:
		return locate_in_kernel(image, runtime_addr, NULL);
	case BINARY_MODULE:
		return locate_in_module(image, mapping, runtime_addr);
	case BINARY_ANONYMOUS:
		return locate_in_anonymous(image, runtime_addr);
	case BINARY_KERNEL_SYMBOL:
		location.symbol = image->binary->symbol;
		return location;
	case BINARY_SYMBOL_MAP:
	case BINARY_FILE:
		break;
	}
	if (locate_vaddr(image, mapping, runtime_addr, &elf_vaddr))
		location.symbol = name_at(image, elf_vaddr);
	if (location.symbol && !(image->frame_flags & (FRAME_JIT | FRAME_JAVA)))
		find_all_names(&location, elf_vaddr);
	if (location.symbol && image->symbolizer->has_java)
		android_refine(&location);
	return location;
}

static void place_nameless(struct location *location, struct image *image,
			   const struct mapping *mapping, uint64_t runtime_addr)
{
	uint64_t elf_vaddr;

	/* A missing file, a module and generated code have offsets or runtime addresses at best. */
	if (image->binary->kind != BINARY_FILE ||
	    !locate_vaddr(image, mapping, runtime_addr, &elf_vaddr))
		elf_vaddr = runtime_addr - locate_bias(image, mapping);
	else if (image_unwind_table(image))
		unwind_table_find_function(image_unwind_table(image), elf_vaddr,
					   &location->nameless_start, &location->nameless_end);
	if (image->symbolizer->unresolved == NAMELESS_BY_ADDRESS)
		location->nameless_address = elf_vaddr;
}

struct location locate(struct image *image, const struct mapping *mapping, uint64_t runtime_addr)
{
	struct location location = locate_name(image, mapping, runtime_addr);

	if (!location.symbol && image->symbolizer->unresolved != NAMELESS_BY_BINARY)
		place_nameless(&location, image, mapping, runtime_addr);
	return location;
}

struct frame_key location_frame(const struct location *location, struct buffer *storage)
{
	struct image *image = location->image;
	struct frame_key key = {
		.raw = location->symbol,
		.binary = image_build_path(image),
		.other_path = image->shown_path,
		.build_id = image->build_id.size ? image->build_id_text.hex : NULL,
		.flags = location->frame_flags,
		.nameless_start = location->nameless_start,
		.nameless_address = location->nameless_address,
	};

	storage->size = 0;
	if (key.raw && location->module)
		buffer_printf(storage, "%s [%s]", key.raw, location->module);
	else if (key.raw && image->symbolizer->options->proguard)
		android_restore_name(location, storage);
	if (storage->size)
		key.raw = buffer_text(storage);
	return key;
}
