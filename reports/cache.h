#pragma once

#include "reports/report.h"

/*
 * Fills the folder, which must exist, as the recordings are read, and prints what it then holds of
 * them. Its frames must keep inlined calls, so that debug files are sought. The path is borrowed.
 */
struct report *cache_create(const char *folder, struct error *err);
