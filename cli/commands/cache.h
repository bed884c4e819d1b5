#pragma once

#include "cli/command.h"

/* What `cache` does, without the printing. Warns, and gives the number of samples that it read. */
bool cache_fill(const char *recording, const char *folder, bool is_quiet, uint64_t *samples,
		struct error *err);
