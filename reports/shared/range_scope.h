/* What every report says of the ranges that it is confined to. Without any, these do nothing. */
#pragma once

#include "reports/report.h"

void range_scope_print(const struct report *report);
void range_scope_write_json(const struct report *report, struct json *json);
/* After printing. Output with no room for it, such as CSV, gets it as a warning. */
void range_scope_warn_if_unstated(struct query *query);
