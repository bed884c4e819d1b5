/* Shows how the thread that ends a range spent its time. */
#pragma once

#include "reports/spans/findings.h"

/* A section, unless no range has states. */
void states_print_table(const struct spans_findings *findings);

/* For a table of ranges. */
void states_add_columns(const struct spans_findings *findings, struct table *table);
void states_add_cells(const struct spans_findings *findings, struct table *table,
		      const struct span *span);
