/* Text as a source: folded stacks, or what `perf script` prints. */
#pragma once

#include "profile/sources/source.h"

extern const struct source_kind text_source_kind;
