#pragma once

#include "profile/sources/source.h"

/* Tells the format by content. Borrows both arguments. Errors name the path. */
struct profile *profile_open(const struct context *context, const char *path, struct error *err);

/* By its first bytes. */
enum profile_origin profile_origin_of(const char *path);

/* Whether none is a pipe. */
bool profile_paths_can_be_reread(const string_list *paths);
