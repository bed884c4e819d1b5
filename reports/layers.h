/* Cost by named parts of the system. */
#pragma once

#include "query/rules/layers.h"
#include "reports/report.h"

/* Borrows the path. NULL if the rules cannot be read. */
struct report *layers_report_create(const char *rules_path, enum layer_choice choice,
				    struct error *err);
