#include "symbolize/android_paths.h"

#include "base/str.h"

const char *android_jit_cache_name(const char *path)
{
	if (strstr(path, "_jit_app_cache"))
		return "[JIT app cache]";
	if (strstr(path, "_jit_zygote_cache"))
		return "[JIT zygote cache]";
	return str_starts_with(path_basename(path), "TemporaryFile") ? ANDROID_OLD_JIT_CACHE_NAME :
								       NULL;
}

bool android_has_java(const struct catalog *catalog)
{
	array_for_each (file, &catalog->embedded_files)
		if ((*file)->kind == EMBEDDED_DEX || android_jit_cache_name((*file)->path))
			return true;
	return false;
}
