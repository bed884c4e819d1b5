/* A perf or simpleperf recording as a source. */
#pragma once

#include "profile/sources/source.h"

extern const struct source_kind recording_source_kind;
