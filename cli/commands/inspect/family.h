#pragma once

#include "cli/command.h"

extern const struct command_family inspect_family;

extern const struct command binaries_command, cache_command, info_command, record_command;

/* What `cache` does, without the printing. Warns, and gives the number of samples that it read. */
bool cache_fill(const char *recording, const char *folder, bool is_quiet, uint64_t *samples,
		struct error *err);
