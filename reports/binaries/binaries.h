#pragma once

#include "reports/report.h"

/* Each of `expected` is NAME=PATH-OR-BUILD-ID, and is borrowed. NULL if one is malformed. */
struct report *binaries_create(const string_list *expected, struct error *err);
