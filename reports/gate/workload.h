/* Signs that the two sides did not do the same work in the same way, which no rule on cost sees. */
#pragma once

#include "reports/gate/presence.h"

/* Warns if the head takes far longer by the clock than its cost explains. True if beyond noise. */
bool workload_check_clock(struct comparison *comparison, double alpha);

/* Warns if the head has lost a large part of the base's cost. */
void workload_check_loss(const struct presence *presence);
