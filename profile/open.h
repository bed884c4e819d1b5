#pragma once

#include "profile/profile.h"

/* Tells the format by content. Borrows both arguments. Errors name the path. */
struct profile *profile_open(const struct context *context, const char *path, struct error *err);
