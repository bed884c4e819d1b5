#include "query/match/libc_names.h"

#include "base/memory.h"
#include "base/str.h"

static const char *const alias_prefixes[] = { "GI_", "libc_", "new_", "interceptor_" };

/* Of glibc and bionic. Each may go on, as "avx" does in "avx512_no_vzeroupper". */
static const char *const variant_suffixes[] = {
	"sse",	   "ssse",  "avx",	"evex",	   "erms",    "fma",	"ia32",	   "atom",
	"slm",	   "kbl",   "aarch64",	"arm",	   "neon",    "vfp",	"simd",	   "asimd",
	"sve",	   "mops",  "mte",	"nomte",   "zva",     "a7",	"a9",	   "a15",
	"a53",	   "a55",   "a64fx",	"denver",  "emag",    "falkor", "krait",   "kryo",
	"kunpeng", "oryon", "thunderx", "generic", "openbsd", "opt",	"default",
};

static const char *const layer_suffixes[] = { "chk", "finite", "internal", "nocancel", "unlocked" };

const char *libc_skip_alias_prefix(const char *name)
{
	name += strspn(name, "_");
	for (size_t i = 0; i < COUNT_OF(alias_prefixes); i++)
		if (str_starts_with(name, alias_prefixes[i]))
			return name + strlen(alias_prefixes[i]);
	return NULL;
}

static size_t stem_before(const char *name, const char *const *suffixes, size_t count)
{
	for (const char *at = strchr(name, '_'); at; at = strchr(at + 1, '_'))
		if (str_starts_with_any(at + 1, suffixes, count))
			return (size_t)(at - name);
	return 0;
}

size_t libc_variant_stem(const char *name)
{
	return stem_before(name, variant_suffixes, COUNT_OF(variant_suffixes));
}

size_t libc_layer_stem(const char *name)
{
	return stem_before(name, layer_suffixes, COUNT_OF(layer_suffixes));
}

/*
 * A name such as bionic's __ioctl is left alone: it is called by ioctl, and `callers =ioctl` would
 * then answer "ioctl". No wrapper calls the functions for memory and strings.
 */
char *libc_public_name(const char *name)
{
	const char *bare = name;

	for (const char *after; *name == '_' && (after = libc_skip_alias_prefix(bare));)
		bare = after;
	bool had_prefix = bare != name;
	bare += strspn(bare, "_");

	size_t stem = libc_variant_stem(bare);
	if (stem)
		return mem_strndup(bare, stem);
	if (str_equal(bare, "cfree"))
		return mem_strdup("free");
	return had_prefix || (bare != name && str_starts_with(bare, "mem")) ? mem_strdup(bare) :
									      NULL;
}
