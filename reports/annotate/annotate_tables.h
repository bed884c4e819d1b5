/* As text or Markdown, and as one table of CSV. */
#pragma once

#include "reports/annotate/annotate_findings.h"

void annotate_print_tables(const struct annotate_findings *findings);
void annotate_print_csv(const struct annotate_findings *findings);
