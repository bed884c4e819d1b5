/* One rule's history as inline SVG, whose classes the page styles. */
#pragma once

#include "reports/trend/history.h"

void chart_write(const struct trend *trend, const struct rule_history *history, FILE *out);
