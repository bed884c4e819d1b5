/* Folded stacks from any profiler as a source. */
#pragma once

#include "profile/sources/source.h"

extern const struct source_kind folded_source_kind;
