/* What the built-in sets hold, as data. */
#pragma once

#include <stddef.h>

enum builtin_set {
	SET_ALLOC,
	SET_LIBC,
	SET_STL,
	SET_ATOMICS,
	SET_LOCKS,
	SET_PLT,
	SET_KERNEL,
	SET_RUNTIME,
	SET_COUNT
};

enum set_member_kind {
	MEMBER_BINARY, /* all code in a file with this base name */
	MEMBER_FUNCTION,
	MEMBER_LIBC_FUNCTION, /* a name that users might choose too, so only in a binary of @libc */
	MEMBER_RUST_FUNCTION, /* a name that C++ might have too, so only without parameters */
	MEMBER_GO_FUNCTION,   /* a name that Java might have too, so only if it has no class */
	MEMBER_BARE_FUNCTION, /* only where the binary is unknown, as in folded text */
	MEMBER_MANAGED,	      /* the only kind that also holds code from a JIT */
	MEMBER_KIND_COUNT
};

/*
 * Each name ends in a comma. One that ends in "*" is a prefix, which must end in one of "_:.-/" or
 * else at the end of a word in camel case. Functions are spelled as canonical_name.h gives them,
 * and glibc's aliases are implied.
 */
struct set_members {
	enum builtin_set set;
	enum set_member_kind kind;
	const char *names;
};

extern const struct set_members set_members[];
extern const size_t set_members_count;
