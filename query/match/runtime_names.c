#include "query/match/runtime_names.h"

#include "base/str.h"
#include "query/match/set_members.h"
#include "symbolize/names/slice.h"

/* "new_instance Runtime1 stub", "C2 Runtime new_array" or "new_array_blob (C2 runtime)". */
static bool is_hotspot_stub(const char *name)
{
	return str_ends_with(name, " Runtime1 stub") || str_starts_with(name, "C1 Runtime ") ||
	       str_starts_with(name, "C2 Runtime ") || str_ends_with(name, " (C1 runtime)") ||
	       str_ends_with(name, " (C2 runtime)");
}

/* "py::dumps:/usr/lib/python3.13/json/__init__.py". Installed packages lie below that folder too.
 */
static bool is_python_library(const char *name)
{
	return str_starts_with(name, "py::") &&
	       (strstr(name, ":<frozen ") ||
		(strstr(name, "/lib/python3.") && !strstr(name, "-packages/")));
}

unsigned runtime_sets_of_label(const char *name)
{
	if (!is_hotspot_stub(name))
		return is_python_library(name) << SET_RUNTIME;
	return 1U << SET_RUNTIME | (strstr(name, "new_") || strstr(name, "newarray")) << SET_ALLOC;
}

/* A class follows at least two packages, and a method follows the class. */
bool runtime_name_is_java(const char *name)
{
	const char *dot = strchr(name, '.');

	if (!dot || strpbrk(name, "(/"))
		return false;
	while ((dot = strchr(dot + 1, '.')))
		if (is_upper(dot[1]) && strchr(dot + 1, '.'))
			return true;
	return false;
}
