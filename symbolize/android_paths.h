/* What the recorded paths tell of Java code on Android. */
#pragma once

#include "ingest/catalog.h"

/* For the file that old versions of simpleperf made of each compiled method. */
#define ANDROID_OLD_JIT_CACHE_NAME "[JIT cache]"

bool android_has_java(const struct catalog *catalog);
/* The name that simpleperf shows for one of ART's JIT caches; NULL for any other path. */
const char *android_jit_cache_name(const char *path);
