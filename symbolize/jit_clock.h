/* Converts a sample's time to the clock of a jitdump, as closely as the two files allow. */
#pragma once

#include "ingest/header.h"
#include "symbolize/runtime/runtime.h"

/*
 * The range of the dump's times in which the sample lies; all times if nothing links the clocks.
 * `mapped_at` is when the recording saw the dump being mapped, or 0.
 */
struct time_range jit_clock_convert(const struct header *header, struct jitdump_clock clock,
				    uint64_t mapped_at, uint64_t time);
