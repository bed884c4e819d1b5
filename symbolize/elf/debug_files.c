#include "symbolize/elf/debug_files.h"

#include "base/file.h"
#include "base/str.h"
#include "symbolize/elf/paths.h"

static const char debug_folder[] = "/usr/lib/debug";

/* Some distributions link the binary itself there too, under the bare id. */
static void search_build_id_tree(struct file_search *search, const char *parent)
{
	struct id_variants ids = id_variants_of(&search->build_id);

	for (size_t i = 0; i < ids.count; i++) {
		AUTO_FREE char *debug = path_in_build_id_tree(parent, &ids.items[i], ".debug");
		AUTO_FREE char *binary = path_in_build_id_tree(parent, &ids.items[i], "");
		search_try(search, debug, WARN_NONE);
		if (file_is_regular(binary))
			search_try(search, binary, WARN_NONE);
	}
}

void debug_trees_search(struct file_search *search, const char *root, const char *recorded_path)
{
	AUTO_FREE char *debug_root = path_inside(root, debug_folder);
	AUTO_FREE char *own_tree = path_inside(root, ".build-id");
	AUTO_FREE char *with_suffix = mem_printf("%s.debug", recorded_path);

	if (!search->build_id.size)
		return;
	array_for_each (path, &search->wanted->other_paths)
		search_try_inside(search, root, *path);
	if (file_is_directory(own_tree))
		search_build_id_tree(search, root);
	search_build_id_tree(search, debug_root);
	if (recorded_path[0] == '/') {
		search_try_inside(search, debug_root, with_suffix);
		search_try_inside(search, debug_root, recorded_path);
	}
}

bool debug_link_of(const struct elf_file *file, struct debug_link *link)
{
	const char *name = file ? elf_file_debug_link(file, &link->crc) : NULL;

	link->name = name ? path_basename(name) : NULL;
	return name;
}

/* The link may name the stripped file itself, so .debug/ is tried even if the first path exists. */
void debug_link_search_beside(struct file_search *search, const struct debug_link *link,
			      const char *path)
{
	AUTO_FREE char *folder = path_folder(path);
	AUTO_FREE char *beside = mem_printf("%s%s", folder, link->name);
	AUTO_FREE char *hidden = mem_printf("%s.debug/%s", folder, link->name);

	search_try_linked(search, beside, link->crc);
	search_try_linked(search, hidden, link->crc);
}

void debug_link_search_below(struct file_search *search, const struct debug_link *link,
			     const char *root, const char *recorded_path)
{
	AUTO_FREE char *mirrored = path_inside(root, recorded_path);
	AUTO_FREE char *debug_root = path_inside(root, debug_folder);
	AUTO_FREE char *sibling = mem_printf("%s/../%s", recorded_path, link->name);
	AUTO_FREE char *in_debug_root = path_inside(debug_root, sibling);

	debug_link_search_beside(search, link, mirrored);
	search_try_linked(search, in_debug_root, link->crc);
}
