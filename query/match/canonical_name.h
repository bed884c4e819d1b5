/*
 * The name by which a built-in set lists every instance and version of a library's function.
 */
#pragma once

#include <stdbool.h>

/* Longer names are cut. No set lists one, and a listed prefix still matches. */
enum { CANONICAL_NAME_MAX = 127 };

struct canonical_name {
	char text[CANONICAL_NAME_MAX + 1];
};

/*
 * From a qualified name: no template arguments, no inline namespace such as std::__1 and no "@plt".
 * Rust's <Type as Trait>::f becomes Type::f if the trait is std's. With another crate's trait the
 * code is that crate's, so it becomes Trait::f.
 */
void canonical_name_init(struct canonical_name *canonical, const char *qualified);
