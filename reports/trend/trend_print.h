/* The forms of a trend. */
#pragma once

#include "reports/trend/history.h"

void trend_write_tables(const struct trend *trend, const struct view *view);
void trend_write_json(const struct trend *trend, FILE *out);
/* One page with a chart for each rule, which needs no script and no network. */
void trend_write_html(const struct trend *trend, FILE *out);
