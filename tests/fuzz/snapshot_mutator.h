/* Mutates a snapshot inside its sections, where plain mutation would only break a checksum. */
#pragma once

#include "tests/fuzz/target.h"

size_t snapshot_mutate(uint8_t *bytes, size_t size, size_t room, unsigned seed,
		       fuzz_mutator *plain);
