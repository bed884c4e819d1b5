/* A snapshot as a source. */
#pragma once

#include "profile/profile.h"

extern const struct source_kind snapshot_source_kind;
