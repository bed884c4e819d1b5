#include "symbolize/elf/debuginfod.h"

#ifdef HAVE_DEBUGINFOD

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "symbolize/elf/paths.h"

/* Loaded on first use and for good: linking it would make every start pay for libcurl and TLS. */
static const char library_name[] = "libdebuginfod.so.1";

typedef typeof(debuginfod_find_debuginfo) find_function;

static void fetch(struct file_search *search, debuginfod_client *client, find_function *find,
		  const char *kind)
{
	struct id_variants ids = id_variants_of(&search->build_id);

	for (size_t i = 0; i < ids.count; i++) {
		const char *hex = ids.items[i].hex;
		AUTO_FREE char *path = NULL;
		AUTO_CLOSE int result = find(client, (const unsigned char *)hex, 0, &path);
		if (result >= 0) {
			search_try(search, path, WARN_NONE);
			return;
		}
		AUTO_FREE char *label = mem_printf("debuginfod:%s/%s", hex, kind);
		if (result != -ENOENT) {
			binary_files_note(search->files, label, ATTEMPT_UNREADABLE,
					  strerror(-result));
			return;
		}
		binary_files_note(search->files, label, ATTEMPT_ABSENT, NULL);
	}
}

static bool ask_servers(struct file_search *search)
{
	void *library = dlopen(library_name, RTLD_NOW);

	if (!library)
		return false;
	typeof(debuginfod_begin) *begin = dlsym(library, "debuginfod_begin");
	typeof(debuginfod_end) *end = dlsym(library, "debuginfod_end");
	find_function *find_debuginfo = dlsym(library, "debuginfod_find_debuginfo");
	find_function *find_executable = dlsym(library, "debuginfod_find_executable");
	debuginfod_client *client =
		begin && end && find_debuginfo && find_executable ? begin() : NULL;
	if (!client)
		return false;

	if (search_lacks_symbols(search))
		fetch(search, client, find_debuginfo, "debuginfo");
	if (!search->files->runtime && !search_is_complete(search))
		fetch(search, client, find_executable, "executable");
	end(client);
	return true;
}

#else

static bool ask_servers(struct file_search *search)
{
	(void)search;
	return false;
}

#endif

void debuginfod_search(struct file_search *search)
{
	const char *urls = getenv("DEBUGINFOD_URLS");

	if (!urls || !*urls || !search->build_id.size || search->wanted->offline ||
	    search_is_complete(search))
		return;
	if (!ask_servers(search))
		binary_files_note(search->files, "debuginfod", ATTEMPT_UNREADABLE,
				  "libdebuginfod is not installed, or was not there at build time");
}
