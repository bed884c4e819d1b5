/* Tables of names, and what a function of names.h makes of each. */
#pragma once

#include "symbolize/names/names.h"
#include "tests/support/scratch.h"

struct name_case {
	const char *given;
	const char *expected; /* NULL when it stays the same */
};

#define expect_names(convert, cases) expect_each_name(convert, cases, COUNT_OF(cases))

static inline void expect_each_name(char *(*convert)(const char *), const struct name_case *cases,
				    size_t count)
{
	for (size_t i = 0; i < count; i++) {
		AUTO_FREE char *name = convert(cases[i].given);
		assert_string_equal(name, cases[i].expected ? cases[i].expected : cases[i].given);
	}
}
