/* A recording that is asked many questions. Its first reading keeps the samples in memory. */
#pragma once

#include "profile/profile.h"

/*
 * Takes over an open profile. One that came with names has nothing to resolve, and is returned as
 * it is.
 */
struct profile *loaded_profile_create(struct profile *profile);
