#include "symbolize/source_files.h"

#include "base/memory.h"
#include "base/str.h"

/* Each is a run of whole folders, wherever the toolchain was built or installed. */
static const char *const standard_folders[] = {
	"library/core/src/",	  "library/alloc/src/", "library/std/src/", "library/stdarch/",
	"library/portable-simd/", "rust/deps/",		"include/c++/",	    "libcxx/include/",
	"libc++/src/include/",	  "libstdc++-v3/",	"lib/gcc/",	    "lib/clang/",
};

static bool is_in_folder(const char *path, const char *folder)
{
	for (const char *at = path; (at = strstr(at, folder)); at++)
		if (at == path || at[-1] == '/')
			return true;
	return false;
}

bool source_is_standard_library(const char *path)
{
	for (size_t i = 0; i < COUNT_OF(standard_folders); i++)
		if (is_in_folder(path, standard_folders[i]))
			return true;
	/* The inline parts of C libraries, and of libstdc++ for one target; and std's HashMap. */
	return (is_in_folder(path, "usr/include/") && strstr(path, "/bits/")) ||
	       (strstr(path, "/hashbrown-") && strstr(path, "/src/"));
}
