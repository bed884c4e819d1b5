/* pprof files, from Go, `perfsift export` or any other writer, as a source. */
#pragma once

#include "profile/sources/source.h"

extern const struct source_kind pprof_source_kind;
