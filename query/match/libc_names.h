/* How C libraries name their functions inside, as __GI___libc_malloc or __memmove_avx_unaligned. */
#pragma once

#include <stddef.h>

/* Skips leading underscores and one prefix such as "GI_". NULL if there is no such prefix. */
const char *libc_skip_alias_prefix(const char *name);
/* The length of "memmove" in "memmove_avx_unaligned". 0 if it is no variant for a kind of CPU. */
size_t libc_variant_stem(const char *name);
/* The same for an inner layer of a function, such as "vfprintf_internal" or "memcpy_chk". */
size_t libc_layer_stem(const char *name);

/*
 * The name by which programs call this function of the C library, for frames that came without
 * aliases. NULL if that is the name itself. The caller frees it.
 */
char *libc_public_name(const char *name);
