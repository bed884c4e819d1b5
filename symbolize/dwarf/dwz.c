#include "symbolize/dwarf/dwz.h"

struct dwz_link {
	const char *path;
	struct build_id id;
};

static struct cursor section_cursor(const struct elf_file *file, const char *name)
{
	const struct elf_section *section = elf_file_section(file, name);
	return cursor_over(section ? section->bytes : NULL, section ? section->size : 0,
			   elf_file_is_swapped(file));
}

static struct dwz_link read_link(struct cursor *c, bool id_has_length)
{
	const char *path = cursor_string(c);
	struct cursor id = cursor_take(c, id_has_length ? cursor_varint(c) : cursor_left(c));
	return (struct dwz_link){ path, build_id_from_bytes(id.data, id.size) };
}

/* DWARF 5's form of the link. The dwz file has one too, in place of a build id. */
static struct dwz_link read_standard_link(const struct elf_file *file)
{
	struct cursor c = section_cursor(file, ".debug_sup");
	cursor_skip(&c, 3); /* version, which of the two files this is */
	return read_link(&c, true);
}

static struct dwz_link link_of(const struct elf_file *binary)
{
	struct cursor c = section_cursor(binary, ".gnu_debugaltlink");
	return c.size ? read_link(&c, false) : read_standard_link(binary);
}

static bool has_id(const struct elf_file *file, const struct build_id *id)
{
	struct dwz_link own = read_standard_link(file);
	return id->size && (build_id_equal(elf_file_build_id(file), id) ||
			    (!*own.path && build_id_equal(&own.id, id)));
}

/* A dwz file may hold nothing but strings, and libdw refuses a file without units or lines. */
static bool open_handle(struct dwz_file *dwz, struct error *err)
{
	static const uint8_t no_units[1 + SECTION_PADDING];
	struct section_set sections = dwz->companion.sections.set;

	if (!sections.of[SECTION_INFO].size)
		sections.of[SECTION_INFO] = (struct section_bytes){ no_units, 1 };
	return libdw_handle_init(&dwz->handle, &sections, err);
}

static bool try_path(struct dwz_file *dwz, const char *path, const struct build_id *id,
		     struct error *err)
{
	if (!companion_open(&dwz->companion, path, SECTIONS_PLAIN, err))
		return false;
	if (!has_id(dwz->companion.file, id))
		error_format(err, ERROR_CORRUPT, "%s is the dwz file of another build", path);
	else if (open_handle(dwz, err))
		return true;
	dwz_file_deinit(dwz);
	return false;
}

/* In .build-id trees, symbol folders and debuginfod. */
static bool try_finder(struct dwz_file *dwz, const struct dwz_link *link, struct finder *finder,
		       struct error *err)
{
	struct wanted_binary wanted = { .path = link->path,
					.build_id = link->id,
					.needs_debug_info = true,
					.offline = finder_keeps_dwz_local(finder) };
	struct binary_files files = { 0 };

	finder_find(finder, &wanted, &files);
	bool found = files.debug && try_path(dwz, elf_file_path(files.debug), &link->id, err);
	binary_files_deinit(&files);
	return found;
}

bool dwz_file_init(struct dwz_file *dwz, const struct elf_file *binary, struct finder *finder,
		   struct error *err)
{
	*dwz = (struct dwz_file){ 0 };
	struct dwz_link link = link_of(binary);
	if (!*link.path)
		return true;

	dwz->is_named = true;
	error_format(err, ERROR_IO, "the dwz file %s is missing; put it beside %s", link.path,
		     elf_file_path(binary));
	struct interner places = { 0 };
	companion_add_places(&places, link.path, binary, finder);

	bool found = false;
	for (uint32_t i = 0; !found && i < interner_count(&places); i++)
		found = try_path(dwz, interner_string(&places, i), &link.id, err);
	interner_deinit(&places);
	return found || (link.id.size && try_finder(dwz, &link, finder, err));
}

void dwz_file_deinit(struct dwz_file *dwz)
{
	libdw_handle_deinit(&dwz->handle);
	companion_deinit(&dwz->companion);
}
