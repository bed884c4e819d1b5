/* One spelling for every instance and version of a library's function, to look it up by. */
#pragma once

#include <stdbool.h>

/* No set names anything longer, and a prefix still matches a name that was cut. */
enum { PLAIN_NAME_MAX = 127 };

struct plain_name {
	char text[PLAIN_NAME_MAX + 1];
};

/*
 * From a qualified name: no template arguments, no inline namespace such as std::__1 and no "@plt".
 * Rust's <Type as Trait>::f becomes Type::f if the trait is std's. With another crate's trait the
 * code is that crate's, so it becomes Trait::f.
 */
void plain_name_init(struct plain_name *plain, const char *qualified);
