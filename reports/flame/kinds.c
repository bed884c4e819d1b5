#include "reports/flame/kinds.h"

#include "base/memory.h"
#include "base/str.h"

const struct flame_style *flame_style_of(enum flame_kind kind)
{
	static const struct flame_style styles[FLAME_KIND_COUNT] = {
		[FLAME_OWN] = { "Own code", 32, 92 },
		[FLAME_SYSTEM] = { "System library", 208, 68 },
		[FLAME_KERNEL] = { "Kernel", 282, 52 },
		[FLAME_JIT] = { "JIT", 125, 46 },
		[FLAME_INLINED] = { "Inlined", 54, 78 },
		[FLAME_OTHER] = { "Other", 220, 8 },
	};

	return &styles[kind];
}

static bool belongs_to_system(const char *path)
{
	static const char *const prefixes[] = {
		"/lib/",
		"/lib32/",
		"/lib64/",
		"/usr/lib/",
		"/usr/lib32/",
		"/usr/lib64/",
		"/system/",
		"/system_ext/",
		"/vendor/",
		"/product/",
		"/odm/",
		"/apex/",
		"/data/misc/apexdata/",
		"[vdso",
		"[vsyscall",
	};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (str_starts_with(path, prefixes[i]))
			return true;
	return false;
}

enum flame_kind flame_kind_of(const struct frame_key *key)
{
	if (key->flags & (FRAME_MARK | FRAME_LABEL))
		return FLAME_OTHER;
	if (key->flags & FRAME_INLINED)
		return FLAME_INLINED;
	if (key->flags & FRAME_KERNEL)
		return FLAME_KERNEL;
	if (key->flags & FRAME_JIT)
		return FLAME_JIT;
	if (!key->binary)
		return key->raw ? FLAME_OWN : FLAME_OTHER;
	return belongs_to_system(key->binary) ? FLAME_SYSTEM : FLAME_OWN;
}
