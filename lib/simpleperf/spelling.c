#include "lib/simpleperf/spelling.h"

#include "base/str.h"
#include "symbolize/names/llvm_demangler.h"
#include "symbolize/names/names.h"

#define LINKER_PREFIX "__dl_"

char *simpleperf_demangle(const char *raw)
{
	bool is_linkers = str_starts_with(raw, LINKER_PREFIX);
	const char *mangled = is_linkers ? raw + strlen(LINKER_PREFIX) : raw;
	AUTO_BUFFER struct buffer name = { 0 };

	/* Only perfsift makes names such as "_Z1fv@plt", so simpleperf has no spelling for them. */
	if (!str_starts_with(mangled, "_Z") || strchr(mangled, '@') || !llvm_demangler_is_present())
		return name_demangle(raw);
	buffer_puts(&name, is_linkers ? "[linker]" : "");
	if (strlen(mangled) > NAME_MANGLED_MAX || !llvm_demangle(mangled, &name))
		buffer_puts(&name, mangled);
	return buffer_release(&name);
}
