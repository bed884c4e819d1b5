/* One reading of a recording's columns. A pass that takes totals sees each stack once. */
#pragma once

#include "profile/sources/loaded/sample_columns.h"

/* A pass that counts leaves the profile's symbolizer with the hits of the samples that it took. */
bool columns_pass_run(const struct sample_columns *columns, struct profile *profile,
		      struct pass *pass, struct error *err);
