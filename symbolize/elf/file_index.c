#include "symbolize/elf/file_index.h"

#include <errno.h>
#include <fts.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/mapping.h"
#include "base/shortage.h"
#include "base/str.h"
#include "symbolize/elf/elf_file.h"
#include "symbolize/elf/paths.h"

void file_index_deinit(struct file_index *index)
{
	array_for_each (files, &index->by_key)
		array_free(files);
	array_free(&index->by_key);
	interner_deinit(&index->keys);
	arena_deinit(&index->paths);
}

/* No base name holds a slash, so the key of an id never equals that of a name. */
static char *key_of_id(const struct build_id *id)
{
	return mem_printf("/%s", padded_id(id).hex);
}

static void add_under(struct file_index *index, const char *key, struct indexed_file file)
{
	uint32_t position = interner_add_string(&index->keys, key);

	array_extend(&index->by_key, (size_t)position + 1);
	array_push(&index->by_key.items[position], file);
}

static void add_file(struct file_index *index, const char *path, const struct build_id *id)
{
	struct indexed_file file = { arena_strdup(&index->paths, path), *id };
	AUTO_FREE char *key = key_of_id(id);

	add_under(index, path_basename(path), file);
	if (id->size)
		add_under(index, key, file);
}

static indexed_files files_under(const struct file_index *index, const char *key)
{
	uint32_t position = interner_find_string(&index->keys, key);

	return position == INTERNER_ABSENT ? (indexed_files){ 0 } : index->by_key.items[position];
}

indexed_files file_index_with_id(const struct file_index *index, const struct build_id *id)
{
	AUTO_FREE char *key = key_of_id(id);
	return files_under(index, key);
}

indexed_files file_index_with_name(const struct file_index *index, const char *name)
{
	return strchr(name, '/') ? (indexed_files){ 0 } : files_under(index, name);
}

/* "0x<id>=<relative path>". A cache made on Windows has backslashes. */
static void add_listed(struct file_index *index, const char *folder, char *line)
{
	char *equals = strchr(line, '=');
	struct build_id id;

	if (!equals || !build_id_parse(line, (size_t)(equals - line), &id))
		return;
	AUTO_FREE char *path = path_inside(folder, equals + 1);
	if (strchr(equals, '\\') && !file_is_regular(path)) {
		for (char *at = equals; (at = strchr(at, '\\'));)
			*at = '/';
		free(path);
		path = path_inside(folder, equals + 1);
	}
	add_file(index, path, &id);
}

void file_index_add_list(struct file_index *index, const char *folder)
{
	AUTO_FREE char *path = path_inside(folder, BUILD_ID_LIST);
	AUTO_BUFFER struct buffer list = { 0 };
	struct error ignored;
	AUTO_CLOSE int fd = file_open_regular(path, &ignored);

	if (fd < 0 || !file_read_rest(fd, BUILD_ID_LIST_MAX_SIZE, &list, &ignored))
		return;
	AUTO_FREE char *text = buffer_release(&list);
	for (char *rest = text; rest;)
		add_listed(index, folder, strsep(&rest, "\r\n"));
}

/* A cheap test first, so that source files are not mapped and archives are not unpacked. */
static bool may_be_elf(const char *path)
{
	char magic[SELFMAG];
	struct error ignored;

	if (strstr(path_basename(path), ".ko."))
		return true;
	AUTO_CLOSE int fd = file_open_regular(path, &ignored);
	return fd >= 0 && file_read(fd, magic, SELFMAG, &ignored) == SELFMAG &&
	       memcmp(magic, ELFMAG, SELFMAG) == 0;
}

/* Where files may not be mapped, opening one copies it, and a folder may hold gigabytes. */
static bool add_without_opening(struct file_index *index, const char *path)
{
	struct error ignored;
	AUTO_CLOSE int fd = mapping_is_allowed() ? -1 : file_open_regular(path, &ignored);
	struct build_id id = fd < 0 ? (struct build_id){ 0 } : elf_peek_build_id(fd);

	if (id.size)
		add_file(index, path, &id);
	return id.size;
}

static void add_if_elf(struct file_index *index, const char *path)
{
	struct error ignored;
	struct elf_file *file = may_be_elf(path) && !add_without_opening(index, path) ?
					elf_file_open(path, &ignored) :
					NULL;

	if (file)
		add_file(index, path, elf_file_build_id(file));
	elf_file_close(file);
}

static bool is_first_visit(struct interner *visited, const struct stat *status)
{
	uint64_t identity[] = { status->st_dev, status->st_ino };
	size_t known = interner_count(visited);

	return interner_add(visited, identity, sizeof(identity)) == known;
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

void file_index_add_tree(struct file_index *index, const char *folder)
{
	AUTO_FREE char *root = mem_strdup(folder);
	FTS *walk = fts_open((char *[]){ root, NULL }, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
	struct interner visited = { 0 };

	if (!walk) {
		shortage_note(errno, folder);
		return;
	}
	for (FTSENT *entry; (entry = fts_read(walk));) {
		if (entry->fts_info == FTS_D && !is_first_visit(&visited, entry->fts_statp))
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F)
			add_if_elf(index, entry->fts_path);
		else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
			shortage_note(entry->fts_errno, entry->fts_path);
	}
	shortage_note(errno, folder); /* fts_read leaves 0 at the end */
	fts_close(walk);
	interner_deinit(&visited);
}
