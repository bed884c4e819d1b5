/* The options that `diff` and `gate` share: which recordings are the base, and what it has of its
 * own. */
#pragma once

#include "reports/comparison/comparison.h"

/* Without --vs, all recordings are the head. */
bool sides_read(struct comparison *comparison, const struct request *request, struct error *err);
