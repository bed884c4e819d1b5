#include "symbolize/dwarf/companion.h"

#include <limits.h>
#include <unistd.h>

#include "base/str.h"
#include "symbolize/elf/paths.h"

bool companion_open(struct companion *companion, const char *path, enum section_flavor flavor,
		    struct error *err)
{
	*companion = (struct companion){ .file = elf_file_open(path, err) };
	if (companion->file && sections_init(&companion->sections, companion->file, flavor, err))
		return true;
	companion_deinit(companion);
	return error_wrap(err, "%s", path);
}

void companion_deinit(struct companion *companion)
{
	sections_deinit(&companion->sections);
	elf_file_close(companion->file);
	companion->file = NULL;
}

static void add_if_there(struct interner *places, const char *folder, const char *name)
{
	AUTO_FREE char *path = mem_printf("%s%s", folder, name);
	if (access(path, F_OK) == 0)
		interner_add_string(places, path);
}

static void add_near(struct interner *places, const char *path, const char *owner)
{
	AUTO_FREE char *folder = path_folder(owner);

	if (path[0] != '/')
		add_if_there(places, folder, path);
	add_if_there(places, folder, path_basename(path));
}

void companion_add_places(struct interner *places, const char *path, const struct elf_file *owner,
			  struct finder *finder)
{
	if (strnlen(path, PATH_MAX) == PATH_MAX)
		return;

	/* The owner is often a link in a .build-id tree. */
	AUTO_FREE char *real_owner = realpath(elf_file_path(owner), NULL);
	add_near(places, path, elf_file_path(owner));
	if (real_owner)
		add_near(places, path, real_owner);

	AUTO_FREE char *in_symfs = finder_find_plain(finder, path, false);
	if (in_symfs)
		add_if_there(places, "", in_symfs);
	if (path[0] == '/')
		add_if_there(places, "", path);
}
