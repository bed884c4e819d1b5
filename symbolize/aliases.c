#include "symbolize/aliases.h"

#include "base/str.h"
#include "symbolize/names/names.h"

enum { ALIASES_TEXT_MAX = 1 << 20, SMALL_DEBUG_INFO = 16 << 20 };

/* C++ templates and inline functions have a copy in every unit that uses them. */
static bool may_have_copies(const char *symbol)
{
	return str_starts_with(symbol, "_Z") && !str_starts_with(symbol, "_ZL") &&
	       !strstr(symbol, "_GLOBAL__N_");
}

/*
 * gold drops the symbol of a local function that it folds, but points its DWARF at the code that it
 * kept. It does the same for every copy of a template, and reading all their units would be slow.
 */
static bool dwarf_may_have_more(const struct location *location)
{
	const struct elf_file *debug = image_files(location->image)->debug;
	const struct elf_section *info = debug ? elf_file_section(debug, ".debug_info") : NULL;

	return info && elf_file_section(debug, ".note.gnu.gold-version") &&
	       (info->size <= SMALL_DEBUG_INFO || !may_have_copies(location->symbol));
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool is_usable(const char *name)
{
	return *name && strnlen(name, NAME_MANGLED_MAX) < NAME_MANGLED_MAX && !strchr(name, '\n');
}

const char *aliases_of(const struct location *location, struct buffer *storage)
{
	string_list found = { 0 };
	string_list names = { 0 };

	if (!location->symbol)
		return NULL;
	for (const char *const *name = location->all_names; name && *name; name++)
		array_push(&found, *name);
	if (location->elf_start && dwarf_may_have_more(location) &&
	    image_debug_info(location->image))
		debug_info_folded_functions(image_debug_info(location->image), location->elf_start,
					    &found);
	array_for_each (name, &found)
		if (is_usable(*name) && !str_equal(*name, location->symbol))
			array_push(&names, *name);
	array_sort(&names, compare_names);

	storage->size = 0;
	for (size_t i = 0; i < names.count && storage->size < ALIASES_TEXT_MAX; i++)
		if (!i || !str_equal(names.items[i], names.items[i - 1]))
			buffer_printf(storage, "%s%s", i ? "\n" : "", names.items[i]);
	array_free(&found);
	array_free(&names);
	return storage->size ? buffer_text(storage) : NULL;
}
