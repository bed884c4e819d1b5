/* As one HTML page, with no script and no other file. */
#pragma once

#include "reports/annotate/annotate_findings.h"

void annotate_print_page(const struct annotate_findings *findings);
