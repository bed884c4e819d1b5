#include "tests/fuzz/target.h"

#include "base/array.h"
#include "base/str.h"
#include "tests/fuzz/sandbox.h"

const struct fuzz_target *fuzz_start(const char *name)
{
	static const struct fuzz_target *const families[] = { source_targets, symbol_targets,
							      text_targets };

	for (size_t i = 0; i < COUNT_OF(families); i++) {
		for (const struct fuzz_target *target = families[i]; target->name; target++) {
			if (str_equal(target->name, name)) {
				sandbox_enter();
				return target;
			}
		}
	}
	fprintf(stderr, "there is no target '%s'\n", name);
	exit(2);
}
