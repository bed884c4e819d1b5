/* What the recorded paths tell of Java code on Android. */
#pragma once

#include "ingest/catalog.h"

bool android_has_java(const struct catalog *catalog);
/* The name that simpleperf shows for one of ART's JIT caches; NULL for any other path. */
const char *android_jit_cache_name(const char *path);
