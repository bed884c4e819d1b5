/* Whether this machine's file at a recorded path is the one that ran. */
#pragma once

#include "base/warnings.h"
#include "symbolize/elf/wanted_binary.h"

/* For a recording made here: evidence that another file has taken the path, or WARN_NONE. */
enum warning_kind host_file_replacement(const struct wanted_binary *wanted, const char *path);
/* Why the file must not be used, or WARN_NONE. */
enum warning_kind host_file_refusal(const struct wanted_binary *wanted, const char *path,
				    bool symfs_was_given);
/* elf_file_code_layout of the file at the recorded path, if that is the very file that ran; or 0.
 */
uint64_t host_file_code_layout(const struct wanted_binary *wanted);
/* Whether the file has been deleted, and its live_path still leads to it. */
bool host_file_is_still_mapped(const struct wanted_binary *wanted);
