#include "symbolize/dwarf/split.h"

#include "base/str.h"
#include "symbolize/dwarf/package.h"

static const char *dwo_name_of(Dwarf_Die *skeleton)
{
	const char *name = die_string(skeleton, DW_AT_dwo_name);
	return name ? name : die_string(skeleton, DW_AT_GNU_dwo_name);
}

bool is_skeleton(Dwarf_Die *unit)
{
	return dwo_name_of(unit) != NULL;
}

static uint64_t id_of(Dwarf_CU *unit)
{
	uint64_t id = 0;
	dwarf_cu_info(unit, NULL, NULL, NULL, NULL, &id, NULL, NULL);
	return id;
}

static struct section_bytes section_from(const struct section_set *set, enum dwarf_section kind,
					 uint64_t offset)
{
	struct cursor c = section_at(set, kind, offset);
	return (struct section_bytes){ c.data + c.pos, cursor_left(&c) };
}

/*
 * libdw joins a split unit to its skeleton only if it has opened the file itself. Instead, it is
 * shown the skeleton's share of the binary's tables as if they were the unit's own.
 */
static void add_skeleton_tables(struct section_set *split, const struct section_set *binary,
				Dwarf_Die *skeleton)
{
	unsigned base =
		dwarf_hasattr(skeleton, DW_AT_addr_base) ? DW_AT_addr_base : DW_AT_GNU_addr_base;

	split->of[SECTION_ADDR] = section_from(binary, SECTION_ADDR, die_number(skeleton, base));
	split->of[SECTION_RANGES] =
		section_from(binary, SECTION_RANGES, die_number(skeleton, DW_AT_GNU_ranges_base));
}

static bool load_unit_from(struct split_unit *unit, const struct companion *file,
			   const struct split_source *source, Dwarf_Die *skeleton)
{
	struct section_set sections = file->sections.set;
	uint64_t id = id_of(skeleton->cu);
	struct error ignored;

	if (sections.of[SECTION_CU_INDEX].size && !package_select_unit(&sections, id))
		return false;
	add_skeleton_tables(&sections, source->sections, skeleton);
	if (!sections.of[SECTION_INFO].size ||
	    !libdw_handle_init(&unit->handle, &sections, &ignored))
		return false;

	uint8_t type;
	for (Dwarf_CU *cu = NULL;
	     dwarf_get_units(unit->handle.dwarf, cu, &cu, NULL, &type, &unit->die, NULL) == 0;) {
		if (type == DW_UT_split_compile && id_of(cu) == id) {
			unit->path = elf_file_path(file->file);
			return true;
		}
	}
	libdw_handle_deinit(&unit->handle);
	return false;
}

/* The package of "game" or of "game.debug" is "game.dwp". */
static void add_package_places(struct interner *places, const struct split_source *source,
			       const char *binary)
{
	const char *name = path_basename(binary);
	int stem = (int)(strlen(name) - (str_ends_with(name, ".debug") ? strlen(".debug") : 0));
	AUTO_FREE char *of_file = mem_printf("%s.dwp", name);
	AUTO_FREE char *of_stem = mem_printf("%.*s.dwp", stem, name);

	companion_add_places(places, of_file, source->binary, source->finder);
	companion_add_places(places, of_stem, source->binary, source->finder);
}

static void open_packages(struct split_source *source)
{
	struct interner places = { 0 };
	AUTO_FREE char *real_path = realpath(elf_file_path(source->binary), NULL);

	add_package_places(&places, source, elf_file_path(source->binary));
	if (real_path)
		add_package_places(&places, source, real_path);
	for (uint32_t i = 0; i < interner_count(&places); i++) {
		struct companion package;
		struct error err;
		if (companion_open(&package, interner_string(&places, i), SECTIONS_SPLIT, &err))
			array_push(&source->packages, package);
		else if (!source->package_problem)
			source->package_problem = mem_strdup(err.text);
	}
	interner_deinit(&places);
	source->has_searched_packages = true;
}

static bool load_unit_from_dwo(struct split_unit *unit, const char *path,
			       const struct split_source *source, Dwarf_Die *skeleton,
			       struct error *err)
{
	if (!companion_open(&unit->dwo, path, SECTIONS_SPLIT, err))
		return false;
	if (load_unit_from(unit, &unit->dwo, source, skeleton))
		return true;
	companion_deinit(&unit->dwo);
	return error_set(err, ERROR_CORRUPT, "%s is damaged or of another build", path);
}

/* The error for a unit that no package holds. That of a .dwo file, if one is found, replaces it. */
static void explain_absence(const struct split_source *source, const char *dwo, struct error *err)
{
	if (source->package_problem)
		error_format(err, ERROR_CORRUPT, "%s", source->package_problem);
	else if (source->packages.count)
		error_format(err, ERROR_CORRUPT, "%s is damaged or of another build",
			     elf_file_path(source->packages.items->file));
	else
		error_format(err, ERROR_IO, "%s is missing; put it, or a .dwp package, beside %s",
			     dwo, elf_file_path(source->binary));
}

bool split_unit_init(struct split_unit *unit, struct split_source *source, Dwarf_Die skeleton,
		     struct error *err)
{
	*unit = (struct split_unit){ 0 };
	if (!source->has_searched_packages)
		open_packages(source);
	array_for_each (package, &source->packages)
		if (load_unit_from(unit, package, source, &skeleton))
			return true;

	const char *name = dwo_name_of(&skeleton);
	const char *folder = die_string(&skeleton, DW_AT_comp_dir);
	AUTO_FREE char *recorded =
		folder && name[0] != '/' ? mem_printf("%s/%s", folder, name) : mem_strdup(name);
	struct interner places = { 0 };
	companion_add_places(&places, recorded, source->binary, source->finder);
	companion_add_places(&places, name, source->binary, source->finder);

	bool found = false;
	explain_absence(source, recorded, err);
	for (uint32_t i = 0; !found && i < interner_count(&places); i++)
		found = load_unit_from_dwo(unit, interner_string(&places, i), source, &skeleton,
					   err);
	interner_deinit(&places);
	return found;
}

void split_unit_deinit(struct split_unit *unit)
{
	libdw_handle_deinit(&unit->handle);
	companion_deinit(&unit->dwo);
}

void split_source_deinit(struct split_source *source)
{
	array_for_each (package, &source->packages)
		companion_deinit(package);
	array_free(&source->packages);
	free(source->package_problem);
}
