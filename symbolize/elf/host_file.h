/* Whether this machine's file at a recorded path can be trusted when there is no build id. */
#pragma once

#include "base/warnings.h"
#include "symbolize/elf/wanted_binary.h"

/* For a recording made here: evidence that another file has taken the path, or WARN_NONE. */
enum warning_kind host_file_replacement(const struct wanted_binary *wanted, const char *path);
/* Why the file must not be used, or WARN_NONE. */
enum warning_kind host_file_refusal(const struct wanted_binary *wanted, const char *path,
				    bool symfs_was_given);
