#include "symbolize/symbolizer_setup.h"

#include "base/file.h"
#include "base/shortage.h"
#include "symbolize/android.h"
#include "symbolize/android_paths.h"
#include "symbolize/build_paths.h"
#include "symbolize/image.h"
#include "symbolize/kernel/running.h"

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

	symbolizer->shortages = shortage_count();
	symbolizer->header = header;
	symbolizer->options = options;
	symbolizer->frames = frames;
	symbolizer->build_paths = build_paths_create();
	symbolizer->needs_debug_info = naming->keeps_inlined || naming->keeps_lines;
	symbolizer->seeks_debug_files = symbolizer->needs_debug_info || naming->finds_own_lines;
	symbolizer->unresolved = naming->unresolved;
	symbolizer->has_java = android_has_java(&header->catalog);
	set_finder_options(symbolizer, folder, binaries);
	symbolizer->finder_options.keeps_dwz_local = !symbolizer->needs_debug_info;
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
	build_paths_finish(symbolizer);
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
