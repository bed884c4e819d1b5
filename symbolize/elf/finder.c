/* The places in which a binary is sought, in order. docs/symbols.md lists them for users. */
#include "symbolize/elf/finder.h"

#include <dirent.h>
#include <errno.h>

#include "base/file.h"
#include "base/once.h"
#include "base/shortage.h"
#include "base/str.h"
#include "symbolize/elf/debug_files.h"
#include "symbolize/elf/debuginfod.h"
#include "symbolize/elf/file_index.h"
#include "symbolize/elf/host_file.h"
#include "symbolize/elf/paths.h"
#include "symbolize/elf/vdso.h"
#include "symbolize/elf/zip_entry.h"

struct finder {
	struct finder_options options;
	char *perf_cache;	  /* NULL without a home folder */
	struct file_index listed; /* by the symfs's build_id_list */
	struct once symdirs_indexing;
	const struct file_index *symdirs;
	struct binary_lease *lease;
	struct symbol_servers *servers; /* or NULL */
};

static char *perf_cache_folder(void)
{
	const char *chosen = getenv("PERF_BUILDID_DIR");
	const char *home = getenv("HOME");

	if (chosen && *chosen)
		return mem_strdup(chosen);
	return home && *home ? path_inside(home, ".debug") : NULL;
}

struct finder *finder_create(const struct finder_options *options)
{
	struct finder *finder = mem_zeroed(1, sizeof(*finder));

	finder->options = *options;
	finder->lease = binary_lease_begin(options->store);
	finder->servers = symbol_servers_get(finder->lease);
	finder->perf_cache = perf_cache_folder();
	if (options->symfs)
		file_index_add_list(&finder->listed, options->symfs);
	return finder;
}

void finder_destroy(struct finder *finder)
{
	if (!finder)
		return;
	binary_lease_end(finder->lease);
	file_index_deinit(&finder->listed);
	free(finder->perf_cache);
	free(finder);
}

struct binary_lease *finder_lease(struct finder *finder)
{
	return finder->lease;
}

/* Each path is preceded by its length, so that no two lists read the same. */
static char *describe_paths(const string_list *paths)
{
	struct buffer text = { 0 };

	array_for_each (path, paths)
		buffer_printf(&text, "%zu:%s", strlen(*path), *path);
	return buffer_release(&text);
}

bool finder_keeps_dwz_local(const struct finder *finder)
{
	return finder->options.keeps_dwz_local;
}

bool finder_has_servers(const struct finder *finder)
{
	return finder->servers;
}

char *finder_describe_places(const struct finder *finder)
{
	const struct finder_options *options = &finder->options;
	AUTO_FREE char *symdirs = describe_paths(&options->symdirs);

	return mem_printf("%s,%d,%s", symdirs, options->symfs_was_given,
			  options->symfs ? options->symfs : "");
}

static void *load_index(const void *context, struct error *err)
{
	const string_list *folders = context;
	struct file_index *index = mem_zeroed(1, sizeof(*index));

	(void)err;
	array_for_each (folder, folders)
		file_index_add_tree(index, *folder);
	return index;
}

static void destroy_index(void *index)
{
	file_index_deinit(index);
	free(index);
}

static const struct file_index *indexed_symdirs(struct finder *finder)
{
	static const struct item_type type = { .load = load_index, .destroy = destroy_index };

	if (once_begin(&finder->symdirs_indexing)) {
		const string_list *folders = &finder->options.symdirs;
		AUTO_FREE char *text = describe_paths(folders);
		struct error unused;

		finder->symdirs = binary_lease_get(
			finder->lease, &type, &(struct item_key){ .text = text }, folders, &unused);
		once_end(&finder->symdirs_indexing);
	}
	return finder->symdirs;
}

static void try_indexed(struct file_search *search, const struct file_index *index)
{
	indexed_files files = file_index_with_id(index, &search->build_id);

	array_for_each (file, &files)
		search_try(search, file->path, WARN_NONE);
}

/* "x.apk!/entry" for a path into an archive, and otherwise the base name. */
static const char *outer_basename(const char *path)
{
	const char *entry;
	AUTO_FREE char *archive = zip_path_split(path, &entry);

	return archive ? path + (path_basename(archive) - archive) : path_basename(path);
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

/* The NDK's <id>/<basename>, under any name: a debug file may lie beside the binary. */
static void try_id_folder(struct file_search *search, const char *symfs)
{
	AUTO_FREE char *folder = path_inside(symfs, padded_id(&search->build_id).hex);
	AUTO_FREE struct dirent **entries = NULL;
	int count = scandir(folder, &entries, is_visible, alphasort);

	if (count < 0)
		shortage_note(errno, folder);

	for (int i = 0; i < count; i++) {
		search_try_inside(search, folder, entries[i]->d_name);
		free(entries[i]);
	}
}

static void look_in_symfs(struct finder *finder, struct file_search *search, const char *path)
{
	const char *symfs = finder->options.symfs;

	if (!symfs)
		return;
	if (search->build_id.size) {
		try_indexed(search, &finder->listed);
		try_id_folder(search, symfs);
	}

	/* "--symfs /" trusts this machine's files, unless one is known to have been replaced. */
	AUTO_FREE char *mirrored = path_inside(symfs, path);
	bool is_suspect = search_is_unverified(search) && search->wanted->recorded_here &&
			  str_equal(mirrored, path);
	search_try(search, mirrored,
		   is_suspect ? host_file_replacement(search->wanted, path) : WARN_NONE);
	search_try_inside(search, symfs, path_file_name(path));
	search_try_inside(search, symfs, outer_basename(path));
}

/* Copies of one build count as one file. */
static bool is_one_build(const indexed_files *files)
{
	array_for_each (file, files)
		if (file != files->items &&
		    (!file->build_id.size ||
		     !build_id_equal(&file->build_id, &files->items->build_id)))
			return false;
	return true;
}

static void try_by_name(struct file_search *search, const struct file_index *index,
			const char *name)
{
	indexed_files files = file_index_with_name(index, name);

	if (!is_one_build(&files))
		binary_files_refuse(search->files, name, WARN_FILE_AMBIGUOUS);
	else if (files.count)
		search_try(search, files.items->path, WARN_NONE);
}

static void look_in_symdirs(struct finder *finder, struct file_search *search, const char *path)
{
	if (search->build_id.size)
		try_indexed(search, indexed_symdirs(finder));
	else if (search_is_unverified(search))
		try_by_name(search, indexed_symdirs(finder), path_file_name(path));
}

/* The link leads to a folder of files, or in older versions of perf to the file itself. */
static void look_in_perf_cache(struct finder *finder, struct file_search *search, const char *path)
{
	struct id_variants ids = id_variants_of(&search->build_id);

	for (size_t i = 0; finder->perf_cache && i < ids.count; i++) {
		AUTO_FREE char *link = path_in_build_id_tree(finder->perf_cache, &ids.items[i], "");
		if (file_is_directory(link)) {
			search_try_inside(search, link,
					  str_equal(path, VDSO_PATH) ? "vdso" : "elf");
			search_try_inside(search, link, "debug");
		} else {
			search_try(search, link, WARN_NONE);
		}
	}
}

static void try_own_vdso(struct file_search *search)
{
	const struct wanted_binary *wanted = search->wanted;

	if (search->files->runtime || !search_first_visit(search, VDSO_PATH))
		return;
	struct elf_file *own = vdso_open_own();
	if (own)
		search_try_file(search, own,
				wanted->recorded_here && wanted->arch != ARCH_UNKNOWN ?
					WARN_NONE :
					WARN_VDSO_UNVERIFIED);
}

static void look_on_host(struct finder *finder, struct file_search *search, const char *path)
{
	if (str_equal(path, VDSO_PATH))
		try_own_vdso(search);
	else if (search->build_id.size)
		search_try(search, path, WARN_NONE);
	else if (path[0] == '/')
		search_try(
			search, path,
			host_file_refusal(search->wanted, path, finder->options.symfs_was_given));
}

static void look_in_process(struct finder *finder, struct file_search *search, const char *path)
{
	(void)finder;
	(void)path;
	if (!search->files->runtime && host_file_is_still_mapped(search->wanted))
		search_try(search, search->wanted->live_path, WARN_NONE);
}

static void look_in_debug_trees(struct finder *finder, struct file_search *search, const char *path)
{
	if (finder->options.symfs)
		debug_trees_search(search, finder->options.symfs, path);
	debug_trees_search(search, "/", path);
}

static void follow_debug_link(struct finder *finder, struct file_search *search, const char *path)
{
	struct debug_link link;

	if (!debug_link_of(search->files->runtime, &link))
		return;
	debug_link_search_beside(search, &link, elf_file_path(search->files->runtime));
	if (finder->options.symfs)
		debug_link_search_below(search, &link, finder->options.symfs, path);
	debug_link_search_below(search, &link, "/", path);

	indexed_files files = file_index_with_name(indexed_symdirs(finder), link.name);
	array_for_each (file, &files)
		search_try_linked(search, file->path, link.crc);
}

static void look_locally(struct finder *finder, struct file_search *search, const char *path)
{
	static void (*const places[])(struct finder *, struct file_search *, const char *) = {
		look_in_symfs,	 look_in_symdirs,     look_in_perf_cache, look_on_host,
		look_in_process, look_in_debug_trees, follow_debug_link,
	};

	for (size_t i = 0; i < COUNT_OF(places) && !search_is_complete(search); i++)
		places[i](finder, search, path);
}

void finder_find(struct finder *finder, const struct wanted_binary *wanted,
		 struct binary_files *files)
{
	AUTO_FREE char *path = path_undeleted(wanted->path);
	struct file_search search;

	search_init(&search, wanted, files);
	look_locally(finder, &search, path);
	/* The first match has supplied a build id, so the places that need one can be tried. */
	if (search.build_id.size && !wanted->build_id.size)
		look_locally(finder, &search, path);
	debuginfod_search(finder->servers, &search);
	search_finish(&search);
}

static bool is_file_or_in_archive(const char *path)
{
	const char *entry;
	AUTO_FREE char *archive = zip_path_split(path, &entry);

	return file_is_regular(path) || (archive && file_is_regular(archive));
}

char *finder_find_plain(struct finder *finder, const char *recorded_path, bool try_host)
{
	AUTO_FREE char *path = path_undeleted(recorded_path);
	const char *in_symfs[] = { path, outer_basename(path) };

	for (size_t i = 0; finder->options.symfs && i < COUNT_OF(in_symfs); i++) {
		char *found = path_inside(finder->options.symfs, in_symfs[i]);
		if (is_file_or_in_archive(found))
			return found;
		free(found);
	}
	return try_host && is_file_or_in_archive(path) ? mem_strdup(path) : NULL;
}

char *finder_find_cached_kallsyms(struct finder *finder, const struct build_id *kernel)
{
	struct id_variants ids = id_variants_of(kernel);

	for (size_t i = 0; finder->perf_cache && i < ids.count; i++) {
		AUTO_FREE char *link = path_in_build_id_tree(finder->perf_cache, &ids.items[i], "");
		AUTO_FREE char *inside = path_inside(link, "kallsyms");
		if (file_is_regular(inside))
			return mem_strdup(inside);
		if (file_is_regular(link))
			return mem_strdup(link);
	}
	return NULL;
}
