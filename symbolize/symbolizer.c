#include "symbolize/symbolizer.h"

#include "base/file.h"
#include "base/lock.h"
#include "symbolize/android.h"
#include "symbolize/image.h"

static void set_finder_options(struct symbolizer *symbolizer, const char *folder,
			       struct binary_store *binaries)
{
	const struct symbol_options *options = symbolizer->options;

	if (options->symfs)
		symbolizer->symfs = mem_strdup(options->symfs);
	else if (folder)
		symbolizer->symfs = mem_printf("%s/binary_cache", folder);
	symbolizer->finder_options = (struct finder_options){
		.symfs = symbolizer->symfs && file_is_directory(symbolizer->symfs) ?
				 symbolizer->symfs :
				 NULL,
		.symfs_was_given = options->symfs != NULL,
		.symdirs = options->symdirs,
		.store = binaries,
	};
}

static struct recorded_kernel describe_kernel(struct header *header)
{
	const struct recording_facts *facts = &header->facts;

	return (struct recorded_kernel){
		.build_id = catalog_notes(&header->catalog, KERNEL_PATH).build_id,
		.arch = facts->arch,
		.release = facts->kernel_release,
		.hostname = facts->hostname,
		.anchor_symbol = facts->kernel_anchor_symbol,
		.anchor_address = facts->kernel_anchor_address,
		.map_end = facts->kernel_text_end,
		.kallsyms = facts->kallsyms,
		.kallsyms_size = facts->kallsyms_size,
	};
}

struct symbolizer *symbolizer_create(struct header *header, const char *folder,
				     const struct symbol_options *options,
				     struct frame_table *frames, struct binary_store *binaries)
{
	struct symbolizer *symbolizer = mem_zeroed(1, sizeof(*symbolizer));
	const struct naming *naming = frame_table_naming(frames);

	symbolizer->header = header;
	symbolizer->options = options;
	symbolizer->frames = frames;
	symbolizer->needs_debug_info = naming->keeps_inlined || naming->keeps_lines;
	symbolizer->has_java = android_has_java(&header->catalog);
	set_finder_options(symbolizer, folder, binaries);
	symbolizer->finder = finder_create(&symbolizer->finder_options);
	symbolizer->recorded_kernel = describe_kernel(header);
	symbolizer->recorded_here = kernel_is_running_here(&symbolizer->recorded_kernel);
	pthread_mutex_init(&symbolizer->lock, NULL);
	return symbolizer;
}

void symbolizer_destroy(struct symbolizer *symbolizer)
{
	if (!symbolizer)
		return;
	java_methods_destroy(symbolizer->java_methods);
	array_for_each (image, &symbolizer->images)
		image_destroy(*image);
	array_free(&symbolizer->images);
	kernel_destroy(symbolizer->kernel);
	warnings_deinit(&symbolizer->kernel_warnings);
	finder_destroy(symbolizer->finder);
	free(symbolizer->symfs);
	free(symbolizer);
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

const struct kernel *symbolizer_kernel(struct symbolizer *symbolizer)
{
	if (once_begin(&symbolizer->kernel_once)) {
		struct kernel_options options = { symbolizer->options->kallsyms,
						  symbolizer->options->vmlinux,
						  symbolizer->needs_debug_info };
		symbolizer->kernel =
			kernel_load(symbolizer->finder, &options, &symbolizer->recorded_kernel,
				    &symbolizer->kernel_warnings);
		once_end(&symbolizer->kernel_once);
	}
	return symbolizer->kernel;
}
