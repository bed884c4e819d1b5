#include "symbolize/image.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/lock.h"
#include "base/str.h"
#include "symbolize/android_paths.h"
#include "symbolize/elf/quality.h"
#include "symbolize/elf/vdso.h"
#include "symbolize/kernel/module.h"

/* A 32-bit build may run on a 64-bit kernel, so only a 64-bit one knows the kernel's type. */
#if defined(__x86_64__)
#define THIS_KERNELS_ARCH ARCH_X86_64
#elif defined(__aarch64__)
#define THIS_KERNELS_ARCH ARCH_ARM64
#else
#define THIS_KERNELS_ARCH ARCH_UNKNOWN
#endif

static uint32_t flags_of_kind(const struct recorded_binary *binary)
{
	switch (binary->kind) {
	case BINARY_KERNEL:
	case BINARY_MODULE:
	case BINARY_KERNEL_SYMBOL:
		return FRAME_KERNEL;
	case BINARY_ANONYMOUS:
	case BINARY_SYMBOL_MAP:
		return FRAME_JIT;
	case BINARY_FILE:
		break;
	}
	/* `perf inject --jit` makes a file of each function. */
	return str_starts_with(path_basename(binary->path), "jitted-") ? FRAME_JIT : 0;
}

static void classify_java(struct image *image)
{
	const char *path = image->binary->path;
	const char *jit_name = android_jit_cache_name(path);

	if (image_is_dex(image)) {
		image->frame_flags = FRAME_JAVA;
	} else if (jit_name) {
		image->frame_flags = FRAME_JAVA | FRAME_JIT;
		image->shown_path = jit_name;
	} else if (str_ends_with(path, "/libart.so") || str_ends_with(path, "/libartd.so")) {
		image->frame_flags = FRAME_ART;
	}
}

static struct image *image_create(struct symbolizer *symbolizer,
				  const struct recorded_binary *binary)
{
	struct image *image = mem_zeroed(1, sizeof(*image));
	struct catalog *catalog = &symbolizer->header->catalog;

	image->symbolizer = symbolizer;
	image->binary = binary;
	image->build_id = catalog_build_id(catalog, binary);
	image->build_id_text = build_id_format(&image->build_id);
	image->embedded = catalog_notes(catalog, binary->path).embedded;
	image->shown_path = binary->path;
	image->frame_flags = flags_of_kind(binary);
	if (symbolizer->has_java)
		classify_java(image);
	return image;
}

struct image *symbolizer_image(struct symbolizer *symbolizer, const struct recorded_binary *binary)
{
	LOCK_UNTIL_RETURN(&symbolizer->lock);

	array_extend(&symbolizer->images, binary->index + 1);
	if (!symbolizer->images.items[binary->index])
		symbolizer->images.items[binary->index] = image_create(symbolizer, binary);
	return symbolizer->images.items[binary->index];
}

static struct image *image_by_path(struct symbolizer *symbolizer, enum binary_kind kind,
				   const char *path)
{
	struct catalog *catalog = &symbolizer->header->catalog;
	struct recorded_binary wanted = { kind, .path = catalog_string(catalog, path) };

	return symbolizer_image(symbolizer, catalog_binary(catalog, wanted));
}

struct image *symbolizer_symbol_map(struct symbolizer *symbolizer, int32_t pid)
{
	AUTO_FREE char *path = mem_printf("/tmp/perf-%d.map", pid);
	const char *embedded_path = path + strlen("/tmp/");
	bool is_embedded = catalog_notes(&symbolizer->header->catalog, embedded_path).embedded;

	return image_by_path(symbolizer, BINARY_SYMBOL_MAP, is_embedded ? embedded_path : path);
}

struct image *symbolizer_kernel_image(struct symbolizer *symbolizer)
{
	return image_by_path(symbolizer, BINARY_KERNEL, KERNEL_PATH);
}

void image_destroy(struct image *image)
{
	if (!image)
		return;
	debug_info_destroy(image->debug_info);
	symtab_destroy(image->embedded_symbols);
	symtab_destroy(image->own_symbols);
	jitdump_destroy(image->jitdump);
	binary_files_deinit(&image->files);
	binary_files_deinit(&image->dwarf_files);
	free(image->plain_path);
	free(image->symbol_problem);
	free(image->debug_problem);
	free(image);
}

const struct symtab *image_embedded_symbols(struct image *image)
{
	if (image->embedded && once_begin(&image->embedded_once)) {
		image->embedded_symbols = symtab_create();
		array_for_each (symbol, &image->embedded->symbols)
			if (symbol->size)
				symtab_add(image->embedded_symbols,
					   (struct symbol){ symbol->vaddr, symbol->name,
							    symbol->size });
		symtab_freeze(image->embedded_symbols, SYMTAB_NEAREST);
		once_end(&image->embedded_once);
	}
	return image->embedded_symbols;
}

static bool is_system_path(const char *path)
{
	static const char *const prefixes[] = { "/usr/", "/lib", "/bin/", "/sbin/", "/opt/", "[" };

	return str_starts_with_any(path, prefixes, COUNT_OF(prefixes));
}

/*
 * A recorder that was killed wrote no host name, but a matching inode number shows that a file is
 * this machine's. The vDSO has no inode, and is from here if the kernel is.
 */
static bool is_known_to_be_from_here(const struct image *image)
{
	const struct recorded_binary *binary = image->binary;
	struct stat status;

	if (image->symbolizer->recorded_here)
		return true;
	if (image->symbolizer->header->facts.hostname)
		return false;
	if (str_equal(binary->path, VDSO_PATH))
		return kernel_seems_to_be_running(symbolizer_kernel(image->symbolizer));
	return binary->inode && stat(binary->path, &status) == 0 && status.st_ino == binary->inode;
}

/* The two vDSOs of a 64-bit kernel have one name; the catalog keeps them apart. */
static enum arch wanted_arch(const struct image *image, bool from_here)
{
	enum arch machine = image->symbolizer->header->facts.arch;

	if (machine == ARCH_UNKNOWN && from_here)
		machine = THIS_KERNELS_ARCH;
	if (!image->binary->is_32_bit_vdso)
		return machine;
	return machine == ARCH_X86_64 ? ARCH_I386 : machine == ARCH_ARM64 ? ARCH_ARM : machine;
}

/* While a process lives, the kernel keeps a link to each file that it has mapped, deleted or not.
 */
static char *link_in_process(const struct recorded_binary *binary)
{
	const struct first_mapping *first = &binary->first_mapping;

	return mem_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, first->pid, first->start,
			  first->end);
}

static struct wanted_binary describe_wanted(const struct image *image, bool from_here)
{
	const struct recorded_binary *binary = image->binary;

	/*
	 * Every machine has its own build of what is in the system's folders. A file that stands at
	 * any other recorded path was probably put there for this purpose.
	 */
	return (struct wanted_binary){
		.path = binary->path,
		.build_id = image->build_id,
		.arch = wanted_arch(image, from_here),
		.recorded_here = from_here || !is_system_path(binary->path),
		.needs_debug_info = image->symbolizer->seeks_debug_files,
		.inode = from_here ? binary->inode : 0,
		/* `perf inject --jit` makes up the generation of its files. */
		.inode_generation = from_here && !(image->frame_flags & FRAME_JIT) ?
					    binary->inode_generation :
					    0,

		.recording_mtime = from_here ? image->symbolizer->header->facts.modified_at : 0,
	};
}

static void find_files(struct image *image)
{
	const struct recorded_binary *binary = image->binary;
	struct binary_files *files = &image->files;
	bool from_here = is_known_to_be_from_here(image);
	AUTO_FREE char *live_path = from_here ? link_in_process(binary) : NULL;
	struct wanted_binary wanted = describe_wanted(image, from_here);

	wanted.live_path = live_path;

	finder_find(image->symbolizer->finder, &wanted, files);
	image->is_unverified = !from_here && !image->build_id.size && files->symbols &&
			       image->symbolizer->header->facts.hostname &&
			       str_equal(elf_file_path(files->symbols), binary->path);
}

static bool has_elf_file(const struct image *image)
{
	return image->binary->kind == BINARY_MODULE ||
	       (image->binary->kind == BINARY_FILE && !(image->frame_flags & FRAME_JAVA));
}

const struct binary_files *image_files(struct image *image)
{
	if (image->binary->kind == BINARY_KERNEL)
		return kernel_files(symbolizer_kernel(image->symbolizer));
	if (has_elf_file(image) && once_begin(&image->files_once)) {
		find_files(image);
		once_end(&image->files_once);
	}
	return &image->files;
}

static void *load_unwind_table(const void *context, struct error *err)
{
	const struct binary_files *files = context;

	(void)err;
	return unwind_table_create(files->runtime, files->debug);
}

static void destroy_unwind_table(void *table)
{
	unwind_table_destroy(table);
}

struct unwind_table *image_unwind_table(struct image *image)
{
	static const struct item_type type = { .load = load_unwind_table,
					       .destroy = destroy_unwind_table };

	if (has_elf_file(image) && once_begin(&image->unwind_once)) {
		const struct binary_files *files = image_files(image);
		struct item_key key = { .files = { files->runtime, files->debug } };
		struct error unused;

		if (files->runtime || files->debug)
			image->unwind_table =
				binary_lease_get(finder_lease(image->symbolizer->finder), &type,
						 &key, files, &unused);
		once_end(&image->unwind_once);
	}
	return image->unwind_table;
}

/* For a recording from another machine, this one's /tmp/perf-PID.map is of some other process. */
static bool find_plain_file(struct image *image)
{
	struct symbolizer *symbolizer = image->symbolizer;
	bool try_host = symbolizer->recorded_here || !symbolizer->header->facts.hostname;
	int32_t pid;

	image->plain_path = finder_find_plain(symbolizer->finder, image->binary->path, try_host);
	if (!image->plain_path && symbolizer->recorded_here &&
	    perf_map_pid(image->binary->path, &pid))
		image->plain_path = perf_map_in_container(pid);
	return image->plain_path != NULL;
}

/* False, with the cause, when a file was found and is no good. */
static bool read_symbols(struct image *image, struct error *err)
{
	size_t bad_lines;

	if (has_elf_file(image)) {
		const struct elf_file *file = image_files(image)->symbols;
		if (!file)
			return true;
		if (image->binary->kind == BINARY_MODULE)
			image->symbols = image->own_symbols = kernel_module_read_symbols(file, err);
		else
			image->symbols = binary_files_shared_symbols(
				&image->files, finder_lease(image->symbolizer->finder), err);
	} else if (image_is_dex(image) && find_plain_file(image)) {
		image->symbols = image->own_symbols =
			dex_read_symbols(image->plain_path, image->embedded->dex_offsets.items,
					 image->embedded->dex_offsets.count, err);
	} else if (image->binary->kind == BINARY_SYMBOL_MAP && find_plain_file(image)) {
		image->symbols = image->own_symbols =
			perf_map_read(image->plain_path, &bad_lines, err);
	} else {
		return true;
	}
	return image->symbols != NULL;
}

const struct symtab *image_symbols(struct image *image)
{
	struct error err;

	if (once_begin(&image->symbols_once)) {
		if (!read_symbols(image, &err)) {
			image->symbol_problem = mem_strdup(err.text);
			image->symbol_error = err.kind;
		}
		once_end(&image->symbols_once);
	}
	return image->symbols;
}

const struct symbol *image_symbol_at(struct image *image, uint64_t elf_vaddr)
{
	if (image->binary->kind == BINARY_KERNEL)
		return symtab_find(kernel_vmlinux_symbols(symbolizer_kernel(image->symbolizer)),
				   elf_vaddr);

	const struct symbol *symbol = symtab_find(image_embedded_symbols(image), elf_vaddr);
	return symbol ? symbol : symtab_find(image_symbols(image), elf_vaddr);
}

const struct jitdump *image_jitdump(struct image *image)
{
	struct error err;

	if (once_begin(&image->jitdump_once)) {
		if (find_plain_file(image)) {
			image->jitdump = jitdump_read(image->plain_path, &err);
			if (!image->jitdump)
				image->symbol_problem = mem_strdup(err.text);
		}
		once_end(&image->jitdump_once);
	}
	return image->jitdump;
}

const struct elf_file *image_dwarf_file(struct image *image)
{
	struct symbolizer *symbolizer = image->symbolizer;

	if (image->binary->kind == BINARY_KERNEL &&
	    (symbolizer->seeks_debug_files || symbolizer->options->vmlinux))
		return image_files(image)->debug;
	/* A module's DWARF has yet to be relocated, so its addresses would mislead. */
	if (image->binary->kind != BINARY_FILE || !has_elf_file(image))
		return NULL;
	if (image->files_once.is_done && (symbolizer->seeks_debug_files ||
					  dwarf_quality(image->files.debug).level == DWARF_FULL))
		return image->files.debug;
	if (once_begin(&image->dwarf_files_once)) {
		struct wanted_binary wanted =
			describe_wanted(image, is_known_to_be_from_here(image));

		wanted.needs_debug_info = wanted.offline = true;
		finder_find(symbolizer->finder, &wanted, &image->dwarf_files);
		once_end(&image->dwarf_files_once);
	}
	return image->dwarf_files.debug;
}

struct debug_info *image_debug_info(struct image *image)
{
	struct error err;

	if (once_begin(&image->debug_once)) {
		image_files(image);

		const struct elf_file *debug = image_dwarf_file(image);
		if (debug) {
			image->debug_info =
				debug_info_create(debug, image->symbolizer->finder, &err);
			if (!image->debug_info)
				image->debug_problem = mem_strdup(err.text);
		}
		once_end(&image->debug_once);
	}
	return image->debug_info;
}
