/* Whether this machine's file at a recorded path can be trusted when there is no build id. */
#pragma once

#include "symbolize/elf/finder.h"

/* For a recording that was made here: evidence that another file has taken the path, or WARN_NONE.
 */
enum warning_kind host_file_replacement(const struct wanted_binary *wanted, const char *path);
/* Why the file must not be used, or WARN_NONE. */
enum warning_kind host_file_objection(const struct finder_options *options,
				      const struct wanted_binary *wanted, const char *path);
