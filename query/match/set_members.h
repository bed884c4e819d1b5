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
	SET_COUNT
};

enum set_member_kind {
	MEMBER_BINARY, /* all code in a file with this base name */
	MEMBER_FUNCTION,
	MEMBER_LIBC_FUNCTION, /* a name that users might choose too, so only in a binary of @libc */
	MEMBER_RUST_FUNCTION, /* a name that C++ might have too, so only without parameters */
	MEMBER_KIND_COUNT
};

/*
 * Each name ends in a comma. One that ends in "*" is a prefix; the character before that must be
 * one of "_:.-". Functions are spelled as canonical_name.h gives them, and glibc's aliases are
 * implied.
 */
struct set_members {
	enum builtin_set set;
	enum set_member_kind kind;
	const char *names;
};

extern const struct set_members set_members[];
extern const size_t set_members_count;
