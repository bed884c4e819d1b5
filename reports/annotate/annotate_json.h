/* As JSON. */
#pragma once

#include "reports/annotate/annotate_findings.h"

void annotate_print_json(const struct annotate_findings *findings);
