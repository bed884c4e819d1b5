/* A snapshot as a source. */
#pragma once

#include "profile/sources/source.h"

extern const struct source_kind snapshot_source_kind;
